/* sortlab tables, and its lower bound on 4 wires against an independent brute-force search. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

Test(tables, published_values_match_for_table_1_but_no_hybrid_variant) {
    size_t index = 0;
    json_t *cell = NULL;
    int table_1_match_count = 0, hybrid_count = 0, hybrid_match_count = 0;
    const json_t *cells = run_shell_json("sortlab tables --format json");
    json_array_foreach(cells, index, cell) {
        const json_t *published = json_object_get(cell, "published");
        const bool is_match = json_equal(published, json_object_get(cell, "rounded"));
        if (json_integer_value(json_object_get(cell, "table")) == 1) {
            table_1_match_count += is_match;
        } else if (*json_string_value(json_object_get(cell, "network")) == 'h') {
            hybrid_count += json_is_string(published);
            hybrid_match_count += is_match;
        }
    }
    cr_assert_eq(table_1_match_count, 16);
    cr_assert_eq(hybrid_count, 4 * 8);
    cr_assert_eq(hybrid_match_count, 0);
}

Test(tables, unpublished_cells_are_computed) {
    const char *text = run_shell_checked("sortlab tables");
    cr_assert(strstr(text, "9.19  10.37  10.92") && strstr(text, "9.77  11.04  11.62"));
    cr_assert(strstr(text, "1.66  425/256"));
    cr_assert(strstr(text, "16 of the 16 published values agree"));
    cr_assert(strstr(run_shell_checked("sortlab tables --format csv"),
                     "1,linear,4,2,1.63,1.63,1.625000000000,13/8\n"));
}

enum { WIRE_COUNT = 4, MAX_ARRAY_COUNT = 256 };

/* Every nonempty layer on 4 wires, as two comparators; a single comparator is listed twice. */
static const int layers[][4] = {{0, 1, 2, 3}, {0, 2, 1, 3}, {0, 3, 1, 2},
                                {0, 1, 0, 1}, {0, 2, 0, 2}, {0, 3, 0, 3},
                                {1, 2, 1, 2}, {1, 3, 1, 3}, {2, 3, 2, 3}};

typedef struct array_set {
    int values[MAX_ARRAY_COUNT][WIRE_COUNT], count;
} array_set;

/* Branch and bound over all layer sequences. Returns the minimum total step count of the arrays,
 * or `bound` if that is smaller. */
static int find_min_total_steps(const array_set *unsorted, int bound) {
    if (unsorted->count == 0)
        return 0;
    for (size_t layer = 0; layer < 9 && unsorted->count < bound; layer++) {
        array_set remaining = {.count = 0};
        bool has_changed = false;
        for (int i = 0; i < unsorted->count; i++) {
            int *x = memcpy(remaining.values[remaining.count], unsorted->values[i],
                            sizeof(int[WIRE_COUNT]));
            for (const int *pair = layers[layer]; pair < layers[layer] + 4; pair += 2) {
                const int low = x[pair[0]], high = x[pair[1]];
                has_changed |= low > high;
                x[pair[0]] = low < high ? low : high;
                x[pair[1]] = low < high ? high : low;
            }
            remaining.count += x[0] > x[1] || x[1] > x[2] || x[2] > x[3];
        }
        if (has_changed)
            bound = unsorted->count + find_min_total_steps(&remaining, bound - unsorted->count);
    }
    return bound;
}

static array_set list_unsorted_arrays(int alphabet_size, int input_count) {
    array_set unsorted = {.count = 0};
    for (int index = 0; index < input_count; index++) {
        int *x = unsorted.values[unsorted.count];
        for (int wire = 0, digits = index; wire < WIRE_COUNT; wire++, digits /= alphabet_size)
            x[wire] = digits % alphabet_size;
        unsorted.count += x[0] > x[1] || x[1] > x[2] || x[2] > x[3];
    }
    return unsorted;
}

Test(tables, no_4_wire_schedule_reaches_published_hybrid_mean) {
    static const double published_means[] = {1.17, 1.44, 1.52};
    const char *report = run_shell_checked("sortlab tables | tr -s ' '");
    for (int alphabet_size = 2; alphabet_size <= 4; alphabet_size++) {
        const int input_count = alphabet_size * alphabet_size * alphabet_size * alphabet_size;
        const array_set unsorted = list_unsorted_arrays(alphabet_size, input_count);
        const int total_steps = find_min_total_steps(&unsorted, 3 * input_count);
        const double min_mean = (double)total_steps / input_count,
                     published_mean = published_means[alphabet_size - 2];
        cr_expect_gt(min_mean, published_mean + 0.005);

        /* All three fractions are in lowest terms, as the commands print them. */
        char expected_mean[32], expected_row[80];
        snprintf(expected_mean, sizeof expected_mean, "%d/%d", total_steps, input_count);
        const json_t *result = run_shell_json(
            "sortlab search -n 4 -w %d --layers any --work 1e9 --format json", alphabet_size);
        cr_expect(json_is_true(json_object_get(result, "optimal")));
        cr_expect_str_eq(json_string_value(json_object_get(result, "mean_steps")), expected_mean);

        snprintf(expected_row, sizeof expected_row, "\n4 %d %.2f %.2f %s\n", alphabet_size,
                 published_mean, min_mean, expected_mean);
        cr_expect(strstr(report, expected_row), "no row%sin %s", expected_row, report);
    }
}
