#include "languages/language.h"
#include <signal.h>
#include <string.h>

/* The start of a definition's first parameter. */
#define TAKES "solution\\s*\\(\\s*"
/* A type, the name, its parameters and the start of a body. */
#define TYPED_DEFINITION "[\\w\\]>*&]\\s*\\bsolution\\s*\\([^(){};]*\\)[^(){};=]*(?:\\{|=>)"
#define COMPILER_ERROR "^(?:\\S.*?: )?(?:fatal )?error(?: CS\\d+)?: (.*)"

/* Until its first collection, a heap is all new pages. */
#define HEAP_SECONDS 0.05

#define NATIVE                                                                                     \
    .definition = TYPED_DEFINITION,                                                                \
    .variables = "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH",                           \
    .tests = "^(#include *[<\"](gtest|catch2?|doctest)|TEST(_F|_CASE)? *\\()",                     \
    .error = "(?|(undefined reference to .*|multiple definition of .*)|" COMPILER_ERROR ")",       \
    .not_found = "No such file|file not found", .out_of_memory = "std::bad_alloc",                 \
    .is_native = true, .runs_built_code = true, .picks_helpers = true

#define JVM                                                                                        \
    .variables = "JAVA_HOME",                                                                      \
    .perf_flags = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions "               \
                  "-XX:+PreserveFramePointer -XX:+DumpPerfMapAtExit "                              \
                  "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*::solution",            \
    .tests = "^\\s*(import .*(junit|assertj|hamcrest|testng|kotlin\\.test|kotest)|"                \
             "@(org\\.junit|\\w*Test\\w*|Before\\w*|After\\w*|\\w+Source|DisplayName|Nested|"      \
             "Timeout)\\b|.*Stream<Arguments>)",                                                   \
    .error = COMPILER_ERROR, .out_of_memory = "java.lang.OutOfMemoryError",                        \
    .stack_overflow = "java.lang.StackOverflowError",                                              \
    .host_failure = "java.io.FileNotFoundException java.nio.file.NoSuchFileException",             \
    .jit_seconds = 1, .runtime_mib = 384

#define NODE                                                                                       \
    .definition = "\\bfunction[\\s*]+solution\\b|\\bsolution\\s*(?::[^=\\n]*)?="                   \
                  "(?![=>]|\\s*(?:solution\\b|[[{\\d]))",                                          \
    .tool = "NODE", .flags = {.name = "NODEFLAGS", .usual = ""},                                   \
    .perf_flags = "--perf-basic-prof --interpreted-frames-native-stack --allow-natives-syntax",    \
    .variables = "NODE_PATH VOLTA_HOME",                                                           \
    .tests = "^((describe|test|it)(\\.each|\\(['\"`])|(import |.*require\\().*"                    \
             "['\"](vitest|@jest/globals|chai|mocha|node:test)['\"])",                             \
    .error = "(?|\\[ERROR\\] (.*)|^(SyntaxError: .*))", .not_found = "^Could not resolve",         \
    .too_old = "\\ANode v(\\d|1[0-5])\\.|^Top-level await", .undefined_name = "ReferenceError",    \
    .host_failure = "MODULE_NOT_FOUND ENOENT ENOSPC", .out_of_memory_signal = SIGABRT,             \
    .jit_seconds = 0.3, .runtime_mib = 128

