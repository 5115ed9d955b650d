/* The library and the command when GPU memory is exhausted. */
#include "gpu/runtime/device.h"
#include "sortlab/counting_gpu.h"
#include "tests/helpers/gpu.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

enum { MAX_ALLOCATIONS = 4096 };

static void *allocations[MAX_ALLOCATIONS];

static void *allocate_on_gpu(size_t byte_count) {
    void *memory = NULL;
    cr_assert_eq(sl_gpu_allocate(&memory, byte_count, NULL), SORTLAB_OK);
    return memory;
}

static void exhaust_gpu_memory(void) {
    size_t allocation_count = 0;
    for (size_t byte_count = (size_t)1 << 38; byte_count >= 256; byte_count /= 2)
        while (allocation_count < MAX_ALLOCATIONS &&
               sl_gpu_allocate(&allocations[allocation_count], byte_count, NULL) == SORTLAB_OK)
            allocation_count++;
}

Test(out_of_memory, sort_returns_no_memory_and_preserves_output) {
    require_gpu();
    enum { RECORD_COUNT = 1 << 22 };
    static uint32_t values[RECORD_COUNT], actual[RECORD_COUNT];
    for (uint32_t i = 0; i < RECORD_COUNT; i++)
        values[i] = RECORD_COUNT - 1 - i;
    void *in = allocate_on_gpu(sizeof values), *out = allocate_on_gpu(sizeof values);
    const sortlab_sort_spec spec = {RECORD_COUNT, 4, SORTLAB_KEY_U32,
                                    .range = &(sortlab_key_range){0, RECORD_COUNT - 1}};
    sortlab_error error = {0};
    cr_assert_eq(sl_gpu_copy(in, values, sizeof values, NULL), SORTLAB_OK);
    /* Loads the kernels now, because loading allocates GPU memory too. */
    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_OK, "%s", error.message);
    cr_assert_eq(sl_gpu_copy(out, values, sizeof values, NULL), SORTLAB_OK);

    exhaust_gpu_memory();
    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_NO_MEMORY);
    cr_assert(strstr(error.message, "out of GPU memory"), "%s", error.message);
    for (size_t i = 0; i < MAX_ALLOCATIONS; i++)
        sl_gpu_free(allocations[i]);
    cr_assert_eq(sl_gpu_copy(actual, out, sizeof actual, NULL), SORTLAB_OK);
    cr_assert_arr_eq(actual, values, sizeof actual);

    cr_assert_eq(sortlab_gpu_sort(&spec, in, out, NULL, &error), SORTLAB_OK, "%s", error.message);
    cr_assert_eq(sl_gpu_copy(actual, out, sizeof actual, NULL), SORTLAB_OK);
    for (uint32_t i = 0; i < RECORD_COUNT; i++)
        if (actual[i] != i)
            cr_assert_fail("record %u is %u", i, actual[i]);
}

Test(out_of_memory, command_reports_no_memory_and_preserves_output_file) {
    require_gpu();
    void *startup_reserve = allocate_on_gpu((size_t)1 << 30);
    exhaust_gpu_memory();
    sl_gpu_free(startup_reserve);
    run_shell_checked("truncate -s 1G in; echo old >out");
    expect_rejection("sortlab sort in out --record-size 64 --key i32@0 --device gpu",
                     "out of GPU memory");
    cr_assert_str_eq(run_shell_checked("cat out; ls -A"), "old\nin\nout\n");
}
