#!/bin/sh
# shellcheck source=bench/languages/javascript/bundle.sh
. ./bundle.sh
echo "Node $version, esbuild $(esbuild --version)"
bundle --loader=ts
