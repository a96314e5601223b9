#include "forklift/plan.h"
#include <string.h>

static uint32_t letter_bit(uint8_t request) {
    return 1U << (request & GM_LETTER_MASK);
}

uint32_t gm_plan_letters(const gm_instance *instance, gm_plan plan) {
    uint32_t letters = 0;
    for (size_t r = 0; r < plan.requests; r++) letters |= letter_bit(instance->requests[r]);
    return letters;
}

gm_plan gm_plan_requests(const gm_instance *instance) {
    const uint8_t *requests = instance->requests;
    gm_plan plan = {0, instance->request_count};
    /* With nothing behind the border, a forklift is as good as a crane. */
    if (instance->rows <= 2 || instance->cols <= 2)
        return (gm_plan){gm_plan_letters(instance, plan), 0};

    size_t r = 0;
    for (uint64_t eight; r + 8 <= plan.requests; r += 8) {
        memcpy(&eight, requests + r, 8);
        for (eight &= GM_CRANE * UINT64_C(0x0101010101010101); eight; eight &= eight - 1)
            plan.doomed |= letter_bit(requests[r + (size_t)__builtin_ctzll(eight) / 8]);
    }
    for (; r < plan.requests; r++)
        plan.doomed |= requests[r] & GM_CRANE ? letter_bit(requests[r]) : 0;
    while (plan.requests && plan.doomed & letter_bit(requests[plan.requests - 1])) plan.requests--;
    return plan;
}

static size_t count_letters(const char *cells, size_t count, uint32_t letters) {
    size_t found = 0, done = 0;
#ifdef __x86_64__
    if (count >= 32 && gm_cpu_features() & GM_CPU_AVX2) {
        done = count / 32 * 32;
        found = gm_count_letters_avx2(cells, done, letters);
    }
#endif
    for (; done < count; done++) found += letters >> (cells[done] - 'A') & 1;
    return found;
}

gm_status gm_plan_answer(const gm_instance *instance, gm_plan plan, size_t lifted, gm_buffer *out) {
    const gm_rows grid = instance->grid;
    size_t left = instance->rows * instance->cols - lifted;
    if (plan.doomed && grid.stride == instance->cols)
        left -= count_letters(grid.cells, instance->rows * instance->cols, plan.doomed);
    else
        for (size_t y = 0; plan.doomed && y < instance->rows; y++)
            left -= count_letters(grid.cells + y * grid.stride, instance->cols, plan.doomed);
    return gm_forklift_answer(out, left);
}