const language languages[] = {
    {.name = "Swift", .extensions = "swift", .signature = "func +" TAKES "(_ |\\w+ *:)"},
    {.name = "Scala",
     .extensions = "scala sc",
     .signature = "def +" TAKES ".*: *(Array|Vector|Seq)\\[String"},
    {.name = "Ruby", .extensions = "rb ruby", .signature = "def +" TAKES "[^)]*\\) *$"},
    {.name = "Rust", .extensions = "rs rust", .signature = "fn +solution"},
    {.name = "PHP", .extensions = "php", .signature = TAKES "(array +)?\\$"},
    {.name = "Dart", .extensions = "dart", .signature = "(List<int>|int) +" TAKES "List<String>"},
    {.name = "Lua", .extensions = "lua"},
    {.name = "Haskell", .extensions = "hs haskell"},

    {.name = "Python",
     .extensions = "py python python3 py3",
     .definition = "^[ \\t]*def +solution\\b|^solution *=",
     .signature = "def +solution|solution *= *lambda",
     .folders = "python",
     .needs = "python3 python3",
     .tool = "PYTHON",
     .flags = {.name = "PYTHONFLAGS", .usual = ""},
     .perf_flags = "-X perf",
     .variables = "PYTHONPATH PYTHONHOME PYENV_ROOT PYENV_VERSION VIRTUAL_ENV",
     .tests = "^\\s*(import |from |@)(pytest|parameterized)\\b",
     .error = COMPILER_ERROR,
     .too_old = "\\APython 3\\.\\d\\.",
     .out_of_memory = "MemoryError",
     .undefined_name = "NameError",
     .host_failure = "ModuleNotFoundError FileNotFoundError BlockingIOError",
     .stack_mib = 512, /* before 3.11, deep recursion needs the C stack too */
     .hash_comments = true},

    {.name = "Java",
     .extensions = "java",
     .definition = TYPED_DEFINITION,
     .signature = TAKES "(final +)?String *(\\w+ *)?[.[]",
     .folders = "java",
     .needs = "java default-jdk-headless javac default-jdk-headless",
     .tool = "JAVA",
     .flags = {.name = "JAVAFLAGS", .usual = ""},
     .file_name = "\\bpublic\\s+(?:\\w+\\s+)*?(?:class|interface|enum|record)\\s+([^\\s{<(/]+)",
     .imports = "import java.util.*; import java.util.function.*; import java.util.stream.*;"
                "import java.io.*; import java.math.*;",
     .wrapper = "class Solution {",
     .not_found = "does not exist",
     .too_old = "\\Ajavac (9|1[0-6]?)\\b|preview feature",
     .picks_helpers = true,
     JVM},

    {.name = "Kotlin",
     .extensions = "kt kotlin kts",
     .definition = "\\bfun +solution\\b",
     .signature = "fun +solution",
     .folders = "java kotlin",
     .needs = "kotlinc - java default-jdk-headless javac default-jdk-headless",
     .tool = "KOTLINC",
     .flags = {.name = "KOTLINCFLAGS", .usual = ""},
     .not_found = "[Uu]nresolved",
     .too_old = "\\Akotlinc-jvm 1\\.",
     JVM},

    {.name = "C#",
     .extensions = "cs csharp c#",
     .definition = TYPED_DEFINITION,
     .signature = TAKES "string *\\[",
     .folders = "csharp",
     .needs = "mcs mono-mcs mono mono-runtime",
     .tool = "MCS",
     .flags = {.name = "MCSFLAGS", .usual = "-optimize"},
     .variables = "MONO_PATH",
     .imports = "using System; using System.Collections.Generic; using System.Linq;",
     .wrapper = "class Solution {",
     .tests = "^\\s*(using (NUnit|Xunit|Microsoft\\.VisualStudio)|\\[(Test|Fact|Theory|SetUp))",
     .error = COMPILER_ERROR,
     .not_found = "could not be found|does not exist in the namespace",
     /* mcs stopped at part of C# 7, and cannot tell later syntax from a slip. But if it got
      * to the end of the file, it knew all the syntax there. */
     .too_old = "^Unexpected symbol (?!`end-of-file)|^Feature .* cannot be used|^Syntax error",
     .out_of_memory = "System.OutOfMemoryException",
     .stack_overflow = "System.StackOverflowException",
     .host_failure = "System.IO.FileNotFoundException",
     /* In Mono's own code it is fatal, and its first words are lost behind every frame. */
     .fatal_overflow = {.exit_code = 1, .pattern = "(?:^  at .*\\n){50}"},
     .jit_seconds = HEAP_SECONDS,
     .runtime_mib = 64},

    {.name = "Go",
     .extensions = "go golang",
     .definition = "\\bfunc +solution\\b",
     .signature = "func +solution",
     .folders = "go",
     .needs = "go golang-go",
     .tool = "GO",
     .flags = {.name = "GOFLAGS", .usual = ""},
     .variables = "GOROOT GOPATH",
     .header = "package main;",
     .edits = {{.pattern = "^ *package +[^ ;\\n]+;?", .replacement = ""},
               {.pattern = "^func +(main) *\\(", .replacement = "_"}},
     .error = "^\\S.*?\\.go:[\\d:]+ (.*)",
     .not_found = "cannot find|not in (GOROOT|std)",
     .too_old = "^undefined: (min|max|clear)$|^cannot range over .*int\\b|requires go1",
     .fatal_overflow = {.exit_code = 2,
                        .pattern = "^runtime: goroutine stack exceeds \\d+-byte limit$"},
     .jit_seconds = HEAP_SECONDS,
     .runtime_mib = 64,
     .runs_built_code = true,
     .has_cache = true,
     .serves_one_case = true},

    {.name = "C++",
     .extensions = "cpp cc cxx c++ hpp h",
     .signature = TAKES "(const +)?(std::)?vector|vector *< *int *> *solution",
     .folders = "native cpp",
     .needs = "c++ g++",
     .tool = "CXX",
     .flags = {.name = "CXXFLAGS", .usual = "-O2 -std=gnu++17"},
     .import_flags = "-std=gnu++2a -DGRIDMILL_PRELUDE",
     .warning = ": warning: (.*) \\[-Wreturn-type\\]$",
     NATIVE},

    {.name = "C",
     .extensions = "c",
     .signature = TAKES "(const +)?char",
     .folders = "native c",
     .needs = "cc gcc",
     .tool = "CC",
     /* The last flag makes a plain `inline` function link even where it was not inlined. */
     .flags = {.name = "CFLAGS", .usual = "-O2 -std=gnu17 -fgnu89-inline"},
     .import_flags = "-DGRIDMILL_PRELUDE",
     NATIVE},

    {.name = "TypeScript",
     .extensions = "ts mts cts typescript",
     .signature = "solution\\s*(=\\s*)?(function *)?\\(\\s*\\w+ *:",
     .folders = "javascript typescript",
     .needs = "node nodejs esbuild esbuild",
     NODE},

    {.name = "JavaScript",
     .extensions = "js mjs cjs javascript node",
     .signature = "function\\s+solution|solution\\s*=.*(function|=>)",
     .folders = "javascript",
     .needs = "node nodejs",
     NODE},
    {0}};

const language shared_library = {.name = "shared library",
                                 .folders = "native library",
                                 .needs = "cc gcc",
                                 .is_native = true,
                                 .runs_built_code = true};

bool list_has(const char *list, const char *word) {
    if (!list) return false;
    g_auto(GStrv) words = g_strsplit(list, " ", -1);
    return g_strv_contains((const char *const *)words, word);
}

const language *language_of_tag(const char *tag) {
    g_autofree char *lower = g_ascii_strdown(tag, -1);
    for (const language *row = languages; row->name; row++)
        if (list_has(row->extensions, lower)) return row;
    return NULL;
}

const language *language_of_name(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot ? language_of_tag(dot + 1) : NULL;
}
