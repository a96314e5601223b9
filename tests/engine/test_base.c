/* Buffers, arenas, the thread count and the choice of a kernel. */
#include "fixtures.h"
#include "testing.h"
#include <stdio.h>
#include <string.h>

#define CGROUPS TESTS_DIR "/cases/cgroups"

static uint64_t limit_for(const char *membership, gm_resource resource) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", CGROUPS, membership);
    return gm_cgroup_limit_in(path, CGROUPS, resource);
}

static void cgroups_limit_the_cores_and_the_memory(void **state) {
    (void)state;
    assert_int_equal(limit_for("version2", GM_RESOURCE_CORES), 3); /* the parent's 2.5 */
    assert_int_equal(limit_for("version1", GM_RESOURCE_CORES), 1);
    assert_int_equal(limit_for("reordered", GM_RESOURCE_CORES), 1);
    assert_int_equal(limit_for("unlimited", GM_RESOURCE_CORES), 0);
    assert_int_equal(limit_for("absent", GM_RESOURCE_CORES), 0);
    assert_int_equal(limit_for("version2", GM_RESOURCE_MEMORY), 8589934592); /* the parent's */
    assert_int_equal(limit_for("version1", GM_RESOURCE_MEMORY), 1048576);
    assert_int_equal(limit_for("unlimited", GM_RESOURCE_MEMORY), 0);
}

static void a_buffer_grows_and_remembers_a_failure(void **state) {
    (void)state;
    gm_buffer text = {0};
    assert_true(gm_buffer_printf(&text, "%999d", 1) && gm_buffer_append(&text, "2", 1));
    assert_false(text.failed || gm_buffer_reserve(&text, SIZE_MAX - 5));
    assert_true(text.failed);
    assert_string_equal(text.data + 997, " 12");
    gm_buffer_free(&text);
}

static void a_warm_arena_reuses_its_memory(void **state) {
    (void)state;
    gm_arena arena = {0};
    void *last[3];
    for (size_t round = 0; round < 3; round++, gm_arena_reset(&arena))
        for (size_t size = 1; size < 3000000; size *= 5) {
            last[round] = memset(gm_arena_take(&arena, size), 1, size);
            assert_int_equal((uintptr_t)last[round] % 64, 0);
        }
    assert_ptr_equal(last[0], last[1]);
    assert_ptr_equal(last[1], last[2]);
    assert_null(gm_arena_take(&arena, SIZE_MAX));
    gm_arena_free(&arena);
}

static void auto_picks_by_cpu_and_by_instance(void **state) {
    (void)state;
    static const struct {
        const char *workload, *portable, *vectors;
    } picks[] = {
        {"light-small", "sweep", "tiles"},
        {"light-contest", "sweep", "tiles"},
        {"light-contest --family solid-top", "sweep", "mixed"},
        {"light-contest --mix 1:0:0", "sweep", "sweep"},
        {"light --size 1024x1024", "sweep", "tiles"},
        {"light --size 1024x1024 --family solid-bottom", "sweep", "mixed"},
        {"light-straight --size 1024x1024", "sweep", "sweep"},
        {"light --size 2x5000", "sweep", "tiles"},
        {"light --size 1x5000", "line", "line"},
        {"light --size 9x1", "line", "line"},
    };
    gm_arena arena = {0};
    for (size_t i = 0; i < GM_COUNT(picks); i++) {
        const gm_workload workload = workload_of("%s", picks[i].workload);
        const gm_instance instance = instance_of(&workload, 0, &arena);
        assert_string_equal(workload.problem->choose(&instance, 0)->name, picks[i].portable);
        gm_error error;
        assert_string_equal(gm_kernel_for(&instance, "auto", &error)->name,
                            gm_cpu_features() ? picks[i].vectors : picks[i].portable);
    }
    gm_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cgroups_limit_the_cores_and_the_memory),
        cmocka_unit_test(a_buffer_grows_and_remembers_a_failure),
        cmocka_unit_test(a_warm_arena_reuses_its_memory),
        cmocka_unit_test(auto_picks_by_cpu_and_by_instance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
