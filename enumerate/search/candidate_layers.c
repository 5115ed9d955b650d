/* Builds the set of candidate layers, and formats schedules with the layers' names. */
#include "enumerate/search/candidate_layers.h"

#include "sortlab/schedule.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* 8 wires have 763 non-empty matchings; 10 wires have 9495, too many to try at each step. */
enum { MAX_WIRES_FOR_ALL_MATCHINGS = 8, MAX_MATCHINGS = 764 };
enum { MAX_NAMED_LAYERS = 8 * SORTLAB_MOST_SEARCH_WIRES };

/* Adds nothing if the layer is invalid for this wire count. */
__attribute__((format(printf, 2, 3))) static void add_named_layer(sl_candidate_layers *candidates,
                                                                  const char *format, ...) {
    assert(candidates->name_count < MAX_NAMED_LAYERS);
    sl_named_matching *entry = &candidates->names[candidates->name_count];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry->name, sizeof entry->name, format, arguments);
    va_end(arguments);
    sortlab_network network;
    const sortlab_schedule_options options = {.wires = candidates->wire_count};
    const sortlab_status status = sortlab_schedule_parse(&network, entry->name, options, NULL);
    candidates->is_out_of_memory |= status == SORTLAB_NO_MEMORY;
    if (status != SORTLAB_OK)
        return;
    entry->matching = sl_convert_layer_to_matching(network.layers[0], candidates->wire_count);
    candidates->name_count++;
    sortlab_network_free(&network);
}

/* If several names give the same layer, write_layer uses the first. */
static void add_regular_layer_names(sl_candidate_layers *candidates) {
    static const char *const fixed_names[] = {"K1", "K2", "K2*", "K1+", "K2+", "mirror"};
    static const char *const rules[] = {"line", "ring", "block"};
    for (size_t i = 0; i < SL_LENGTH(fixed_names); i++)
        add_named_layer(candidates, "%s", fixed_names[i]);
    for (uint32_t bit = 1; 1U << bit < candidates->wire_count; bit++)
        add_named_layer(candidates, "cube(%u)", bit);
    for (uint32_t block_size = 3; block_size < candidates->wire_count; block_size++)
        add_named_layer(candidates, "mirror(%u)", block_size);
    for (size_t rule = 0; rule < SL_LENGTH(rules); rule++)
        for (uint32_t distance = 2; distance < candidates->wire_count; distance++) {
            add_named_layer(candidates, "%s(%u,even)", rules[rule], distance);
            add_named_layer(candidates, "%s(%u,odd)", rules[rule], distance);
        }
}

static void add_candidate(sl_candidate_layers *candidates, sortlab_layer layer) {
    const sl_matching matching = sl_convert_layer_to_matching(layer, candidates->max_span),
                      empty_matching = sl_make_empty_matching();
    assert(sl_is_valid_matching(&matching, candidates->wire_count));
    for (size_t i = 0; i < candidates->count; i++)
        if (sl_are_matchings_equal(&matching, &candidates->layers[i]))
            return;
    if (!sl_are_matchings_equal(&matching, &empty_matching))
        candidates->layers[candidates->count++] = matching;
}

/* Adds `layer`, extended by every matching of the wires in `unmatched_mask`. */
static void add_all_matchings(sl_candidate_layers *candidates, sortlab_layer layer,
                              uint32_t unmatched_mask) {
    if (!unmatched_mask) {
        add_candidate(candidates, layer);
        return;
    }
    const uint32_t first_wire = (uint32_t)__builtin_ctz(unmatched_mask);
    unmatched_mask &= unmatched_mask - 1;
    for (uint32_t partner = first_wire + 1; partner < candidates->wire_count; partner++)
        if (unmatched_mask >> partner & 1) {
            layer.comparators[layer.size] = (sortlab_comparator){first_wire, partner};
            add_all_matchings(candidates, (sortlab_layer){layer.comparators, layer.size + 1},
                              unmatched_mask ^ 1U << partner);
        }
    add_all_matchings(candidates, layer, unmatched_mask);
}

