/* gridmill-mpi: `gridmill solve --generate` on many processes. Only the main thread calls MPI. */
#include "cli/answers.h"
#include "input/instance.h"
#include "mpi/ranks.h"
#include "mpi/share.h"
#include "mpi/spool.h"
#include "os/files.h"
#include "os/pattern.h"
#include <fcntl.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- What --out may replace ---- */

static bool holds_json(const char *content, size_t size) {
    (void)size;
    return pattern_matches("\\A{\"index\":\\d+,\"problem\":\"\\w+\",\"rows\":.*,\"digest\":",
                           content);
}

static bool holds_digest(const char *content, size_t size) {
    enum { DIGITS = 16 };
    return size == DIGITS + 1 && strspn(content, "0123456789abcdef") == DIGITS;
}

static const file_kind json_kind = {.name = "a list of answers in JSON", .matches = holds_json};
static const file_kind digest_kind = {.name = "a digest", .matches = holds_digest};
static const file_kind *const output_kinds[] = {
    [CLI_ANSWERS] = &answers_file_kind, [CLI_JSON] = &json_kind, [CLI_DIGEST] = &digest_kind};

/* ---- Starting ---- */

/* Every rank parses the same command line, so only rank 0 prints until that has been accepted. */
static int real_stderr = -1;

static void mute(void) {
    const int null = open("/dev/null", O_WRONLY);
    real_stderr = dup(STDERR_FILENO);
    dup2(null, STDOUT_FILENO);
    if (real_stderr >= 0) dup2(null, STDERR_FILENO);
    close(null);
}

static void unmute(void) {
    if (real_stderr >= 0) dup2(real_stderr, STDERR_FILENO);
}

/* An srun that does not speak MPI's protocol starts each task as a world of one, so that each would
 * solve everything. Under mpirun, Slurm's step is only the launcher's, and has a task a node. */
static bool is_stray_slurm_task(void) {
    const char *tasks = g_getenv("SLURM_STEP_NUM_TASKS");
    const bool is_one_of_many = tasks && g_ascii_strtoull(tasks, NULL, 10) > 1;
    const bool is_under_mpirun = g_getenv("OMPI_COMM_WORLD_SIZE") || g_getenv("MPI_LOCALNRANKS");
    return is_one_of_many && !is_under_mpirun && rank_count() == 1;
}

/* ---- Solving ---- */

typedef struct rank_results {
    cli_answers answers;
    gm_error error;
} rank_results;

static gm_status take_results(void *context, const gm_result *results, size_t count) {
    rank_results *own = context;
    for (size_t i = 0; i < count; i++) {
        if (!results[i].error) continue;
        own->error = *results[i].error;
        return own->error.status;
    }
    return cli_answers_print(&own->answers, results, count);
}

/* Leaves all the output in rank 0's spool. */
static void solve_together(const gm_workload *workload, const char *kernel, unsigned threads,
                           cli_answers answers) {
    rank_results own = {.answers = answers};
    own.answers.write = spool_write;
    const gm_run run = {.kernel = kernel, .sink = take_results, .context = &own};
    gm_runner *runner = gm_runner_create(threads);
    if (!runner) rank_fail_memory();
    const gm_status status = share_solve(workload, runner, &run);
    spool_check();
    if (own.error.status) rank_fail(&own.error);
    if (status) rank_fail_memory();
    gm_runner_destroy(runner);

    own.answers.digest = rank_sum(own.answers.digest);
    spool_gather();
    cli_answers_close(&own.answers, GM_OK);
}

static int solve(const cli_args *args) {
    const char *generate = cli_text(args, "generate", NULL);
    if (!generate) cli_refuse(args, "--generate is needed; files are for `gridmill solve`");
    const gm_workload workload = cli_workload(args, generate);
    const char *kernel = cli_kernel(args);
    const unsigned threads = cli_threads(args);
    const char *path = cli_text(args, "out", NULL);
    if (!path) cli_refuse(args, "--out FILE is needed, or --out - for standard output");
    if (is_stray_slurm_task())
        return complain(EXIT_BAD_INPUT, "srun started each task alone, so each would solve "
                                        "everything; use 'srun --mpi=pmix' or mpirun");
    unmute();

    const cli_answers answers = cli_answers_open(args);
    const file_kind *kind = output_kinds[answers.output];
    const bool saves = rank_own() == 0 && !g_str_equal(path, "-");
    gm_error error;
    if (saves && !file_check_output(path, kind, &error)) rank_fail(&error);
    spool_open();
    solve_together(&workload, kernel, threads, answers);
    if (rank_own() > 0) return EXIT_DONE;

    g_autoptr(GBytes) output = spool_read();
    size_t size;
    const char *text = g_bytes_get_data(output, &size);
    if (!saves)
        output_write(text, size);
    else if (!file_save(path, kind, text, size, &error))
        return complain_of(&error);
    return EXIT_DONE;
}

static const cli_option options[] = {
    {"generate", "WORKLOAD", "the instances to solve"},
    {"out", "FILE", "where to write the answers; - is standard output"},
    {"output", "answers|json|digest", "what to write (default answers)"},
    {"kernel", "NAME", "as for `gridmill solve`"},
    {"threads", "N", "threads in each rank (default: every core that it may use)"},
    {0},
};

static const cli_command command = {
    .name = "solve",
    .summary = "Spread a batch over MPI ranks, or one large light grid over bands",
    .usage = "--generate WORKLOAD --out FILE [OPTION...]",
    .details = "Writes what `gridmill solve` prints, once every rank has succeeded. Until then\n"
               "the answers are held in $TMPDIR. FILE is written whole or not at all. With\n"
               "--out - mpirun does the writing, and exits 0 even if that fails.\n",
    .examples = "mpirun gridmill-mpi solve --generate forklift --count 10000 --out a.txt\n"
                "mpirun gridmill-mpi solve --generate light-large --output digest --out -\n",
    .options = options,
    .takes_workload = true,
    .run = solve,
};

const char cli_program[] = "gridmill-mpi";
const cli_command *const cli_commands[] = {&command, NULL};

void cli_print_overview(FILE *out) {
    cli_print_help(out, &command);
}

static void finalize_mpi(void) {
    MPI_Finalize();
}

int main(int argc, char **argv) {
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    atexit(finalize_mpi);
    /* Its exit handler runs first: a rank that failed must not wait for the rest. */
    program_start();
    if (rank_own() > 0) mute();
    return program_finish(cli_dispatch(argc, argv));
}
