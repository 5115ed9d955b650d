/* The layers that a search chooses from, and their names. */
#pragma once

#include "enumerate/search/matching.h"

typedef struct sl_named_matching {
    sl_matching matching;
    char name[20];
} sl_named_matching;

typedef struct sl_candidate_layers {
    uint32_t wire_count, max_span;
    bool allows_any_matching; /* Matchings that are not in `layers` are also allowed. */
    bool is_complete;         /* `layers` contains every allowed layer. */
    sl_matching *layers;
    size_t count;
    sl_named_matching *names; /* All regular layers, including non-candidates. */
    size_t name_count;
    bool is_out_of_memory; /* An allocation failed, so `names` is incomplete. */
} sl_candidate_layers;

/* Rejects a set of layers that cannot sort. Free `candidates` even after a failure. */
sortlab_status sl_init_candidate_layers(sl_candidate_layers *candidates,
                                        const sortlab_search_options *options,
                                        sortlab_error *error);
void sl_free_candidate_layers(sl_candidate_layers *candidates);

/* Returns `schedule` in schedule notation, or NULL if out of memory. The caller frees it. */
char *sl_format_schedule(const sl_candidate_layers *candidates, const sl_schedule *schedule);
