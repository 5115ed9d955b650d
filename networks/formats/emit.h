/* Code generation shared by the C and CUDA writers and the GPU row sort. */
#pragma once

#include "sortlab/network.h"
#include "support/value_types.h"

#include <stdio.h>

/* Emits the macros TO_KEY(bits) and FROM_KEY(key). `key_type` and `bits_type` name the signed and
 * the unsigned integer type of the value's size. */
void sl_emit_key_macros(sl_key_map map, const char *key_type, const char *bits_type, FILE *stream);

/* Emits "EXCHANGE(min, max);" for each comparator. The caller emits the macro's definition. */
void sl_emit_layer(sortlab_layer layer, FILE *stream);
