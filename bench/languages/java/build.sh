#!/bin/sh
# shellcheck source=bench/languages/java/jvm.sh
. ./jvm.sh

# javac looks for a helper by the name of its class, in the folder of its package.
package=$(sed -En 's/^\s*package\s+([^; ]+)\s*;.*/\1/p' "$CODE" | head -n 1 | tr . /)
mkdir -p "sources/$package"
[ $# -eq 0 ] || cp "$@" "sources/$package"
rm -rf classes
compile_java "$TOOL" -version -encoding UTF-8 -sourcepath sources "$CODE" || exit 1
printf 'built with'
for helper; do
    name=${helper##*/}
    [ ! -f "classes/$package/${name%.java}.class" ] || printf ' %s' "$name"
done
