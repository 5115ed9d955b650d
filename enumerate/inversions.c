/* Computes the histogram of inversions over all inputs of n wires, as the coefficients of a
 * generating polynomial G(n) in q.
 *
 * For permutations, G(n) is the q-factorial: G(n) = G(n-1) (1 + q + ... + q^(n-1)).
 *
 * For an alphabet of size w, G(n) is the sum of the q-multinomial coefficients (MacMahon), and G(n)
 * / ((1-q) ... (1-q^n)) is the coefficient of z^n in F(z), the product of (1 - z q^k)^-w over all k
 * >= 0. Since (1-z)^w F(z) = F(qz), G(n) is the sum, for i from 1 to w, of
 *
 *     -(-1)^i C(w,i) G(n-i) (1 - q^(n-1)) ... (1 - q^(n-i+1)). */
#include "sortlab/inversions.h"

#include "enumerate/bigint.h"
#include "support/arithmetic.h"
#include "support/memory.h"
#include "support/units.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

static const double MAX_ESTIMATED_SECONDS = 3600;

/* For fewer terms, the overhead of a parallel region exceeds its gain. */
enum { MIN_PARALLEL_TERMS = 256 };

static size_t get_term_count(size_t wire_count) {
    return wire_count * (wire_count - 1) / 2 + 1;
}

/* Multiplies the first `term_count` coefficients by 1 - q^shift, in place. */
static void subtract_shifted_polynomial(sl_bigint_array polynomial, size_t term_count,
                                        size_t shift) {
#pragma omp parallel for if (term_count > MIN_PARALLEL_TERMS)
    for (size_t first = 0; first < shift; first++)
        for (size_t i = first + (term_count - 1 - first) / shift * shift;
             first < term_count && i >= shift; i -= shift)
            mpz_sub(polynomial.values[i], polynomial.values[i], polynomial.values[i - shift]);
}

static void add_scaled_polynomial(sl_bigint_array sum, sl_bigint_array polynomial,
                                  const mpz_t factor) {
#pragma omp parallel for schedule(static, 64) if (polynomial.count > MIN_PARALLEL_TERMS)
    for (size_t i = 0; i < polynomial.count; i++)
        mpz_addmul(sum.values[i], polynomial.values[i], factor);
}

/* The time for n wires grows as n^exponent. */
static sortlab_status report_progress(sortlab_progress progress, double completed_wire_fraction,
                                      double exponent, sortlab_error *error) {
    if (progress.report &&
        !progress.report(progress.context, pow(completed_wire_fraction, exponent)))
        return SL_FAIL(error, SORTLAB_CANCELLED, "cancelled by the progress callback");
    return SORTLAB_OK;
}

static sortlab_status count_permutation_inversions(uint32_t wire_count, sortlab_progress progress,
                                                   sl_bigint_array *histogram,
                                                   sortlab_error *error) {
    SL_TRY(sl_bigint_array_init(histogram, get_term_count(wire_count), error));
    mpz_set_ui(histogram->values[0], 1);
    for (uint32_t n = 2; n <= wire_count; n++) {
        subtract_shifted_polynomial(*histogram, get_term_count(n), n);
        for (size_t i = 1; i < get_term_count(n); i++)
            mpz_add(histogram->values[i], histogram->values[i], histogram->values[i - 1]);
        SL_TRY(report_progress(progress, (double)n / wire_count, 4, error));
    }
    return SORTLAB_OK;
}

/* Sets polynomials[wire_count] to G(wire_count). Frees each earlier G(n) once the recurrence no
 * longer needs it. */
static sortlab_status count_array_inversions(uint32_t wire_count, uint64_t alphabet_size,
                                             sortlab_progress progress,
                                             sl_bigint_array *polynomials, sortlab_error *error) {
    SL_TRY(sl_bigint_array_init(&polynomials[0], 1, error));
    mpz_set_ui(polynomials[0].values[0], 1);
    for (uint32_t n = 1; n <= wire_count; n++) {
        SL_TRY(sl_bigint_array_init(&polynomials[n], get_term_count(n), error));
        mpz_t factor;
        mpz_init(factor);
        /* Horner's rule. */
        for (size_t i = sl_min(alphabet_size, n), term_count = 1; i >= 1; i--) {
            term_count =
                sl_min(sl_max(term_count + n - i, polynomials[n - i].count), get_term_count(n));
            subtract_shifted_polynomial(polynomials[n], term_count, n - i);
            mpz_bin_uiui(factor, alphabet_size, i);
            mpz_mul_si(factor, factor, i % 2 ? 1 : -1);
            add_scaled_polynomial(polynomials[n], polynomials[n - i], factor);
        }
        mpz_clear(factor);
        if (n >= alphabet_size)
            sl_bigint_array_free(&polynomials[n - alphabet_size]);
        SL_TRY(report_progress(progress, (double)n / wire_count, alphabet_size < wire_count ? 4 : 6,
                               error));
    }
    return SORTLAB_OK;
}

