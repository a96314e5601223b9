#!/bin/sh
export MONO_DISABLE_SHARED_AREA=1 MONO_DEBUG=no-gdb-backtrace
exec mono --debug ../Serve.exe
