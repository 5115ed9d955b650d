/* Arrays of GMP integers, and the exact arithmetic that the engines share. */
#pragma once

#include "support/error.h"

#include <gmp.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sl_bigint_array {
    mpz_t *values;
    size_t count;
} sl_bigint_array;

/* Allocates `count` integers, all zero. On failure *array is {0}. */
sortlab_status sl_bigint_array_init(sl_bigint_array *array, size_t count, sortlab_error *error);

/* Resets *array to {0}. Accepts an array that is {0}. */
void sl_bigint_array_free(sl_bigint_array *array);

/* An upper bound on the memory of a `bit_count`-bit integer, including its mpz_t. */
double sl_estimate_bigint_bytes(double bit_count);

/* Sets `result` to p(x), where p is the polynomial of minimal degree with p(i) = samples.values[i].
 * Overwrites `samples`. */
void sl_extrapolate_polynomial(mpz_t result, sl_bigint_array samples, uint64_t x);

/* Chinese remainder theorem: sets `result` to the integer below the product of `primes` that is
 * congruent to residues[i * stride] modulo primes[i] for every i. */
void sl_combine_residues(mpz_t result, const uint64_t *residues, size_t stride,
                         const uint32_t *primes, size_t prime_count);

/* The input count is alphabet_size^wire_count, or wire_count! if alphabet_size is 0. */
void sl_count_inputs(mpz_t result, uint32_t wire_count, uint64_t alphabet_size);
double sl_compute_log2_input_count(uint32_t wire_count, uint64_t alphabet_size);
