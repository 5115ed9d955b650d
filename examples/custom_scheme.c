/* Evaluates a custom scheme: builds it layer by layer, proves that it sorts, and compares its step
 * counts over all inputs with those of two built-in schemes. */
#include <sortlab/schedule.h>
#include <sortlab/steps.h>
#include <sortlab/verify.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIRE_COUNT = 8, ALPHABET_SIZE = 3 };

static sortlab_error error;

static void check_status(sortlab_status status) {
    if (status != SORTLAB_OK) {
        fprintf(stderr, "custom_scheme: %s\n", error.message);
        exit(EXIT_FAILURE);
    }
}

/* Compares wire i with i + distance, for i = first, first + stride, ... */
static void add_layer(sortlab_network *scheme, sortlab_part part, uint32_t first, uint32_t stride,
                      uint32_t distance) {
    sortlab_comparator layer[WIRE_COUNT];
    size_t comparator_count = 0;
    for (uint32_t i = first; i + distance < WIRE_COUNT && comparator_count < WIRE_COUNT / 2;
         i += stride)
        layer[comparator_count++] = (sortlab_comparator){i, i + distance};
    check_status(sortlab_network_add_layer(scheme, part, layer, comparator_count, &error));
}

/* A prefix with distances n/2 and 3, followed by odd-even transposition sort. */
static sortlab_network build_custom_scheme(void) {
    sortlab_network scheme = {.wires = WIRE_COUNT};
    add_layer(&scheme, SORTLAB_PREFIX, 0, 1, WIRE_COUNT / 2);
    add_layer(&scheme, SORTLAB_PREFIX, 0, 2, 3);
    add_layer(&scheme, SORTLAB_REPEAT, 0, 2, 1);
    add_layer(&scheme, SORTLAB_REPEAT, 1, 2, 1);
    return scheme;
}

static bool verify_scheme(const sortlab_network *scheme) {
    sortlab_network unrolled_network;
    sortlab_proof proof;
    uint8_t counterexample[WIRE_COUNT];
    check_status(sortlab_unroll(&unrolled_network, scheme, (sortlab_verify_options){.seconds = 10},
                                &proof, counterexample, &error));
    if (proof.verdict == SORTLAB_PROVED)
        printf("Proved: %zu steps sort every input of %d wires.\n", unrolled_network.depth,
               WIRE_COUNT);
    sortlab_network_free(&unrolled_network);
    return proof.verdict == SORTLAB_PROVED;
}

/* Recomputes the mean by running every input through the scalar reference. */
static bool is_mean_correct(const sortlab_network *scheme, const mpq_t mean) {
    unsigned long input_count = 1, total_steps = 0;
    for (int wire = 0; wire < WIRE_COUNT; wire++)
        input_count *= ALPHABET_SIZE;
    for (unsigned long input = 0; input < input_count; input++) {
        int64_t values[WIRE_COUNT];
        for (unsigned long wire = 0, digits = input; wire < WIRE_COUNT;
             wire++, digits /= ALPHABET_SIZE)
            values[wire] = (int64_t)(digits % ALPHABET_SIZE);
        total_steps += sortlab_network_steps(scheme, values, NULL);
    }
    return mpq_cmp_ui(mean, total_steps, input_count) == 0;
}

static bool evaluate_scheme(const char *name, const sortlab_network *scheme) {
    const sortlab_steps_job jobs[] = {{.network = scheme, .letters = ALPHABET_SIZE},
                                      {.network = scheme, .letters = SORTLAB_PERMUTATIONS}};
    sortlab_steps results[2];
    check_status(sortlab_steps_count(jobs, 2, NULL, results, &error));
    gmp_printf("%-8s %d letters: %.3f   permutations: %.3f = %Qd, at worst %zu\n", name,
               ALPHABET_SIZE, mpq_get_d(results[0].mean_steps), mpq_get_d(results[1].mean_steps),
               results[1].mean_steps, results[1].max_steps);
    const bool is_correct = is_mean_correct(scheme, results[0].mean_steps);
    sortlab_steps_free(&results[0]);
    sortlab_steps_free(&results[1]);
    return is_correct;
}

int main(void) {
    sortlab_network scheme = build_custom_scheme();
    bool is_correct = verify_scheme(&scheme);
    puts("Mean steps:");
    is_correct = evaluate_scheme("mine", &scheme) && is_correct;
    sortlab_network_free(&scheme);

    const char *const builtin_names[] = {"linear", "hybrid"};
    for (size_t i = 0; i < 2; i++) {
        check_status(sortlab_schedule_parse(
            &scheme, builtin_names[i], (sortlab_schedule_options){.wires = WIRE_COUNT}, &error));
        is_correct = evaluate_scheme(builtin_names[i], &scheme) && is_correct;
        sortlab_network_free(&scheme);
    }
    puts(is_correct ? "The same as running every input." : "WRONG");
    return is_correct ? EXIT_SUCCESS : EXIT_FAILURE;
}
