#include "measure/profile.h"
#include "cli/timing.h"
#include "measure/samples.h"
#include "system/process.h"
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

/* perf watches a second run, so that sampling does not disturb the first one's figures. */
static gm_status sample_again(const cli_args *args, const profile *first, bool unwind,
                              gm_buffer *script, gm_error *error) {
    char program[64];
    snprintf(program, sizeof program, "/proc/%ld/exe", (long)getpid());
    const char *command[2 * CLI_MAX_OPTIONS] = {program, "profile", "--no-perf"};
    char flags[CLI_MAX_OPTIONS][32];
    size_t words = 3;
    if (args->operand_count) command[words++] = args->operands[0];
    for (size_t i = 0; i < args->given_count; i++) {
        const gm_setting option = args->given[i];
        if (!strcmp(option.flag, "out")) continue;
        snprintf(flags[i], sizeof flags[i], "--%s", option.flag);
        command[words++] = flags[i];
        command[words++] = strcmp(option.flag, "input") ? option.value : first->file;
    }
    progress_show("sampling with perf");
    return samples_record(command, unwind, script, error);
}

static gm_status show_samples(const cli_args *args, const profile *first, gm_error *error) {
    const char *path = cli_text(args, "out", NULL);
    gm_buffer script = {0}, text = {0}, folded = {0};
    gm_buffer_printf(&text, "\n");
    gm_status status = sample_again(args, first, path, &script, error);
    if (status == GM_OK && !(script.size && samples_summarise(script.data, &text, &folded)))
        status = gm_fail(error, GM_IO_ERROR, "perf took no sample; try more --seconds");
    /* Unless stacks were asked for, perf is a bonus. */
    if (status == GM_IO_ERROR && !path) {
        gm_buffer_printf(&text, "No hottest functions: %s\n", error->cause);
        status = GM_OK;
    }
    text.failed |= folded.failed;
    if (status == GM_OK) status = cli_print(&text, error);
    if (status == GM_OK && path) status = file_save(path, folded.data, folded.size, error);
    gm_buffer_free(&script);
    gm_buffer_free(&text);
    gm_buffer_free(&folded);
    return status;
}

static gm_status profile_and_show(const cli_args *args, profile *self, gm_error *error) {
    const char *input = cli_text(args, "input", NULL);
    gm_buffer name = {0}, text = {0};
    if (input)
        gm_buffer_printf(&name, "%s", input);
    else
        gm_workload_describe(self->workload, &name);
    gm_status status = name.failed ? gm_fail_memory(error) : profile_run(self, error);
    if (status != GM_OK && error->place.file) error->place.file = input;
    if (status == GM_OK) {
        profile_show(self, name.data, &text);
        status = cli_print(&text, error);
    }
    gm_buffer_free(&name);
    return status == GM_OK && !cli_given(args, "no-perf") ? show_samples(args, self, error)
                                                          : status;
}

static int run(const cli_args *args) {
    const char *input = cli_text(args, "input", NULL);
    if (input && args->operand_count) cli_refuse(args, "give a workload or --input, not both");
    if (input) cli_no_workload(args);
    cli_exclude(args, "out", "no-perf");
    gm_workload workload =
        cli_workload(args, args->operand_count ? args->operands[0] : "light-contest");
    profile self = {.workload = input ? NULL : &workload,
                    .kernel = cli_kernel(args),
                    .threads = cli_threads(args),
                    .write_answers = !strcmp(cli_text(args, "output", "answers"), "answers"),
                    .seconds = cli_real(args, "seconds", 0.001, 3600, 1)};
    if (!workload.count_given) workload.count = workload_enough(&workload, self.threads);

    subjects held = {0};
    gm_error error;
    gm_status status = cli_check_out(args, &error);
    if (status == GM_OK && cli_given(args, "out") && !process_can_start("perf"))
        status = gm_fail(&error, GM_IO_ERROR, "--out needs perf, which is not installed");
    if (status == GM_OK && input) status = subjects_add_file(&held, input, &error);
    self.file = held.list->source.file;
    if (status == GM_OK) status = profile_and_show(args, &self, &error);
    int exit_status = status == GM_OK ? EXIT_DONE : complain_of(&error);
    if (status == GM_OK && self.unexpected_line)
        exit_status =
            complain(EXIT_CHECK_FAILED, "%s:%" PRIu64 ": the answer is not the expected one", input,
                     self.unexpected_line);
    profile_free(&self);
    subjects_free(&held);
    return exit_status;
}

const cli_command cli_profile_command = {
    .name = "profile",
    .summary = "Show where the time goes: phases, threads, counters and functions",
    .usage = "[WORKLOAD | --input FILE]",
    .details = "Runs what `solve` runs, on light-contest by default. Hardware counters are shown\n"
               "where the machine has them, and the hottest functions where perf is installed.\n",
    .examples = "gridmill profile forklift-peel\n"
                "gridmill profile light-large --threads 1 --output digest --out stacks.folded\n"
                "gridmill profile --input mine.txt\n",
    .options =
        (const cli_option[]){
            {"input", "FILE", "profile the instances in a file; - is standard input"},
            {"kernel", "NAME", "auto (the default), reference, or one that `kernels` lists"},
            {"threads", "N", "threads to use (default: every available core)"},
            {"output", "answers|digest", "what the write phase makes (default answers)"},
            {"seconds", "S", "repeat for at least so long (default 1)"},
            {"out", "FILE", "save folded stacks, for speedscope or a flame graph"},
            {"no-perf", NULL, "skip the second run, under perf"},
            {0}},
    .takes_workload = true,
    .max_operands = 1,
    .run = run,
};
