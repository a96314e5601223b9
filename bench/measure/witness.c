#include "measure/witness.h"
#include "measure/peer.h"
#include "system/system.h"
#include <inttypes.h>

void witnesses_record(witnesses *all, testimony heard) {
    if (all->count < GM_COUNT(all->known)) all->known[all->count++] = heard;
}

static const testimony *recall(const witnesses *all, const char *suspects, uint64_t instances) {
    const testimony *best = NULL;
    for (const testimony *heard = all->known; heard < all->known + all->count; heard++)
        if (heard->instances == instances && !names_include(suspects, heard->kernel->name) &&
            (!best || heard->kernel < best->kernel))
            best = heard;
    return best;
}

static gm_status summon(witnesses *all, testimony *heard, gm_error *error) {
    gm_arena texts = {0};
    peer witness;
    block_task task = {heard->kernel->name, gm_default_threads(), heard->instances};
    block_answer answer = {0};
    gm_status status = peer_open(&witness, THIS_PROGRAM, &texts, error);
    if (status == GM_OK) status = peer_load(&witness, &all->about->source, error);
    if (status == GM_OK) status = peer_solve(&witness, &task, 0, &answer, error);
    heard->digest = answer.digest;
    if (status == GM_OK) witnesses_record(all, *heard);
    if (witness.crashed) {
        complain(EXIT_DONE, "warning: %s crashed while checking %s", task.kernel, all->about->name);
        status = GM_BAD_KERNEL; /* like one that refuses, it makes way for the next */
    }
    peer_close(&witness);
    gm_arena_free(&texts);
    return status;
}

static gm_status ask_one(witnesses *all, const char *suspects, uint64_t instances, testimony *heard,
                         gm_error *error) {
    const testimony *known = recall(all, suspects, instances);
    if (known) *heard = *known;
    if (known) return GM_OK;
    /* A table runs from the plainest kernel to the most tuned. The reference, which heads it but
     * can take minutes, comes last here. */
    const gm_kernel *kernels = all->about->problem->kernels;
    size_t count = 0;
    while (kernels[count].name) count++;
    for (size_t i = 1; i <= count; i++) {
        *heard = (testimony){&kernels[i % count], instances, 0};
        if (names_include(suspects, heard->kernel->name)) continue;
        gm_status status = summon(all, heard, error);
        if (status != GM_BAD_KERNEL) return status;
    }
    return gm_fail(error, GM_BAD_INPUT, "%s: no other kernel can check %s", all->about->name,
                   suspects);
}

static bool is_part_of(const gm_kernel *witness, const char *suspects, const gm_problem *problem) {
    for (const gm_kernel *kernel = problem->kernels; kernel->name; kernel++)
        if (kernel->parts && names_include(suspects, kernel->name) &&
            names_include(kernel->parts, witness->name))
            return true;
    return false;
}

gm_status witnesses_ask(witnesses *all, const char *suspects, uint64_t instances, uint64_t claimed,
                        testimony *heard, gm_error *error) {
    gm_status status = ask_one(all, suspects, instances, heard, error);
    if (status != GM_OK || heard->digest != claimed ||
        !is_part_of(heard->kernel, suspects, all->about->problem))
        return status;
    /* The witness may have done the work itself, so it needs one too. */
    gm_buffer both = {0};
    status = gm_buffer_printf(&both, "%s+%s", suspects, heard->kernel->name)
                 ? ask_one(all, both.data, instances, heard, error)
                 : gm_fail_memory(error);
    gm_buffer_free(&both);
    return status;
}

bool testimony_confirms(testimony heard, const block_answer *answer, gm_error *why) {
    if (answer->digest != heard.digest)
        gm_fail(why, GM_BAD_INPUT, "digest %016" PRIx64 ", but %s gives %016" PRIx64,
                answer->digest, heard.kernel->name, heard.digest);
    else if (answer->unexpected_line)
        gm_fail(why, GM_BAD_INPUT, "not the answer that line %" PRIu64 " expects",
                answer->unexpected_line);
    else
        return true;
    return false;
}
