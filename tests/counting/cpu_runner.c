/* Adapts sl_run_sort to check_sort_case. */
#include "tests/counting/cpu_runner.h"

#include "counting/api.h"
#include "counting/dispatch.h"
#include "sortlab/counting.h"
#include "support/error.h"
#include "support/random.h"

#include <stdlib.h>

static _Thread_local sl_sort_control current_control;

static sortlab_status run_on_cpu(const sort_case *test, const sortlab_sort_spec *original_spec,
                                 void *in, void *out, sortlab_error *error) {
    sortlab_sort_spec spec = *original_spec;
    char *scratch = NULL;
    omp_set_num_threads(spec.threads ? (int)spec.threads : omp_get_num_procs());
    if (test->has_caller_scratch) {
        /* The scratch size for a larger count must suffice. */
        spec.count +=
            test->seed % 2 ? 0 : sl_scale_to_bound(sl_mix_bits(test->seed), 2 * spec.count + 1);
        SL_TRY(sortlab_scratch_size(&spec, test->operation, &spec.scratch_size, error));
        spec.count = original_spec->count;
        scratch = malloc(spec.scratch_size + test->misalignment);
        spec.scratch = scratch + test->misalignment;
    }
    const sortlab_status status =
        sl_run_sort(&spec, test->operation, in, out, test->index_size, &current_control, error);
    free(scratch);
    return status;
}

sl_sort_control check_cpu_sort(sort_case test, sl_sort_control control) {
    current_control = control;
    check_sort_case(&test, run_on_cpu);
    return current_control;
}

unsigned check_supported_algorithms(sort_case test) {
    test.should_find_range = false; /* Support depends on the key range. */
    /* `keys` is only compared with NULL. */
    const sortlab_sort_spec spec = {.count = test.count,
                                    .record_size = test.record_size,
                                    .key_type = test.key_type,
                                    .key_offset = test.key_offset,
                                    .keys = test.has_separate_keys ? &test : NULL,
                                    .range = &test.range,
                                    .unstable = test.unstable};
    sl_job job = {0};
    if (sl_init_request_from_spec(&job.request, &spec, test.operation, test.index_size, NULL) !=
        SORTLAB_OK)
        abort();
    unsigned algorithm_mask = 0;
    for (unsigned i = 0; test.count && sl_algorithms[i]; i++)
        if (sl_algorithms[i]->supports_job(&job)) {
            check_cpu_sort(test, (sl_sort_control){.algorithm = sl_algorithms[i]});
            algorithm_mask |= 1U << i;
        }
    return algorithm_mask;
}
