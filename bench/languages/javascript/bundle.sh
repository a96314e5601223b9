# What the builds of JavaScript and TypeScript share. They make solution.cjs, whose last statement
# hands `solution` to the stub. A package.json in any folder above could make a module of a .js file.
# shellcheck shell=sh
cp serve.js serve.cjs
version=$($TOOL --version) || exit 2

with_ending() {
    cat "$1"
    echo ";gridmillExpose(typeof solution === 'undefined' ? undefined : solution);"
}

bundle() { # FLAGS...
    cd "$BESIDE" || exit 2
    with_ending "$CODE" | esbuild --bundle --platform=node --format=cjs --tree-shaking=false \
        --target="node${version#v}" --sourcemap --log-level=error --sourcefile="${CODE##*/}" \
        --outfile="$WORK/solution.cjs" "$@" || exit 1
}
