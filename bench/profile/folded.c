#include "os/pattern.h"
#include "profile/stacks.h"
#include <inttypes.h>
#include <string.h>

static void write_stack(const profile_pair *pair, const char *stack, GString *out) {
    g_autofree char *root = folded_name(pair->sides[BASE].row->workload);
    g_autofree char *line = g_strconcat(root, ";", stack, NULL);
    g_autofree char *text = printable(line);
    g_string_append(out, text);
    for (const profile *side = pair->sides; side < pair->sides + pair->count; side++) {
        const uint64_t count = tally_count(side->samples->stacks, stack);
        if (pair->count == 1)
            g_string_append_printf(out, " %" PRIu64, count);
        else
            g_string_append_printf(out, " %.0f", profile_ns_of(side, count));
    }
    g_string_append_c(out, '\n');
}

void write_folded_stacks(const profile_pair *pair, GString *out) {
    for (size_t side = 0; side < pair->count; side++) {
        g_autoptr(GArray) stacks = tally_sorted(pair->sides[side].samples->stacks);
        for (size_t i = 0; i < stacks->len; i++) {
            const char *stack = g_array_index(stacks, tally_entry, i).name;
            const bool is_written =
                side == NEW && tally_count(pair->sides[BASE].samples->stacks, stack);
            if (!is_written) write_stack(pair, stack, out);
        }
    }
}

/* Every line ends in a count. So may a list of names and scores, but that shows no call. */
static bool holds_stacks(const char *content, size_t size) {
    if (strlen(content) != size || !g_str_has_suffix(content, "\n")) return false;
    const bool has_other_line = pattern_matches("^(?!.+ \\d+$)", content);
    const bool has_call = pattern_matches("\\S;[^\\d\\s]", content);
    return has_call && !has_other_line;
}

const file_kind folded_stacks_kind = {.name = "a list of folded stacks", .matches = holds_stacks};
