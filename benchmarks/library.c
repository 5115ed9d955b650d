/* Times the public calls that no command times separately. The baseline of each is a scalar loop
 * that does the minimum work for that call. Prints one line of JSON for each call. */
#include "benchmarks/harness.h"
#include "sortlab/counting.h"
#include "sortlab/read.h"
#include "sortlab/rows.h"
#include "sortlab/schedule.h"
#include "sortlab/write.h"
#include "support/arithmetic.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum { DISTINCT_KEY_COUNT = 37, ELEMENT_SIZE = 24 };

/* The inputs, and the outputs of the calls and of their baselines. */
struct benchmark_context {
    uint64_t record_count;
    int16_t *keys;
    uint32_t *indices, *baseline_indices;
    char *column, *gathered, *baseline_gathered;
    sortlab_key_range range, baseline_range;

    sortlab_network network, output_network;
    sortlab_comparator *comparators, *baseline_comparators;
    size_t *wire_depths, depth, baseline_depth;
    int64_t *values, *baseline_values;
    char *json_text, *pairs_text;
    size_t json_length, pairs_length;
    sortlab_rows_plan *plan;
};

static sortlab_sort_spec make_sort_spec(const benchmark_context *context) {
    static const sortlab_key_range range = {0, DISTINCT_KEY_COUNT - 1};
    return (sortlab_sort_spec){.count = context->record_count,
                               .key_type = SORTLAB_KEY_I16,
                               .keys = context->keys,
                               .range = &range};
}

static void run_permutation(benchmark_context *context) {
    const sortlab_sort_spec spec = make_sort_spec(context);
    exit_on_error(
        sortlab_permutation(&spec, NULL, context->indices, sizeof *context->indices, &error));
}

static void run_baseline_permutation(benchmark_context *context) {
    uint32_t offsets[DISTINCT_KEY_COUNT + 1] = {0};
    for (uint64_t i = 0; i < context->record_count; i++)
        offsets[context->keys[i] + 1]++;
    for (int key = 1; key < DISTINCT_KEY_COUNT; key++)
        offsets[key] += offsets[key - 1];
    for (uint32_t i = 0; i < context->record_count; i++)
        context->baseline_indices[offsets[context->keys[i]]++] = i;
}

static bool is_permutation_correct(benchmark_context *context) {
    return memcmp(context->indices, context->baseline_indices,
                  context->record_count * sizeof *context->indices) == 0;
}

static void run_gather(benchmark_context *context) {
    const sortlab_gather_spec spec = {context->record_count, ELEMENT_SIZE, context->indices,
                                      sizeof *context->indices};
    exit_on_error(sortlab_gather(&spec, context->column, context->gathered, &error));
}

static void run_baseline_gather(benchmark_context *context) {
    for (uint64_t i = 0; i < context->record_count; i++)
        memcpy(context->baseline_gathered + i * ELEMENT_SIZE,
               context->column + (size_t)context->indices[i] * ELEMENT_SIZE, ELEMENT_SIZE);
}

static bool is_gather_correct(benchmark_context *context) {
    return memcmp(context->gathered, context->baseline_gathered,
                  context->record_count * ELEMENT_SIZE) == 0;
}

static void run_find_range(benchmark_context *context) {
    const sortlab_sort_spec spec = make_sort_spec(context);
    exit_on_error(sortlab_find_range(&spec, NULL, &context->range, &error));
}

static void run_baseline_find_range(benchmark_context *context) {
    int16_t min_key = INT16_MAX, max_key = INT16_MIN;
    for (uint64_t i = 0; i < context->record_count; i++) {
        min_key = (int16_t)(context->keys[i] < min_key ? context->keys[i] : min_key);
        max_key = (int16_t)(context->keys[i] > max_key ? context->keys[i] : max_key);
    }
    context->baseline_range = (sortlab_key_range){min_key, max_key};
}

static bool is_range_correct(benchmark_context *context) {
    return context->range.min == context->baseline_range.min &&
           context->range.max == context->baseline_range.max;
}

static void run_schedule_parse(benchmark_context *context) {
    sortlab_network_free(&context->output_network);
    exit_on_error(sortlab_schedule_parse(
        &context->output_network, "pairwise",
        (sortlab_schedule_options){.wires = context->network.wires}, &error));
}

static void run_network_copy(benchmark_context *context) {
    sortlab_network_free(&context->output_network);
    exit_on_error(sortlab_network_copy(&context->output_network, &context->network, &error));
}

