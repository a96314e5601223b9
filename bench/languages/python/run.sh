#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and the flags may hold several words
export PYTHONHASHSEED="${PYTHONHASHSEED-0}" # so that a failure replays
exec $TOOL -B $PERF_FLAGS $FLAGS "$WORK/serve.py"
