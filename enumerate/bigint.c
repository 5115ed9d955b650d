/* Arrays of GMP integers, polynomial extrapolation, and the Chinese remainder theorem. */
#include "enumerate/bigint.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

sortlab_status sl_bigint_array_init(sl_bigint_array *array, size_t count, sortlab_error *error) {
    *array = (sl_bigint_array){.values = calloc(count + 1, sizeof(mpz_t))};
    if (!array->values)
        return SL_OUT_OF_MEMORY(error);
    array->count = count;
    for (size_t i = 0; i < count; i++)
        mpz_init(array->values[i]);
    return SORTLAB_OK;
}

void sl_bigint_array_free(sl_bigint_array *array) {
    for (size_t i = 0; i < array->count; i++)
        mpz_clear(array->values[i]);
    free(array->values);
    *array = (sl_bigint_array){0};
}

/* Newton's forward difference formula. */
void sl_extrapolate_polynomial(mpz_t result, sl_bigint_array samples, uint64_t x) {
    assert(samples.count > 0);
    mpz_t binomial;
    mpz_init(binomial);
    mpz_set_ui(result, 0);
    for (size_t order = 0; order < samples.count; order++) {
        mpz_bin_uiui(binomial, x, order);
        mpz_addmul(result, binomial, samples.values[0]);
        for (size_t i = 0; i + order + 1 < samples.count; i++)
            mpz_sub(samples.values[i], samples.values[i + 1], samples.values[i]);
    }
    mpz_clear(binomial);
}

/* Garner's algorithm. */
void sl_combine_residues(mpz_t result, const uint64_t *residues, size_t stride,
                         const uint32_t *primes, size_t prime_count) {
    assert(prime_count > 0);
    mpz_t product, inverse;
    mpz_init_set_ui(product, 1);
    mpz_init(inverse);
    mpz_set_ui(result, 0);
    for (size_t i = 0; i < prime_count; i++) {
        const uint64_t residue_difference =
            residues[i * stride] + primes[i] - mpz_fdiv_ui(result, primes[i]);
        mpz_set_ui(inverse, primes[i]);
        mpz_invert(inverse, product, inverse);
        mpz_addmul_ui(result, product, residue_difference * mpz_get_ui(inverse) % primes[i]);
        mpz_mul_ui(product, product, primes[i]);
    }
    mpz_clears(product, inverse, NULL);
}

void sl_count_inputs(mpz_t result, uint32_t wire_count, uint64_t alphabet_size) {
    if (alphabet_size)
        mpz_ui_pow_ui(result, alphabet_size, wire_count);
    else
        mpz_fac_ui(result, wire_count);
}

double sl_estimate_bigint_bytes(double bit_count) {
    enum { EXTRA_LIMB_COUNT = 2, MALLOC_OVERHEAD = 16 };
    return (double)(sizeof(mpz_t) + EXTRA_LIMB_COUNT * sizeof(mp_limb_t) + MALLOC_OVERHEAD) +
           bit_count / 8;
}

double sl_compute_log2_input_count(uint32_t wire_count, uint64_t alphabet_size) {
    int sign = 0;
    return alphabet_size ? wire_count * log2((double)alphabet_size)
                         : lgamma_r(wire_count + 1.0, &sign) / M_LN2;
}