static void run_add_comparators(benchmark_context *context) {
    sortlab_network_free(&context->output_network);
    context->output_network.wires = context->network.wires;
    exit_on_error(sortlab_network_add_comparators(&context->output_network, context->comparators,
                                                  context->network.size, &error));
}

static void run_min_depth(benchmark_context *context) {
    context->depth = sortlab_network_least_depth(&context->network);
}

/* Reads both wires of each comparator once, the minimum work to validate a layer. */
static void run_baseline_min_depth(benchmark_context *context) {
    memset(context->wire_depths, 0, context->network.wires * sizeof *context->wire_depths);
    context->baseline_depth = 0;
    for (size_t i = 0; i < context->network.size; i++) {
        const sortlab_comparator comparator = context->baseline_comparators[i] =
            context->comparators[i];
        const size_t comparator_depth =
            sl_max(context->wire_depths[comparator.min], context->wire_depths[comparator.max]) + 1;
        context->wire_depths[comparator.min] = context->wire_depths[comparator.max] =
            comparator_depth;
        context->baseline_depth = sl_max(context->baseline_depth, comparator_depth);
    }
}

static bool is_depth_correct(benchmark_context *context) {
    return context->depth == context->baseline_depth;
}

static void generate_random_values(int64_t *values, uint32_t value_count) {
    for (uint32_t i = 0; i < value_count; i++)
        values[i] = (int64_t)(sl_generate_random(1, i) >> 1);
}

static bool is_output_network_correct(benchmark_context *context) {
    generate_random_values(context->values, context->network.wires);
    return context->output_network.size == context->network.size &&
           sortlab_network_steps(&context->output_network, context->values, NULL) != SORTLAB_NEVER;
}

static void run_network_steps(benchmark_context *context) {
    generate_random_values(context->values, context->network.wires);
    sortlab_network_steps(&context->network, context->values, NULL);
}

static void run_baseline_steps(benchmark_context *context) {
    generate_random_values(context->baseline_values, context->network.wires);
    for (size_t i = 0; i < context->network.size; i++) {
        int64_t *low = &context->baseline_values[context->comparators[i].min],
                *high = &context->baseline_values[context->comparators[i].max];
        const int64_t x = *low, y = *high;
        *low = x < y ? x : y;
        *high = x < y ? y : x;
    }
}

static bool is_steps_output_correct(benchmark_context *context) {
    return memcmp(context->values, context->baseline_values,
                  context->network.wires * sizeof *context->values) == 0;
}

static void run_plan_create(benchmark_context *context) {
    sortlab_rows_plan_free(context->plan);
    exit_on_error(sortlab_rows_plan_create(&context->plan, &context->network,
                                           (sortlab_rows_spec){SORTLAB_INT64}, &error));
}

static bool is_plan_correct(benchmark_context *context) {
    generate_random_values(context->values, context->network.wires);
    exit_on_error(sortlab_rows_run(context->plan,
                                   &(sortlab_rows){1, context->values, context->values}, &error));
    run_baseline_steps(context);
    return is_steps_output_correct(context);
}

static void write_json(benchmark_context *context) {
    free(context->json_text);
    FILE *stream = open_memstream(&context->json_text, &context->json_length);
    exit_on_error(sortlab_network_write(&context->network, "json", &(sortlab_write_options){0},
                                        stream, &error));
    fclose(stream);
}

static void run_baseline_write(benchmark_context *context) {
    free(context->pairs_text);
    FILE *stream = open_memstream(&context->pairs_text, &context->pairs_length);
    for (size_t i = 0; i < context->network.size; i++)
        fprintf(stream, "%u %u\n", context->comparators[i].min, context->comparators[i].max);
    fclose(stream);
}

static void read_network_text(benchmark_context *context, const char *text, size_t length) {
    sortlab_network_free(&context->output_network);
    exit_on_error(
        sortlab_network_read_text(&context->output_network, text, length, "text", NULL, &error));
}

static void read_json(benchmark_context *context) {
    read_network_text(context, context->json_text, context->json_length);
}

static void read_pairs(benchmark_context *context) {
    read_network_text(context, context->pairs_text, context->pairs_length);
}

static bool is_round_trip_correct(benchmark_context *context) {
    read_json(context);
    return is_output_network_correct(context);
}

static void run_baseline_read(benchmark_context *context) {
    char *cursor = context->pairs_text;
    for (size_t i = 0; i < context->network.size; i++) {
        context->baseline_comparators[i].min = (uint32_t)strtoul(cursor, &cursor, 10);
        context->baseline_comparators[i].max = (uint32_t)strtoul(cursor, &cursor, 10);
    }
}