static sortlab_status validate_parameters_and_cost(uint32_t wire_count, uint64_t alphabet_size,
                                                   sortlab_error *error) {
    if (wire_count == 0)
        return SL_FAIL(error, SORTLAB_INVALID, "wire_count is 0; expected >= 1");
    if (alphabet_size > SORTLAB_MOST_LETTERS)
        return SL_FAIL(error, SORTLAB_INVALID, "alphabet_size is %" PRIu64 "; expected <= 2^32",
                       alphabet_size);
    const double live_polynomial_count =
        alphabet_size ? (double)sl_min(alphabet_size + 1, wire_count / 2 + 1) : 1;
    const double bit_count = sl_compute_log2_input_count(wire_count, alphabet_size),
                 limb_count = bit_count / 64 + 1;
    const double factor_limb_count =
        alphabet_size ? 1 + live_polynomial_count *
                                fmax(log2((double)alphabet_size / live_polynomial_count), 1) / 256
                      : 1;
    const double seconds = 1e-9 * live_polynomial_count * pow(wire_count, 3) / 6 *
                           (30 + limb_count * factor_limb_count) /
                           (alphabet_size ? omp_get_max_threads() : 1);
    const double bytes = live_polynomial_count * (double)get_term_count(wire_count) *
                         sl_estimate_bigint_bytes(bit_count);
    if (seconds > MAX_ESTIMATED_SECONDS)
        return SL_FAIL(error, SORTLAB_TOO_LARGE,
                       "counting inversions would take about %s (maximum %s); try fewer wires",
                       sl_format_seconds(seconds).text,
                       sl_format_seconds(MAX_ESTIMATED_SECONDS).text);
    return sl_check_memory(bytes, "counting inversions", "try fewer wires", error);
}

static void summarize_histogram(sl_bigint_array histogram, sortlab_inversions *result) {
    while (mpz_sgn(histogram.values[histogram.count - 1]) == 0)
        mpz_clear(histogram.values[--histogram.count]);
    *result =
        (sortlab_inversions){.histogram = histogram.values, .max_inversions = histogram.count - 1};
    mpq_t squared_mean;
    mpz_init(result->inputs);
    mpq_inits(result->mean, result->variance, squared_mean, NULL);
    for (size_t i = 0; i < histogram.count; i++) {
        mpz_add(result->inputs, result->inputs, histogram.values[i]);
        mpz_addmul_ui(mpq_numref(result->mean), histogram.values[i], i);
        mpz_addmul_ui(mpq_numref(result->variance), histogram.values[i], i * i);
    }
    mpq_set_den(result->mean, result->inputs);
    mpq_set_den(result->variance, result->inputs);
    mpq_canonicalize(result->mean);
    mpq_canonicalize(result->variance);
    mpq_mul(squared_mean, result->mean, result->mean);
    mpq_sub(result->variance, result->variance, squared_mean);
    mpq_clear(squared_mean);
}

sortlab_status sortlab_inversions_count(uint32_t wire_count, uint64_t alphabet_size,
                                        sortlab_progress progress, sortlab_inversions *result,
                                        sortlab_error *error) {
    SL_TRY(validate_parameters_and_cost(wire_count, alphabet_size, error));
    sl_bigint_array *polynomials = calloc((size_t)wire_count + 1, sizeof *polynomials);
    if (!polynomials)
        return SL_OUT_OF_MEMORY(error);
    const sortlab_status status =
        alphabet_size
            ? count_array_inversions(wire_count, alphabet_size, progress, polynomials, error)
            : count_permutation_inversions(wire_count, progress, &polynomials[wire_count], error);
    if (status == SORTLAB_OK)
        summarize_histogram(polynomials[wire_count], result);
    for (size_t n = 0; n < (size_t)wire_count + (status != SORTLAB_OK); n++)
        sl_bigint_array_free(&polynomials[n]);
    free(polynomials);
    return status;
}

void sortlab_inversions_free(sortlab_inversions *result) {
    sl_bigint_array_free(&(sl_bigint_array){result->histogram, result->max_inversions + 1});
    mpz_clear(result->inputs);
    mpq_clears(result->mean, result->variance, NULL);
}
