#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and $FLAGS may hold several words
export MONO_DISABLE_SHARED_AREA=1
$TOOL --version || exit 2
[ -f Serve.exe ] || $TOOL -optimize Serve.cs || exit 2
$TOOL -debug -unsafe -codepage:utf8 -t:library $FLAGS -out:solution.dll "$CODE" "$@" || exit 1
