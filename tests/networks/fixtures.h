/* Helpers that build, write and compare networks in tests. */
#pragma once

#include "sortlab/schedule.h"
#include "support/arithmetic.h"
#include "support/random.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

extern sortlab_error error;

#define ASSERT_OK(call) cr_assert_eq(call, SORTLAB_OK, "%s", error.message)

sortlab_network parse_network(const char *text, uint32_t wire_count);

/* Returns the network written in `format`. The caller frees the string. */
char *write_network_to_string(const sortlab_network *network, const char *format);

bool has_same_layers(const sortlab_network *a, const sortlab_network *b);

/* Appends random layers. A comparator is descending with probability 1 / descending_one_in, or
 * never if that is 0. */
void add_random_layers(sortlab_network *network, sortlab_part part, size_t layer_count,
                       unsigned descending_one_in, uint64_t *seed);
