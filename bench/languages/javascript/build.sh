#!/bin/sh
# shellcheck source=bench/languages/javascript/bundle.sh
. ./bundle.sh
echo "Node $version"

# Node says whether it is a script, a module, or neither.
is_valid() { # FILE
    $TOOL --check "$1" 2>"$1.log"
}
complain_of() { # FILE
    sed "s|$1|${CODE##*/}|" "$1.log"
    exit 1
}

sed '1s|^#!|//|' "$CODE" >script.cjs
if ! is_valid script.cjs; then
    grep -qE '^\s*(import|export)\b' "$CODE" || complain_of script.cjs
    cp "$CODE" module.mjs
    is_valid module.mjs || complain_of module.mjs
    # A module that only exports its definitions needs no bundler.
    sed -E "1s|^#!|//|; s/^\s*export +(default +)?(function|class|const|let|var|solution)\b/\2/;
            1s/^/'use strict';/" "$CODE" >script.cjs
    if ! is_valid script.cjs; then
        if ! command -v esbuild >/dev/null; then
            echo "a JavaScript module needs esbuild, which is not installed"
            exit 2
        fi
        bundle --loader=js --banner:js="'use strict';"
        exit
    fi
fi
with_ending script.cjs >solution.cjs
