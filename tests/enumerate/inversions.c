/* Tests sortlab_inversions_count against brute force and closed-form moments. */
#include "sortlab/inversions.h"

#include "enumerate/core/input_set.h"
#include "tests/enumerate/fixtures.h"

#include <criterion/criterion.h>

static sortlab_inversions compute_distribution(uint32_t wire_count, uint64_t alphabet_size) {
    sortlab_inversions result;
    cr_assert_eq(
        sortlab_inversions_count(wire_count, alphabet_size, (sortlab_progress){0}, &result, NULL),
        SORTLAB_OK);
    return result;
}

Test(inversions, histogram_matches_brute_force) {
    for (uint32_t wire_count = 1; wire_count <= 6; wire_count++)
        for (uint64_t alphabet_size = SORTLAB_PERMUTATIONS; alphabet_size <= 8; alphabet_size++) {
            sortlab_inversions result = compute_distribution(wire_count, alphabet_size);
            const sl_input_set inputs = {wire_count, alphabet_size};
            uint64_t expected[16] = {0}, input_count = 1;
            for (uint32_t wire = 0; wire < wire_count; wire++)
                input_count *= alphabet_size ? alphabet_size : wire + 1;
            for (uint64_t index = 0; index < input_count; index++) {
                uint32_t values[6], inversion_count = 0;
                sl_generate_input(&inputs, index, values, 1);
                for (uint32_t j = 0; j < wire_count; j++)
                    for (uint32_t i = 0; i < j; i++)
                        inversion_count += values[i] > values[j];
                expected[inversion_count]++;
            }
            cr_assert(expected[result.max_inversions]);
            for (size_t i = 0; i < 16; i++)
                cr_assert_eq(i <= result.max_inversions ? mpz_get_ui(result.histogram[i]) : 0,
                             expected[i]);
            sortlab_inversions_free(&result);
        }
}

Test(inversions, moments_match_closed_forms) {
    sortlab_inversions permutations = compute_distribution(120, SORTLAB_PERMUTATIONS),
                       alphabet_9 = compute_distribution(81, 9);
    expect_fraction(permutations.mean, "3570");         /* n(n-1)/4 */
    expect_fraction(permutations.variance, "145775/3"); /* n(n-1)(2n+5)/72 */
    expect_fraction(alphabet_9.mean, "1440");           /* C(n,2) (w-1)/2w */
    mpz_t inputs;
    mpz_init(inputs);
    mpz_ui_pow_ui(inputs, 9, 81);
    cr_assert_eq(mpz_cmp(inputs, alphabet_9.inputs), 0);
    mpz_clear(inputs);
    sortlab_inversions_free(&permutations);
    sortlab_inversions_free(&alphabet_9);
}
