/*
 * Random cells hardly ever carry a path far across the seams at which a kernel cuts up a grid. So
 * we dig corridors along a long, low warehouse, and choose requests under which any step that a
 * kernel takes late changes the answer.
 */
#include "check/forklift.h"
#include <string.h>

enum { ASKED_LETTERS = 5, HOLLOW_LETTER = ASKED_LETTERS, MAX_HOLES = 80 };

/* The digger sees the warehouse lying flat, with the side that it enters at depth 0. */
typedef struct digger {
    owned_instance *made;
    gm_random *random;
    bool is_upright, from_far_side; /* how the warehouse really lies */
    long length, depth;
    long along, inwards;       /* the next cell */
    long onwards, aside_steps; /* 1 or -1; and the steps still to go inwards, or if negative out */
} digger;

static bool is_inside(const digger *self) {
    const bool within_length = self->along >= 0 && self->along < self->length;
    return within_length && self->inwards >= 0 && self->inwards < self->depth;
}

static void put_letter(const digger *self, long inwards, size_t letter) {
    const long across = self->from_far_side ? self->depth - 1 - inwards : inwards;
    long cell = across * self->length + self->along;
    if (self->is_upright) cell = self->along * self->depth + across;
    self->made->cells[cell] = (char)('A' + letter);
}

static digger start_digging(owned_instance *made, gm_random *random) {
    const gm_instance *instance = &made->instance;
    return (digger){.made = made,
                    .random = random,
                    .is_upright = instance->rows > instance->cols,
                    .from_far_side = random_one_in(random, 2),
                    .length = (long)MAX(instance->rows, instance->cols),
                    .depth = (long)MIN(instance->rows, instance->cols)};
}

/* ---- One front ---- */

static void plan_bend(digger *self) {
    const bool is_near_entry = self->inwards < 3;
    const bool has_room_inwards = self->inwards + 3 < self->depth;
    const bool goes_in = is_near_entry || (has_room_inwards && random_one_in(self->random, 2));
    self->aside_steps = goes_in ? 2 : -2;
    if (random_one_in(self->random, 6)) self->onwards = -self->onwards;
}

static void advance(digger *self) {
    if (self->aside_steps) {
        const long step = self->aside_steps > 0 ? 1 : -1;
        self->inwards += step;
        self->aside_steps -= step;
        return;
    }
    self->along += self->onwards;
    if (random_one_in(self->random, 16)) plan_bend(self);
}

/* The corridor's cells spell the requests. It goes in from a long side and then winds along, and
 * the outside advances by one cell at every request. The requests end where the corridor does, and
 * leave most letters alone. In half of the cases a crane comes first, and hollows out stretches. */
void dig_corridor(owned_instance *made, gm_random *random) {
    gm_instance *instance = &made->instance;
    digger self = start_digging(made, random);
    self.along = (long)gm_random_below(random, (uint64_t)self.length);
    self.onwards = self.along < self.length / 2 ? 1 : -1;
    self.aside_steps = (long)random_between(random, 1, 3);

    const bool has_holes = random_one_in(random, 2);
    size_t requests = 0;
    if (has_holes) made->requests[requests++] = GM_CRANE | HOLLOW_LETTER;
    for (size_t holes = 0; requests < instance->request_count && is_inside(&self); advance(&self)) {
        if (holes) {
            put_letter(&self, self.inwards, HOLLOW_LETTER);
            holes--;
            continue;
        }
        const size_t letter = gm_random_below(random, ASKED_LETTERS);
        put_letter(&self, self.inwards, letter);
        made->requests[requests++] = (uint8_t)letter;
        if (has_holes && random_one_in(random, 4)) holes = random_between(random, 1, MAX_HOLES);
    }
    instance->request_count = requests;
}

/* ---- Fronts that meet ---- */

enum { PLUG_LENGTH = 4, PLUG_DEPTH = 4 };

/* A straight corridor runs at depth 2. The crane takes H, the forklift takes B twice and then W,
 * and Z stays. These are drawn from the border inwards. */
static const char open_section[] = "ZWHW", door_section[] = "HHHW";
static const char *const plugs[][PLUG_DEPTH] = {
    {"ZZZZ", "WWWW", "BBBB", "WWWW"}, /* the fronts from both ends meet in the middle */
    {"HZZZ", "BWWW", "BBWW", "WWWW"}, /* as one front gets there, another comes in just behind it */
    {"ZZZH", "WWWB", "WWBB", "WWWW"},
};

/* The corridor has doors, and a plug between each door and the next. The outside floods up to the
 * plugs, and the forklift eats into them so that two fronts meet at one request. The last request
 * takes the cells beside all that the fronts have reached.
 *
 * Seams lie at multiples of 8, or of 64 in a long grid, so the middle of a plug is often on one.
 * Its doors are so far away that the part beyond the seam has not seen them. */
void dig_meetings(owned_instance *made, gm_random *random) {
    digger self = start_digging(made, random);
    long spacing = 3 * 64;
    if (self.length < 2000) spacing = 4 * (long)random_between(random, 5, 14);
    const char *const *plug = plugs[0];
    for (; self.along < self.length; self.along++) {
        const long place = (self.along + PLUG_LENGTH / 2) % spacing;
        if (place == 0) plug = plugs[gm_random_below(random, GM_COUNT(plugs))];
        const char *section = place == spacing / 2 ? door_section : open_section;
        for (long inwards = 0; inwards < PLUG_DEPTH; inwards++) {
            const char letter = place < PLUG_LENGTH ? plug[inwards][place] : section[inwards];
            put_letter(&self, inwards, (size_t)(letter - 'A'));
        }
    }
    /* `strips` joins its parts when some letter is first asked for the last time: let that be
     * early. */
    static const uint8_t requests[] = {'Y' - 'A', GM_CRANE | ('H' - 'A'), 'B' - 'A', 'B' - 'A',
                                       'W' - 'A'};
    memcpy(made->requests, requests, sizeof requests);
    made->instance.request_count = sizeof requests;
}
