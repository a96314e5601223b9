#include "languages/language.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* The start of a definition's first parameter. */
#define TAKES "solution\\s*\\(\\s*"

/* The build runs where the user is, so that paths in their flags hold. Some releases of addr2line
 * name the wrong file for DWARF 5. A sanitizer's functions are not in the shared object. */
#define NATIVE(call)                                                                               \
    .stubs = "serve.c gridmill_call.h " call,                                                      \
    .run = "../serve ../solution.so gridmill_call $LISTS",                                         \
    .build =                                                                                       \
        "$TOOL --version; cd \"$HERE\"; set --; for more in $MORE; do set -- \"$@\" "              \
        "\"$WORK/$more\"; done;"                                                                   \
        "case $FLAGS in *-fsanitize*) ;; *) set -- \"$@\" -Wl,-z,defs; esac;"                      \
        "$TOOL -gdwarf-4 -g1 -shared -fPIC -fvisibility=hidden -iquote \"$BESIDE\" "               \
        "-idirafter \"$BESIDE\" -DGRIDMILL_LISTS=$LISTS ${OWNER:+-DGRIDMILL_OWNER=$OWNER} "        \
        "-DGRIDMILL_SPACE=$SPACE \"$WORK/" call "\" \"$@\" $FLAGS -o \"$WORK/solution.so\" -lm;"   \
        "$TOOL -O1 -c -x c \"$WORK/serve.c\" -o \"$WORK/serve.o\";"                                \
        "$TOOL \"$WORK/serve.o\" $FLAGS -o \"$WORK/serve\" -ldl",                                  \
    .scaffolding = "^(#include *[<\"](gtest|catch2?|doctest)|TEST(_F|_CASE)? *\\([^;]*$)",         \
    .is_native = true

/* A small nursery keeps garbage out of the peak memory. Without the last flag, an exception that is
 * thrown often would lose its line. */
#define JAVA_FLAGS "-Xmn16m -XX:-UsePerfData -XX:-OmitStackTraceInFastThrow"
#define JAVAC                                                                                      \
    " -XX:TieredStopAtLevel=1 -m jdk.compiler/com.sun.tools.javac.Main -proc:none -d classes "
#define JVM                                                                                        \
    .stubs = "Serve.java", .runtime_mib = 384, .overloads = true,                                  \
    .scaffolding =                                                                                 \
        "^ *(import .*(junit|assertj|hamcrest|testng|kotlin\\.test|kotest)|"                       \
        "@(org\\.junit|\\w*Test\\w*|Before\\w*|After\\w*|\\w+Source|DisplayName|Nested|"           \
        "Timeout)\\b|.*Stream<Arguments>)"

/* The header hands `solution` to the stub, whatever a bundler renames it to. Both files
 * become .cjs, because a package.json in any folder above could make modules of them. */
#define NODE                                                                                       \
    .tool = {"NODE", "node"}, .flags = {"NODEFLAGS", ""}, .stubs = "serve.js",                     \
    .run = "$TOOL --max-old-space-size=$MEMORY_MIB $FLAGS ../serve.cjs",                           \
    .header = "$expose(() => solution);", .runtime_mib = 128,                                      \
    .scaffolding =                                                                                 \
        "^((describe|test|it)(\\.each|\\(['\"`].*(=>|function))|(import |.*require\\().*"          \
        "['\"](vitest|@jest/globals|chai|mocha|node:test)['\"])"
#define BUNDLE(extension)                                                                          \
    .needs = "node nodejs esbuild esbuild", .source = "solution." extension,                       \
    .edits = {{"^#!.*", ""}}, .too_old = "Top-level await",                                        \
    .build =                                                                                       \
        "echo Node $($TOOL --version), esbuild $(esbuild --version); cp serve.js serve.cjs; cd "   \
        "\"$BESIDE\";"                                                                             \
        "esbuild --bundle --platform=node --packages=external --tree-shaking=false "               \
        "--sourcemap --log-level=error --loader=" extension " --sourcefile=solution." extension    \
        " --outfile=\"$WORK/solution.cjs\" <\"$WORK/solution." extension "\""
#define JAVASCRIPT                                                                                 \
    "JavaScript", "js mjs cjs javascript node", "function\\s+solution|solution\\s*=.*(function|=>)"

