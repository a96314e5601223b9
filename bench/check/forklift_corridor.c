/*
 * Random cells hardly ever carry a path far across the seams at which a kernel cuts up a grid.
 *
 * So we dig a corridor whose cells spell the requests. It goes in from a long side and then winds
 * along, and the outside advances through it by one cell at every request. The requests end where
 * the corridor does and leave most letters alone, so any step that a kernel takes late changes the
 * answer. In half of the cases a crane comes first, and hollows out stretches of the corridor.
 */
#include "check/forklift.h"

enum { ASKED_LETTERS = 5, HOLLOW_LETTER = ASKED_LETTERS, MAX_HOLES = 80 };

/* The digger sees the warehouse lying flat, with the side that it enters at depth 0. */
typedef struct digger {
    owned_instance *made;
    gm_random *random;
    bool is_upright, is_turned; /* how the warehouse really lies */
    long length, depth;
    long along, inwards;       /* the next cell */
    long onwards, aside_steps; /* 1 or -1; and the steps still to go inwards, or if negative out */
} digger;

static bool is_inside(const digger *self) {
    const bool within_length = self->along >= 0 && self->along < self->length;
    return within_length && self->inwards >= 0 && self->inwards < self->depth;
}

static void put_letter(const digger *self, size_t letter) {
    long cell = self->inwards * self->length + self->along;
    if (self->is_upright) cell = self->along * self->depth + self->inwards;
    if (self->is_turned) cell = self->length * self->depth - 1 - cell;
    self->made->cells[cell] = (char)('A' + letter);
}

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

void dig_corridor(owned_instance *made, gm_random *random) {
    gm_instance *instance = &made->instance;
    digger self = {.made = made,
                   .random = random,
                   .is_upright = instance->rows > instance->cols,
                   .length = (long)MAX(instance->rows, instance->cols),
                   .depth = (long)MIN(instance->rows, instance->cols)};
    self.is_turned = random_one_in(random, 2);
    self.along = (long)gm_random_below(random, (uint64_t)self.length);
    self.onwards = self.along < self.length / 2 ? 1 : -1;
    self.aside_steps = (long)random_between(random, 1, 3);

    const bool has_holes = random_one_in(random, 2);
    size_t requests = 0;
    if (has_holes) made->requests[requests++] = GM_CRANE | HOLLOW_LETTER;
    for (size_t holes = 0; requests < instance->request_count && is_inside(&self); advance(&self)) {
        if (holes) {
            put_letter(&self, HOLLOW_LETTER);
            holes--;
            continue;
        }
        const size_t letter = gm_random_below(random, ASKED_LETTERS);
        put_letter(&self, letter);
        made->requests[requests++] = (uint8_t)letter;
        if (has_holes && random_one_in(random, 4)) holes = random_between(random, 1, MAX_HOLES);
    }
    instance->request_count = requests;
}
