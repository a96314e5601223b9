#!/bin/sh
# shellcheck disable=SC2086 # $TOOL and $FLAGS may hold several words
$TOOL -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Djava.io.tmpdir="$TMPDIR" -version -nowarn \
    -include-runtime -no-reflect $FLAGS "$CODE" "$@" -d solution.jar || exit 1
java -XX:TieredStopAtLevel=1 -XX:-UsePerfData -m jdk.compiler/com.sun.tools.javac.Main -proc:none \
    -d classes Serve.java || exit 2
[ $# -eq 0 ] || echo "built with $*" | sed 's|helpers/||g'