const language languages[] = {
    {"Swift", "swift", .mark = "func +" TAKES "(_ |\\w+ *:)"},
    {"Scala", "scala sc", .mark = "def +" TAKES ".*: *(Array|Vector|Seq)\\[String"},
    {"Ruby", "rb ruby", .mark = "def +" TAKES "[^)]*\\) *$"},
    {"Rust", "rs rust", .mark = "fn +solution"},
    {"PHP", "php", .mark = TAKES "(array +)?\\$"},
    {"Dart", "dart", .mark = "(List<int>|int) +" TAKES "List<String>"},
    {"Lua", .extensions = "lua"},
    {"Haskell", .extensions = "hs haskell"},

    /* Before 3.11, deep recursion needs the C stack too. */
    {"Python", "py python python3 py3", "def +solution|solution *= *lambda",
     .needs = "python3 python3", .tool = {"PYTHON", "python3"}, .flags = {"PYTHONFLAGS", ""},
     .source = "solution.py", .stubs = "serve.py", .build = "$TOOL --version",
     .run = "$TOOL -B $FLAGS ../serve.py",
     .scaffolding = "^ *(import |from |@)(pytest|parameterized)\\b", .stack_mib = 512,
     .hash_comments = true},

    /* A public class would need a file of its own name. */
    {"Java", "java", TAKES "(final +)?String *(\\w+ *)?[.[]", JVM,
     .needs = "java default-jdk-headless javac default-jdk-headless", .tool = {"JAVA", "java"},
     .flags = {"JAVAFLAGS", JAVA_FLAGS}, .source = "solution.java",
     .build = "$TOOL" JAVAC "-version Serve.java solution.java $MORE",
     .run =
         "$TOOL -Xmx${MEMORY_MIB}m $FLAGS -cp ../classes gridmill.Serve ../classes solution.java",
     .edits = {{"\\b(public)\\s+(\\w+\\s+)?(class|interface|enum|record)\\s", ""}},
     .retry_header = "import java.util.*; import java.util.function.*; import java.util.stream.*;"
                     "import java.io.*; import java.math.*;",
     .retry_class = "class Solution {"},

    {"Kotlin", "kt kotlin kts", "fun +solution", JVM,
     .needs = "kotlinc - java default-jdk-headless javac default-jdk-headless",
     .tool = {"KOTLINC", "kotlinc"}, .flags = {"KOTLINCFLAGS", ""}, .source = "solution.kt",
     .build =
         "$TOOL -J-XX:TieredStopAtLevel=1 -version -nowarn -include-runtime -no-reflect $FLAGS "
         "solution.kt $MORE -d solution.jar;"
         "java" JAVAC "Serve.java",
     .run = "java -Xmx${MEMORY_MIB}m " JAVA_FLAGS
            " -cp ../classes:../solution.jar gridmill.Serve ../solution.jar solution.kt",
     .too_old = "kotlinc-jvm 1\\.[0-3][-.].*"},

    {"C#", "cs csharp c#", TAKES "string *\\[", .needs = "mcs mono-mcs mono mono-runtime",
     .tool = {"MCS", "mcs"}, .flags = {"MCSFLAGS", "-optimize"}, .source = "solution.cs",
     .stubs = "Serve.cs",
     .build = "$TOOL --version; $TOOL Serve.cs;"
              "$TOOL -debug -unsafe -codepage:utf8 -t:library $FLAGS -out:solution.dll solution.cs "
              "$MORE",
     .run = "mono --debug ../Serve.exe",
     .retry_header = "using System; using System.Collections.Generic; using System.Linq;",
     .retry_class = "class Solution {",
     .scaffolding = "^ *(using (NUnit|Xunit|Microsoft\\.VisualStudio)|\\[(Test|Fact|Theory|SetUp))",
     .runtime_mib = 64, .overloads = true},

    {"Go", "go golang", "func +solution", .needs = "go golang-go", .tool = {"GO", "go"},
     .flags = {"GOFLAGS", ""}, .source = "solution.go", .stubs = "serve.go",
     .build = "$TOOL version; [ -w \"$HOME\" ] || export GOCACHE=\"$WORK/cache\";"
              "GO111MODULE=off $TOOL build $FLAGS -o serve serve.go solution.go $MORE",
     .run = "../serve", .header = "package main;",
     .edits = {{"^ *package +[^ ;\n]+;?", ""}, {"^func +(main) *\\(", "_"}},
     .too_old = "undefined: m(in|ax)\\b.*|cannot range over .*int\\b.*|requires go1.*",
     .runtime_mib = 64},

    {"C++", "cpp cc cxx c++ hpp h", TAKES "(const +)?(std::)?vector|vector *< *int *> *solution",
     NATIVE("call.cc"), .needs = "c++ g++", .tool = {"CXX", "c++"},
     .flags = {"CXXFLAGS", "-O2 -std=gnu++17"}, .source = "solution.cpp",
     .retry_flags = "-std=gnu++2a -DGRIDMILL_PRELUDE", .overloads = true},

    /* The inline flag makes a plain `inline` function link even where it was not inlined. */
    {"C", "c", TAKES "(const +)?char", NATIVE("call.c"), .needs = "cc gcc", .tool = {"CC", "cc"},
     .flags = {"CFLAGS", "-O2 -std=gnu17 -fgnu89-inline"}, .source = "solution.c",
     .retry_flags = "-DGRIDMILL_PRELUDE", .passes_lengths = true},

    {"TypeScript", "ts mts cts typescript", "solution\\s*(=\\s*)?(function *)?\\(\\s*\\w+ *:", NODE,
     BUNDLE("ts")},
    {JAVASCRIPT, .only_if = "^ *(import[ {*]|export *[{*])", NODE, BUNDLE("js")},
    {JAVASCRIPT, NODE, .needs = "node nodejs", .source = "solution.js",
     .edits = {{"^#!.*", ""}, {"^ *(export +(default +)?)", ""}},
     .build = "echo Node $($TOOL --version); cp serve.js serve.cjs; cp solution.js solution.cjs"},
    {0}};

static bool has_word(const char *words, const char *word, size_t size) {
    for (; *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        if (length == size && !strncasecmp(words, word, size)) return true;
        words += length;
    }
    return false;
}

bool language_uses(const language *chosen, const stub *file) {
    return has_word(chosen->stubs, file->name, strlen(file->name));
}

const language *language_of_tag(const char *tag, size_t size) {
    for (const language *row = languages; row->name; row++)
        if (has_word(row->extensions, tag, size)) return row;
    return NULL;
}

const language *language_of_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? language_of_tag(dot + 1, strlen(dot + 1)) : NULL;
}

unsigned language_line_in(const language *chosen, const char *text) {
    const size_t length = strlen(chosen->source);
    for (const char *at = text; length && at && (at = strstr(at, chosen->source));) {
        at += length;
        if ((*at == ':' || *at == '(') && isdigit((unsigned char)at[1]) && at[1] != '0')
            return (unsigned)strtoul(at + 1, NULL, 10);
    }
    return 0;
}
