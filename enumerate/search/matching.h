/* The search's fixed-size representations of a layer and of a schedule. */
#pragma once

#include "sortlab/search.h"

#include <assert.h>
#include <string.h>

/* A layer as an involution on the wires: partner[w] == w if wire w is unmatched. */
typedef struct sl_matching {
    uint8_t partner[SORTLAB_MOST_SEARCH_WIRES];
} sl_matching;

sl_matching sl_make_empty_matching(void);

static inline bool sl_is_valid_matching(const sl_matching *matching, uint32_t wire_count) {
    for (uint32_t wire = 0; wire < SORTLAB_MOST_SEARCH_WIRES; wire++) {
        const uint32_t partner = matching->partner[wire];
        if (partner != wire && (partner >= wire_count || matching->partner[partner] != wire))
            return false;
    }
    return true;
}

static inline bool sl_are_matchings_equal(const sl_matching *a, const sl_matching *b) {
    return memcmp(a, b, sizeof *a) == 0;
}

/* The result points into `comparators`, whose capacity must be SORTLAB_MOST_SEARCH_WIRES / 2. */
sortlab_layer sl_convert_matching_to_layer(const sl_matching *matching,
                                           sortlab_comparator *comparators);

/* Each layer that exchanges something permanently orders at least one more pair of wires, so the
 * number of pairs bounds the depth. */
enum { SL_MAX_SEARCH_DEPTH = SORTLAB_MOST_SEARCH_WIRES * SORTLAB_MOST_SEARCH_WIRES / 2 };

typedef struct sl_schedule {
    uint32_t depth;
    uint32_t period; /* The number of trailing layers that repeat; 0 if none do. */
    sl_matching layers[SL_MAX_SEARCH_DEPTH];
} sl_schedule;

static inline void sl_copy_schedule(sl_schedule *destination, const sl_schedule *source) {
    assert(destination != source);
    assert(source->period <= source->depth && source->depth <= SL_MAX_SEARCH_DEPTH);
    memcpy(destination, source,
           offsetof(sl_schedule, layers) + source->depth * sizeof(sl_matching));
}

/* Omits the comparators with max - min > max_span. No comparator may be descending. */
sl_matching sl_convert_layer_to_matching(sortlab_layer layer, uint32_t max_span);

/* Bit w of the result is set if the matching has the comparator (w, w + 1). */
uint32_t sl_get_adjacent_pair_mask(const sl_matching *matching);
