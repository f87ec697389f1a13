#!/bin/sh
# usage: demo.sh BUILD [GRADE OPTION]...
# Grades submissions/sample, ranks it, uploads it to a server of its own and reads the board back.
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
step "$grader" grade submissions/sample --out "$demo/run" "$@"
step "$grader" rank "$demo/run"

(umask 077 && "$grader" token add demo --db "$demo/board.db" > "$demo/token")
: > "$demo/address"
"$grader" serve --db "$demo/board.db" --listen 127.0.0.1:0 > "$demo/address" 2> "$demo/server.log" &
server=$!
trap 'kill $server 2> /dev/null && wait $server' EXIT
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

cat << END

The server has stopped. To see the board, start it again and open http://127.0.0.1:8080/
  $grader serve --db $demo/board.db
To see what a student gets back:
  $grader show $demo/run s105 --feedback
END
