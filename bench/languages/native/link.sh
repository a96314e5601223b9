# Builds the stub of native code, and has what else the builds of C and C++ share.
# shellcheck shell=sh disable=SC2086 # $TOOL and $FLAGS may hold several words

export CCACHE_DISABLE=1 # its cache is out of reach
$TOOL --version || exit 2
cd "$HERE" 2>/dev/null || true

# The user's flags may bring a sanitizer or a library, which the program must have.
if [ ! -f "$WORK/serve" ]; then
    $TOOL -O2 -ftree-vectorize -c -x c "$WORK/serve.c" -o "$WORK/serve.o" || exit 2
    $TOOL "$WORK/serve.o" $FLAGS -o "$WORK/serve" -ldl || exit 2
fi

# Some releases of GNU ld name the wrong file for DWARF 5.
compile() {
    $TOOL -gdwarf-4 -g1 -fPIC -fvisibility=hidden -iquote "$BESIDE" -idirafter "$BESIDE" \
        -DGRIDMILL_CODE="\"code/${CODE##*/}\"" $FLAGS "$@"
}

link_object() {
    $TOOL -shared "$WORK/call.o" "$@" $FLAGS -o "$WORK/solution.so" -lm
}

# Links call.o. If that lacks a name, the linker takes what it needs from an archive of the helpers.
link_with_helpers() {
    case $FLAGS in
    *-fsanitize*) strict= ;; # a sanitizer's functions are not in the shared object
    *) strict=-Wl,-z,defs ;;
    esac
    if [ -n "$strict" ] && link_object $strict 2>/dev/null; then return; fi
    rm -f "$WORK/helpers.a"
    ar q "$WORK/helpers.a" 2>/dev/null || exit 2
    while [ $# -gt 0 ]; do
        if compile -c -Dmain="gridmill_main_$#" "$WORK/$1" -o "$WORK/$1.o" 2>/dev/null; then
            ar qs "$WORK/helpers.a" "$WORK/$1.o"
        fi
        shift
    done
    link_object "$WORK/helpers.a" $strict -Wl,-t,-t >"$WORK/inputs" || exit 1
    printf 'built with'
    sed -n 's/.*helpers\.a[()]\(.*\)\.o)*$/ \1/p' "$WORK/inputs" | tr -d '\n'
}