static sortlab_status collect_candidates(sl_candidate_layers *candidates,
                                         const sortlab_network *custom_layers,
                                         sortlab_error *error) {
    candidates->layers =
        calloc(custom_layers ? custom_layers->depth + 1 : MAX_MATCHINGS + MAX_NAMED_LAYERS,
               sizeof *candidates->layers);
    if (!candidates->layers)
        return SL_OUT_OF_MEMORY(error);
    sortlab_comparator comparators[SORTLAB_MOST_SEARCH_WIRES / 2];
    for (size_t i = 0; custom_layers && i < custom_layers->depth; i++)
        add_candidate(candidates, custom_layers->layers[i]);
    for (size_t i = 0; !custom_layers && i < candidates->name_count; i++)
        add_candidate(candidates,
                      sl_convert_matching_to_layer(&candidates->names[i].matching, comparators));
    candidates->is_complete =
        !candidates->allows_any_matching || candidates->wire_count <= MAX_WIRES_FOR_ALL_MATCHINGS;
    if (candidates->allows_any_matching && candidates->is_complete)
        add_all_matchings(candidates, (sortlab_layer){comparators, 0},
                          (1U << candidates->wire_count) - 1);

    uint32_t adjacent_mask = 0;
    for (size_t i = 0; i < candidates->count; i++)
        adjacent_mask |= sl_get_adjacent_pair_mask(&candidates->layers[i]);
    const uint32_t missing_wire = (uint32_t)__builtin_ctz(~adjacent_mask);
    if (missing_wire + 1 < candidates->wire_count)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "these layers cannot sort: none of them has the comparator (%u,%u)",
                       missing_wire, missing_wire + 1);
    return SORTLAB_OK;
}

sortlab_status sl_init_candidate_layers(sl_candidate_layers *candidates,
                                        const sortlab_search_options *options,
                                        sortlab_error *error) {
    const sortlab_network *custom_layers = options->own_layers;
    *candidates = (sl_candidate_layers){
        .wire_count = options->wires,
        .max_span = options->longest ? options->longest : options->wires,
        .allows_any_matching = !custom_layers && options->layers == SORTLAB_ANY_LAYERS,
        .names = calloc(MAX_NAMED_LAYERS, sizeof *candidates->names)};
    if (!candidates->names)
        return SL_OUT_OF_MEMORY(error);
    if (custom_layers && custom_layers->wires != candidates->wire_count)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the custom layer set has %u wires; expected %u, as the search has",
                       custom_layers->wires, candidates->wire_count);
    if (custom_layers && custom_layers->unsorting_depth)
        return SL_FAIL(error, SORTLAB_INVALID, "layer %zu has a descending comparator",
                       custom_layers->unsorting_depth - 1);
    if (custom_layers && custom_layers->depth > SORTLAB_MOST_STEPS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "the custom layer set has %zu layers; expected at most %d",
                       custom_layers->depth, SORTLAB_MOST_STEPS);
    add_regular_layer_names(candidates);
    if (candidates->is_out_of_memory)
        return SL_OUT_OF_MEMORY(error);
    if (custom_layers || options->layers != SORTLAB_PAPER_LAYERS)
        return collect_candidates(candidates, custom_layers, error);
    if (candidates->wire_count < 4 || candidates->wire_count % 2)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "wires is %u, but the layer set 'paper' needs an even number of wires, at "
                       "least 4; try the layer set 'regular'",
                       candidates->wire_count);
    sortlab_network paper_layers;
    SL_TRY(sortlab_schedule_parse(&paper_layers, "K1,K2*,K1+,K2+",
                                  (sortlab_schedule_options){.wires = candidates->wire_count},
                                  error));
    const sortlab_status status = collect_candidates(candidates, &paper_layers, error);
    sortlab_network_free(&paper_layers);
    return status;
}

void sl_free_candidate_layers(sl_candidate_layers *candidates) {
    free(candidates->layers);
    free(candidates->names);
}

static void write_layer(FILE *output, const sl_candidate_layers *candidates,
                        const sl_matching *matching) {
    for (size_t i = 0; i < candidates->name_count; i++)
        if (sl_are_matchings_equal(matching, &candidates->names[i].matching)) {
            fputs(candidates->names[i].name, output);
            return;
        }
    sortlab_comparator comparators[SORTLAB_MOST_SEARCH_WIRES / 2];
    const sortlab_layer layer = sl_convert_matching_to_layer(matching, comparators);
    fputc('[', output);
    for (size_t i = 0; i < layer.size; i++)
        fprintf(output, "%s(%u,%u)", i ? "," : "", comparators[i].min, comparators[i].max);
    fputc(']', output);
}

char *sl_format_schedule(const sl_candidate_layers *candidates, const sl_schedule *schedule) {
    char *text = NULL;
    size_t size = 0;
    FILE *output = open_memstream(&text, &size);
    if (!output)
        return NULL;
    for (uint32_t i = 0; i < schedule->depth; i++) {
        fputs(i ? ", " : "", output);
        fputs(i + schedule->period == schedule->depth ? "repeat(" : "", output);
        write_layer(output, candidates, &schedule->layers[i]);
    }
    fputs(schedule->period ? ")" : "", output);
    const bool is_written = !ferror(output);
    if (fclose(output) == 0 && is_written)
        return text;
    free(text);
    return NULL;
}
