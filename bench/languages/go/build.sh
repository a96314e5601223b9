#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and $FLAGS may hold several words
export GOCACHE="$CACHE" GOENV=off GO111MODULE=off GOTOOLCHAIN=local
$TOOL version || exit 2

# All the files of a package must lie in one folder.
rm -rf package
mkdir package
cp serve.go package/gridmill_serve.go
cp "$CODE" "$@" package
cd package || exit 2
if ! $TOOL build $FLAGS -o ../serve . 2>../messages; then
    sed 's|^\./|helpers/|' ../messages | grep -v gridmill_serve.go: | grep '\.go:' && exit 1
    grep -q 'gridmill_serve.go:.* undefined: solution' ../messages && exit 4
    cat ../messages
    exit 1
fi
