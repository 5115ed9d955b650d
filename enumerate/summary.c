/* Converts an engine's totals to a sortlab_steps: the histogram, means and confidence interval. */
#include "enumerate/summary.h"

#include "support/arithmetic.h"
#include "support/statistics.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Three integers per comparator: its total, and the numerator and denominator of its rate. */
double sl_estimate_exchange_bytes(const sortlab_steps_job *job) {
    const double bit_count =
        job->samples ? 64 : sl_compute_log2_input_count(job->network->wires, job->letters);
    return job->inversions ? 3 * (double)job->network->size * sl_estimate_bigint_bytes(bit_count)
                           : 0;
}

/* Returns the first step from which `totals` is constant. */
static size_t find_last_change(sl_bigint_array totals) {
    size_t step = totals.count - 1;
    while (step > 0 && mpz_cmp(totals.values[step], totals.values[step - 1]) == 0)
        step--;
    return step;
}

static void compute_mean(mpq_t mean, const mpz_t sum, const mpz_t count) {
    mpq_set_num(mean, sum);
    mpq_set_den(mean, count);
    mpq_canonicalize(mean);
}

/* Returns `count` means, or NULL if out of memory. Indices past the end of `totals` use its last
 * value. */
static mpq_t *compute_means(sl_bigint_array totals, size_t count, const mpz_t input_count) {
    mpq_t *means = calloc(count + 1, sizeof *means);
    for (size_t i = 0; means && i < count; i++) {
        mpq_init(means[i]);
        compute_mean(means[i], totals.values[sl_min(i, totals.count - 1)], input_count);
    }
    return means;
}

/* Returns the half-width of the mean's 95% confidence interval: Student's t interval, widened by
 * analogy with the Wilson score interval. The t interval alone is too narrow when most samples have
 * the same step count, and has zero width when all do, because the mean then depends on rare inputs
 * that the sample may miss. Those are assumed to lie `distance` steps from the mean: the ratio of
 * the third to the second central moment, but at least MIN_DISTANCE. */
static double compute_mean_half_width(const sortlab_steps *result, double sample_count) {
    static const double MIN_DISTANCE = 2;
    if (sample_count < 2)
        return INFINITY;
    const double mean = mpq_get_d(result->mean_steps), z = sl_compute_student_t_95(INFINITY);
    double square_sum = 0, cube_sum = 0;
    for (size_t step_count = 0; step_count <= result->max_steps; step_count++) {
        const double count = mpz_get_d(result->histogram[step_count]),
                     deviation = (double)step_count - mean;
        square_sum += count * pow(deviation, 2);
        cube_sum += count * pow(deviation, 3);
    }
    const double student_half_width = sl_compute_student_t_95(sample_count - 1) *
                                      sqrt(square_sum / (sample_count - 1) / sample_count);
    const double distance = fmax(MIN_DISTANCE, square_sum > 0 ? fabs(cube_sum) / square_sum : 0);
    const double correction = z * z * distance / (2 * sample_count);
    return correction + hypot(student_half_width, correction);
}

/* Checks that `sorted` is nondecreasing and within [0, input_count]. Only an edited checkpoint or a
 * hardware fault can violate that. */
static sortlab_status validate_totals(sl_bigint_array sorted, const mpz_t input_count,
                                      sortlab_error *error) {
    bool is_valid = mpz_sgn(sorted.values[0]) >= 0 &&
                    mpz_cmp(sorted.values[sorted.count - 1], input_count) <= 0;
    for (size_t step_count = 1; step_count < sorted.count; step_count++)
        is_valid &= mpz_cmp(sorted.values[step_count - 1], sorted.values[step_count]) <= 0;
    if (!is_valid)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "the step histogram has a negative count or exceeds the input count; if it "
                       "was resumed from a checkpoint, that file is corrupt");
    return SORTLAB_OK;
}

static sortlab_status summarize_steps(const sortlab_steps_job *job, sl_bigint_array sorted,
                                      sortlab_steps *result, sortlab_error *error) {
    SL_TRY(validate_totals(sorted, result->inputs, error));
    sl_bigint_array histogram;
    result->max_steps = find_last_change(sorted);
    SL_TRY(sl_bigint_array_init(&histogram, result->max_steps + 1, error));
    result->histogram = histogram.values;
    mpz_t sum;
    mpz_init(sum);
    mpz_set(histogram.values[0], sorted.values[0]);
    for (size_t step_count = 1; step_count < histogram.count; step_count++) {
        mpz_sub(histogram.values[step_count], sorted.values[step_count],
                sorted.values[step_count - 1]);
        mpz_addmul_ui(sum, histogram.values[step_count], step_count);
    }
    mpz_srcptr sorted_count = sorted.values[result->max_steps];
    mpz_sub(result->unsorted, result->inputs, sorted_count);
    if (mpz_sgn(sorted_count))
        compute_mean(result->mean_steps, sum, sorted_count);
    if (job->samples)
        result->mean_spread = compute_mean_half_width(result, mpz_get_d(sorted_count));
    mpz_clear(sum);
    return SORTLAB_OK;
}

static sortlab_status summarize_inversions(const sl_totals *totals, sortlab_steps *result,
                                           sortlab_error *error) {
    result->comparators = totals->exchanges.count;
    result->last_change = sl_max(result->max_steps, find_last_change(totals->inversions));
    result->exchange_rates = compute_means(totals->exchanges, result->comparators, result->inputs);
    result->mean_inversions =
        compute_means(totals->inversions, result->last_change + 1, result->inputs);
    if (!result->exchange_rates || !result->mean_inversions)
        return SL_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < result->comparators; i++)
        mpq_add(result->mean_exchanges, result->mean_exchanges, result->exchange_rates[i]);
    return SORTLAB_OK;
}

sortlab_status sl_summarize_totals(const sortlab_steps_job *job, const sl_totals *totals,
                                   sortlab_steps *result, sortlab_error *error) {
    assert(totals->sorted.count > 0);
    assert(!job->inversions ||
           (totals->inversions.count > 0 && totals->exchanges.count == job->network->size));
    *result = (sortlab_steps){0};
    mpz_inits(result->inputs, result->unsorted, NULL);
    mpq_inits(result->mean_steps, result->mean_exchanges, NULL);
    if (job->samples)
        mpz_set_ui(result->inputs, job->samples);
    else
        sl_count_inputs(result->inputs, job->network->wires, job->letters);
    sortlab_status status = summarize_steps(job, totals->sorted, result, error);
    if (status == SORTLAB_OK && job->inversions)
        status = summarize_inversions(totals, result, error);
    if (status != SORTLAB_OK)
        sortlab_steps_free(result);
    return status;
}

static void free_means(mpq_t *means, size_t count) {
    for (size_t i = 0; means && i < count; i++)
        mpq_clear(means[i]);
    free(means);
}

void sortlab_steps_free(sortlab_steps *result) {
    mpz_clears(result->inputs, result->unsorted, NULL);
    mpq_clears(result->mean_steps, result->mean_exchanges, NULL);
    if (result->histogram)
        sl_bigint_array_free(&(sl_bigint_array){result->histogram, result->max_steps + 1});
    free_means(result->exchange_rates, result->comparators);
    free_means(result->mean_inversions, result->last_change + 1);
}
