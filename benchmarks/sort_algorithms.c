/* Times the CPU sort's selected algorithm against every other one that supports the input, on the
 * cases that justify the thresholds of counting/tuning.h. An argument selects the cases whose name
 * contains it. */
#include "benchmarks/harness.h"
#include "counting/api.h"
#include "counting/copy.h"
#include "counting/dispatch.h"
#include "sortlab/counting.h"
#include "support/random.h"

#include <stdlib.h>

typedef enum key_distribution { UNIFORM, ZIPF, DRIFT } key_distribution;

typedef struct sort_case {
    const char *name;
    sortlab_operation operation;
    uint64_t count;
    size_t record_size;
    uint32_t key_count;
    key_distribution distribution;
} sort_case;

static const sort_case cases[] = {
    {"partition, 1e3", SORTLAB_SORT_IN_PLACE, 1000, 56, 5, UNIFORM},
    {"partition, 1e4", SORTLAB_SORT_IN_PLACE, 10000, 56, 5, UNIFORM},
    {"sampling", SORTLAB_SORT, 20000000, 56, 5, UNIFORM},
    {"sampling, in place", SORTLAB_SORT_IN_PLACE, 20000000, 56, 5, UNIFORM},
    {"sampling, in place, 104 bytes", SORTLAB_SORT_IN_PLACE, 10000000, 104, 5, UNIFORM},
    {"sampling, in place, 5% moved", SORTLAB_SORT_IN_PLACE, 20000000, 56, 5, DRIFT},
    {"skewed", SORTLAB_SORT, 20000000, 56, 1 << 16, ZIPF},
    {"nearly sorted", SORTLAB_SORT, 20000000, 56, 1 << 18, DRIFT},
    {"redistribution, 1e5", SORTLAB_SORT_IN_PLACE, 100000, 56, 200, UNIFORM},
    {"redistribution, 1e6", SORTLAB_SORT_IN_PLACE, 1000000, 56, 1 << 16, UNIFORM},
};

static uint32_t generate_key(const sort_case *test, uint64_t index) {
    const uint64_t bits = sl_generate_random(0, index), selector = sl_mix_bits(bits);
    if (test->distribution == DRIFT) /* 5% have moved to the next cell. */
        return (uint32_t)(index * test->key_count / test->count + (selector % 20 == 0)) %
               test->key_count;
    if (test->distribution == ZIPF) /* Key k has a probability of about 1 / (k + 1). */
        return (uint32_t)pow(test->key_count, (double)(bits >> 11) * 0x1p-53) - 1;
    return (uint32_t)sl_scale_to_bound(bits, test->key_count);
}

/* A record starts with its key and its input index. Exits unless `out` is a sorted permutation. */
static void verify_output(const sort_case *test, const char *in, const char *out) {
    uint32_t fields[2], previous_key = 0;
    uint64_t hash_difference = 0;
    for (uint64_t i = 0; i < test->count; i++, out += test->record_size) {
        memcpy(fields, out, sizeof fields);
        if (fields[0] < previous_key || fields[1] >= test->count ||
            memcmp(out, in + fields[1] * test->record_size, test->record_size) != 0)
            errx(1, "%s: output record %zu is wrong", test->name, (size_t)i);
        previous_key = fields[0];
        hash_difference += sl_mix_bits(fields[1]) - sl_mix_bits(i);
    }
    if (hash_difference)
        errx(1, "%s: the output is not a permutation of the input", test->name);
}

/* Returns the minimum time of several runs, or 0 if control->algorithm does not support the case.
 */
static double measure_sort(const sort_case *test, const sortlab_sort_spec *spec, const char *in,
                           char *out, sl_sort_control *control) {
    const bool is_in_place = test->operation == SORTLAB_SORT_IN_PLACE;
    const sl_sort_control initial_control = *control;
    double min_seconds = INFINITY;
    for (unsigned run = 0; run < (test->count > 1000000 ? 7 : 101); run++) {
        if (is_in_place)
            sl_copy_in_parallel(out, in, test->count * test->record_size, sl_create_thread_team(0));
        *control = initial_control;
        const double start = sl_get_monotonic_seconds();
        const sortlab_status status =
            sl_run_sort(spec, test->operation, is_in_place ? out : in, out, 0, control, &error);
        min_seconds = fmin(min_seconds, sl_get_monotonic_seconds() - start);
        if (status == SORTLAB_INVALID && initial_control.algorithm)
            return 0;
        exit_on_error(status);
    }
    verify_output(test, in, out);
    return min_seconds;
}

static void run_case(const sort_case *test) {
    sortlab_sort_spec spec = {.count = test->count,
                              .record_size = test->record_size,
                              .key_type = SORTLAB_KEY_U32,
                              .range = &(sortlab_key_range){0, test->key_count - 1},
                              .unstable = true};
    exit_on_error(sortlab_scratch_size(&spec, test->operation, &spec.scratch_size, &error));
    spec.scratch = allocate_zeroed(spec.scratch_size, 1);
    char *in = allocate_zeroed(test->count, test->record_size);
    char *out = allocate_zeroed(test->count, test->record_size);
    for (uint64_t i = 0; i < test->count; i++)
        memcpy(in + i * test->record_size, (uint32_t[]){generate_key(test, i), (uint32_t)i}, 8);

    sl_sort_control selected = {0};
    const double selected_seconds = measure_sort(test, &spec, in, out, &selected);
    printf("%s: %s, %.4g ms; time relative to that:", test->name, selected.algorithm->name,
           1e3 * selected_seconds);
    for (const sl_algorithm *const *algorithm = sl_algorithms; *algorithm; algorithm++) {
        if (*algorithm == selected.algorithm)
            continue;
        const double seconds =
            measure_sort(test, &spec, in, out, &(sl_sort_control){.algorithm = *algorithm});
        if (seconds > 0)
            printf(" %s %.2f", (*algorithm)->name, seconds / selected_seconds);
    }
    if (selected.has_redistributed)
        printf(
            " without-redistribution %.2f",
            measure_sort(test, &spec, in, out, &(sl_sort_control){.disable_redistribution = true}) /
                selected_seconds);
    putchar('\n');
    free(spec.scratch);
    free(in);
    free(out);
}

int main(int argc, char **argv) {
    for (size_t i = 0; i < SL_LENGTH(cases); i++)
        if (argc < 2 || strstr(cases[i].name, argv[1]))
            run_case(&cases[i]);
    return 0;
}
