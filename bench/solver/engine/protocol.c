#include "solver/engine/protocol.h"
#include "build_commit.h"
#include "build_flags.h"
#include <string.h>

#define OUTCOME(member, kind) .key = #member, FIELD_##kind, offsetof(solver_result, outcome.member)

const field build_fields[] = {
    {FIELD(build_info, version, TEXT)},
    {FIELD(build_info, commit, TEXT)},
    {FIELD(build_info, compiler, TEXT)},
    {FIELD(build_info, flags, TEXT)},
    {OPTIONAL(build_info, instruction_set, TEXT)},
    {0},
};

const field source_fields[] = {
    {FIELD(input_source, workload, TEXT)},
    {FIELD(input_source, file, TEXT)},
    {FIELD(input_source, problem, TEXT)},
    {OPTIONAL(input_source, stream, FLAG)},
    {0},
};

const field task_fields[] = {
    {FIELD(solver_task, kernel, TEXT)},
    {FIELD(solver_task, threads, COUNT)},
    {FIELD(solver_task, instances, COUNT)},
    {OPTIONAL(solver_task, write_answers, FLAG)},
    {0},
};

const field solved_fields[] = {
    {FIELD(solver_result, digest, DIGEST)},
    {FIELD(solver_result, cells, COUNT)},
    {OUTCOME(ns, REAL)},
    {FIELD(solver_result, kernels, TEXT)},
    {FIELD(solver_result, share_left, REAL)},
    {FIELD(solver_result, unexpected_line, COUNT)},
    {OPTIONAL(solver_result, threads, COUNT)},
    {OPTIONAL(solver_result, screened, FLAG)},
    {OPTIONAL(solver_result, impossible, FLAG)},
    {0},
};

const field timed_fields[] = {
    {FIELD(solver_result, digest, DIGEST)},         {OUTCOME(peak_bytes, COUNT)},
    {OPTIONAL(solver_result, threads, COUNT)},      {OPTIONAL(solver_result, minor_faults, COUNT)},
    {OPTIONAL(solver_result, major_faults, COUNT)}, {0},
};

const field repetition_fields[] = {
    {FIELD(solver_result, passes, COUNT)},
    {OUTCOME(ns, REAL)},
    {OUTCOME(cpu_ns, REAL)},
    {0},
};

build_info this_build(void) {
    return (build_info){GRIDMILL_VERSION, BUILD_COMMIT, BUILD_COMPILER, BUILD_FLAGS, gm_cpu_name()};
}

bool names_include(const char *list, const char *name) {
    for (size_t length; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ",+");
        if (length == strlen(name) && strncmp(list, name, length) == 0) return true;
    }
    return false;
}
