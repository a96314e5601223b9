#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and the flags may hold several words
# Without the third flag, an exception that is thrown often would lose its line.
exec $TOOL -Xmx"$MEMORY_MIB"m -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow \
    -Djava.io.tmpdir="$TMPDIR" $PERF_FLAGS $FLAGS -cp ../classes gridmill.Serve ../classes "${CODE##*/}"
