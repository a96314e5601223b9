#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and $FLAGS may hold several words
# shellcheck source=bench/languages/java/jvm.sh
. ./jvm.sh
$TOOL -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir="$TMPDIR" -version -nowarn \
    -include-runtime -no-reflect $FLAGS "$CODE" "$@" -d solution.jar || exit 1
compile_java java || exit 2
