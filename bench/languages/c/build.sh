#!/bin/sh
# shellcheck source=bench/languages/native/link.sh
. ./link.sh

# The compiler says which calls the parameters allow.
takes=0
for lists in 1 2; do
    if compile -fsyntax-only -DGRIDMILL_TAKES=$lists "$WORK/call.c" 2>/dev/null; then
        takes=$((takes + lists))
    fi
done
compile -c -DGRIDMILL_TAKES=$takes "$WORK/call.c" -o "$WORK/call.o" || exit 1
link_with_helpers "$@"
