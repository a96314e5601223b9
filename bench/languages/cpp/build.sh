#!/bin/sh
# shellcheck source=bench/languages/native/link.sh
. ./link.sh

compile -c ${CLASS:+"-DGRIDMILL_CLASS=$CLASS"} ${NAMESPACE:+"-DGRIDMILL_NAMESPACE=$NAMESPACE"} \
    "$WORK/call.cc" -o "$WORK/call.o" || exit 1
link_with_helpers "$@"
