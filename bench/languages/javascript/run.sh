#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and the flags may hold several words
exec $TOOL --max-old-space-size="$MEMORY_MIB" $PERF_FLAGS $FLAGS "$WORK/serve.cjs"