/* The order matters: a case may read the output of an earlier one. */
static const benchmark_case cases[] = {
    {"sortlab_permutation", "counting loop", run_permutation, run_baseline_permutation,
     is_permutation_correct},
    {"sortlab_gather", "loop", run_gather, run_baseline_gather, is_gather_correct},
    {"sortlab_find_range", "loop", run_find_range, run_baseline_find_range, is_range_correct},
    {"sortlab_schedule_parse", "one pass", run_schedule_parse, run_baseline_min_depth,
     is_output_network_correct},
    {"sortlab_network_copy", "one pass", run_network_copy, run_baseline_min_depth,
     is_output_network_correct},
    {"sortlab_network_add_comparators", "one pass", run_add_comparators, run_baseline_min_depth,
     is_output_network_correct},
    {"sortlab_network_least_depth", "one pass", run_min_depth, run_baseline_min_depth,
     is_depth_correct},
    {"sortlab_network_steps", "loop", run_network_steps, run_baseline_steps,
     is_steps_output_correct},
    {"sortlab_rows_plan_create", "one pass", run_plan_create, run_baseline_min_depth,
     is_plan_correct},
    {"sortlab_network_write", "fprintf", write_json, run_baseline_write, is_round_trip_correct},
    {"sortlab_network_read_text, JSON", "strtoul", read_json, run_baseline_read,
     is_output_network_correct},
    {"sortlab_network_read_text, pairs", "strtoul", read_pairs, run_baseline_read,
     is_output_network_correct},
};

static void init_context(benchmark_context *context, uint64_t record_count, uint32_t wire_count) {
    *context = (benchmark_context){
        .record_count = record_count,
        .keys = allocate_zeroed(record_count, sizeof *context->keys),
        .indices = allocate_zeroed(record_count, sizeof *context->indices),
        .baseline_indices = allocate_zeroed(record_count, sizeof *context->indices),
        .column = allocate_zeroed(record_count, ELEMENT_SIZE),
        .gathered = allocate_zeroed(record_count, ELEMENT_SIZE),
        .baseline_gathered = allocate_zeroed(record_count, ELEMENT_SIZE),
        .wire_depths = allocate_zeroed(wire_count, sizeof *context->wire_depths),
        .values = allocate_zeroed(wire_count, sizeof *context->values),
        .baseline_values = allocate_zeroed(wire_count, sizeof *context->values)};
    for (uint64_t i = 0; i < record_count; i++) {
        context->keys[i] = (int16_t)sl_scale_to_bound(sl_generate_random(0, i), DISTINCT_KEY_COUNT);
        memcpy(context->column + i * ELEMENT_SIZE, &i, sizeof i);
    }
    exit_on_error(sortlab_schedule_parse(&context->network, "pairwise",
                                         (sortlab_schedule_options){.wires = wire_count}, &error));
    context->comparators = allocate_zeroed(context->network.size, sizeof *context->comparators);
    context->baseline_comparators =
        allocate_zeroed(context->network.size, sizeof *context->comparators);
    for (size_t i = 0, offset = 0; i < context->network.depth;
         offset += context->network.layers[i++].size)
        memcpy(context->comparators + offset, context->network.layers[i].comparators,
               context->network.layers[i].size * sizeof *context->comparators);
}

static void free_context(benchmark_context *context) {
    void *const buffers[] = {context->keys,
                             context->indices,
                             context->baseline_indices,
                             context->column,
                             context->gathered,
                             context->baseline_gathered,
                             context->comparators,
                             context->baseline_comparators,
                             context->wire_depths,
                             context->values,
                             context->json_text,
                             context->pairs_text,
                             context->baseline_values};
    for (size_t i = 0; i < SL_LENGTH(buffers); i++)
        free(buffers[i]);
    sortlab_network_free(&context->network);
    sortlab_network_free(&context->output_network);
    sortlab_rows_plan_free(context->plan);
}

int main(int argc, char **argv) {
    if (argc != 3)
        errx(2, "expected 2 arguments: RECORD_COUNT WIRE_COUNT");
    benchmark_context context;
    init_context(&context, strtoull(argv[1], NULL, 10), (uint32_t)strtoul(argv[2], NULL, 10));
    run_benchmark_cases(cases, SL_LENGTH(cases), &context);
    free_context(&context);
    return 0;
}
