#!/bin/sh
# A sanitizer stops at its first finding, and aborts so that the stub can tell the line.
stop=halt_on_error=1:abort_on_error=1:print_summary=1
export ASAN_OPTIONS="$stop:detect_leaks=0:${ASAN_OPTIONS-}"
export UBSAN_OPTIONS="$stop:report_error_type=1:${UBSAN_OPTIONS-}"
export TSAN_OPTIONS="$stop:${TSAN_OPTIONS-}" MSAN_OPTIONS="$stop:${MSAN_OPTIONS-}"
exec "$WORK/serve" "$WORK/solution.so"
