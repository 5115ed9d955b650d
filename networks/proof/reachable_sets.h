/* Proof by enumeration of reachable states. Wires that no comparator has connected are independent,
 * so each connected group of wires has a separate set of 0-1 states. Groups are joined as late as
 * possible, greedily by smallest product, until two remain. Their product is checked without being
 * stored. */
#pragma once

#include "networks/proof/product.h"

typedef struct sl_reachable_sets {
    const sl_property *property;
    sl_wire_group *groups; /* All groups, including those already joined. */
    size_t group_count;
    sl_wire_group **group_by_wire;
    /* For each wire, the index of its next comparator in property->partners. */
    uint32_t *partner_cursors;
    uint32_t *wire_queue;
    sortlab_comparator *ready_comparators;
    sl_group_product final_product;
    /* The single-thread time to check final_product; infinite if the joins were abandoned. */
    double estimated_check_seconds;
} sl_reachable_sets;

/* Joins groups until two remain, or until the estimated cost exceeds `budget_seconds`. If
 * estimated_check_seconds is then finite, sl_product_check_property on final_product decides the
 * property. Free `sets` after a failure too. */
sortlab_status sl_reachable_sets_build(sl_reachable_sets *sets, const sl_property *property,
                                       double budget_seconds, sortlab_error *error);

void sl_reachable_sets_free(sl_reachable_sets *sets);
