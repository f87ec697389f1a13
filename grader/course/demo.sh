#!/bin/sh
# usage: demo.sh BUILD [GRADE OPTION]...
# Grades submissions/sample, ranks it, uploads it to a server of its own and reads the board back.
# Then one student submits through the queue.
set -eu
build=$1
shift
grader=$build/gemm-grader
demo=$build/demo

step() {
    printf '\n$ %s\n' "$*"
    "$@"
}

machine_lacks() {
    echo "$machine" | grep -Eq "\"$1\":[[:space:]]*false"
}

# With no device at all, grade says what to install.
machine=$("$build/gemm-harness" doctor --json) || true
if machine_lacks confined; then
    echo "notice: this machine cannot confine kernels. The samples are harmless, so the demo goes on."
    set -- "$@" --unconfined
fi
if machine_lacks oclgrind; then
    echo "notice: Oclgrind is not installed, so the sample with a race may pass."
    set -- "$@" --no-inspect
fi

rm -rf "$demo"
mkdir -p "$demo"
sed '1s/{/{"submit": {"per_hour": 10, "hands_in": false},/' reference/assignment.json \
    > "$demo/assignment.json"
step "$grader" grade submissions/sample --assignment "$demo/assignment.json" --out "$demo/run" "$@"
step "$grader" rank "$demo/run"

(umask 077 && "$grader" token add demo --db "$demo/board.db" > "$demo/token")
: > "$demo/address"
"$grader" serve --db "$demo/board.db" --listen 127.0.0.1:0 > "$demo/address" 2> "$demo/server.log" &
server=$!
worker=
trap 'for pid in $worker $server; do kill $pid 2> /dev/null && wait $pid || true; done' EXIT
trap 'exit 130' HUP INT TERM
until url=$(grep -o 'http://[0-9.:]*' "$demo/address"); do
    kill -0 $server 2> /dev/null || { cat "$demo/server.log" >&2 && exit 3; }
    sleep 0.1
done

step "$grader" upload "$demo/run" --server "$url" --token-file "$demo/token"
step curl -fsS --noproxy 127.0.0.1 -o "$demo/board.json" "$url/api/v1/boards/sgemm"
echo "The board's entries, under pseudonyms:"
tr -d '\n\t' < "$demo/board.json" | sed 's/.*"entries":[^[]*\[//' |
    grep -Eo '"(name|rank)": ?("[^"]*"|[0-9]+)' | paste - - | sed 's/^/  /'

(umask 077 && "$grader" token add gpu --db "$demo/board.db" --role worker > "$demo/worker.token")
set -- "$grader" work "$demo/run" --server "$url" --token-file "$demo/worker.token" "$@"
printf '\n$ %s &\n' "$*"
"$@" 2> "$demo/worker.log" &
worker=$!
until grep -qs '^Taking jobs' "$demo/worker.log"; do
    kill -0 $worker 2> /dev/null || { cat "$demo/worker.log" >&2 && exit 3; }
    sleep 0.1
done
echo "The student s106, whose kernel did not build, tries another through the queue."
GEMMGRADE_LINK=$("$grader" link list sgemm --server "$url" --token-file "$demo/token" |
    sed -n 's/^s106,.*,//p')
export GEMMGRADE_LINK
step "$build/gemm-harness" submit reference/ladder/05-several-outputs

cat << END

The server and the worker have stopped. To see the board, start it again and open http://127.0.0.1:8080/
  $grader serve --db $demo/board.db
To see what a student gets back:
  $grader show $demo/run s105 --feedback
END
