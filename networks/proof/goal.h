/* Checks the caller's goal by simulating the original network, independently of the provers.
 *
 * All inputs here are for ascending order, regardless of network->largest_first. */
#pragma once

#include "networks/proof/property.h"

typedef struct sl_goal {
    const sortlab_network *network;
    const sl_property *property;
    bool is_median;
    int64_t *values; /* Scratch: one element for each wire. */
} sl_goal;

/* Simulates the input 0 .. n-1, or its reverse. If the output violates the goal, writes a 0-1
 * counterexample to `input` and returns true. */
bool sl_goal_refute_with_monotone_input(const sl_goal *goal, bool reversed, uint8_t *input);

/* Converts `input`, which violates a cut, into an input whose simulation violates the goal. Returns
 * false only if a prover has a bug. */
bool sl_goal_confirm_counterexample(const sl_goal *goal, uint8_t *input);
