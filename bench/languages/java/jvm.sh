# What Java and Kotlin share.
# shellcheck shell=sh disable=SC2086 # the program and the flags may hold several words

# A small young generation keeps garbage out of the peak memory. Without the fourth flag, an
# exception that is thrown often would lose its line.
serve() { # JAVA FLAGS CLASSES
    exec $1 -Xmx"$MEMORY_MIB"m -Xmn16m -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow \
        -Djava.io.tmpdir="$TMPDIR" $PERF_FLAGS $2 -cp "../classes:$3" gridmill.Serve "$3" \
        "${CODE##*/}"
}

compile_java() { # JAVA ARGUMENT...
    java=$1
    shift
    $java -XX:TieredStopAtLevel=1 -XX:-UsePerfData -m jdk.compiler/com.sun.tools.javac.Main \
        -proc:none -d classes Serve.java "$@"
}
