#!/bin/sh
# Prints a C file that defines builtin_files (see builtin.h) from the files named.
set -eu
echo '#include "grader/base/builtin.h"'
echo 'const struct builtin_file builtin_files[] = {'
for file; do
    printf '{"%s", %d, ""\n' "$file" "$(wc -c < "$file")"
    od -An -v -to1 "$file" | sed 's/  */\\/g; s/\\$//; s/.*/"&"/'
    echo '},'
done
echo '{0}};'
