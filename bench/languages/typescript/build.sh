#!/bin/sh
# shellcheck source=bench/languages/javascript/bundle.sh
. ./bundle.sh
version=$($TOOL --version) || exit 2
echo "Node $version, esbuild $(esbuild --version)"
bundle --loader=ts
