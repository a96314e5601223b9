#!/bin/sh
# shellcheck disable=SC2086 # $PERF_FLAGS may hold several words
# The flags are Java's usual ones.
exec java -Xmx"$MEMORY_MIB"m -Xmn16m -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow \
    -Djava.io.tmpdir="$TMPDIR" $PERF_FLAGS -cp ../classes:../solution.jar gridmill.Serve \
    ../solution.jar "${CODE##*/}"
