/* The provers, unrolling and redundancy detection, compared with brute force. */
#include "sortlab/verify.h"
#include "tests/helpers/isa_levels.h"
#include "tests/networks/fixtures.h"

enum { MAX_WIRES = 256 };

/* An independent reference for the goals. Bit w of `input` is the value of wire w. */
static bool satisfies_goal(const sortlab_network *network, sortlab_verify_options options,
                           uint32_t input) {
    const uint32_t wire_count = network->wires, wire_mask = (1U << wire_count) - 1;
    uint32_t bits = network->largest_first ? input ^ wire_mask : input;
    const uint32_t sorted = wire_mask & ~(wire_mask >> __builtin_popcount(bits));
    for (size_t layer = 0; layer < network->depth; layer++)
        for (size_t i = 0; i < network->layers[layer].size; i++) {
            const sortlab_comparator comparator = network->layers[layer].comparators[i];
            if (bits >> comparator.min & ~bits >> comparator.max & 1)
                bits ^= 1U << comparator.min | 1U << comparator.max;
        }
    if (options.goal == SORTLAB_SORTS)
        return bits == sorted;
    const uint32_t checked_mask =
        options.goal == SORTLAB_SELECTS_MEDIAN ? 1U << wire_count / 2 | 1U << (wire_count - 1) / 2
        : network->largest_first               ? (1U << options.top) - 1
                                               : wire_mask & ~(wire_mask >> options.top);
    return __builtin_popcount(bits & checked_mask) == __builtin_popcount(sorted & checked_mask);
}

/* Checks that each method that reaches a verdict agrees with brute force over all 0-1 inputs.
 * Returns whether the goal holds. */
static bool check_methods_against_brute_force(const sortlab_network *network,
                                              sortlab_verify_options options, uint64_t seed) {
    bool is_satisfied = true;
    for (uint32_t input = 0; is_satisfied && input >> network->wires == 0; input++)
        is_satisfied = satisfies_goal(network, options, input);
    for (options.method = SORTLAB_ANY_METHOD; options.method <= SORTLAB_SAT; options.method++) {
        sortlab_proof proof;
        uint8_t counterexample[MAX_WIRES];
        ASSERT_OK(sortlab_verify(network, options, &proof, counterexample, &error));
        const bool must_decide = options.method == SORTLAB_ANY_METHOD ||
                                 options.method == SORTLAB_SETS || options.method == SORTLAB_SAT;
        if (must_decide || proof.verdict != SORTLAB_UNDECIDED)
            cr_assert_eq(proof.verdict, is_satisfied ? SORTLAB_PROVED : SORTLAB_REFUTED,
                         "seed %lu, goal %d, method %d", seed, options.goal, options.method);
        uint32_t bits = 0;
        for (uint32_t wire = 0; proof.verdict == SORTLAB_REFUTED && wire < network->wires; wire++)
            bits |= (uint32_t)counterexample[wire] << wire;
        cr_assert(proof.verdict != SORTLAB_REFUTED || !satisfies_goal(network, options, bits),
                  "seed %lu", seed);
    }
    return is_satisfied;
}

/* Returns `source` with comparator `source_index` moved to `destination_index`, or removed if that
 * index is out of range. */
static sortlab_network create_mutated_network(const sortlab_network *source, size_t source_index,
                                              size_t destination_index) {
    sortlab_comparator *comparators = calloc(source->size, sizeof *comparators);
    size_t comparator_count = 0;
    for (size_t layer = 0; layer < source->depth; comparator_count += source->layers[layer++].size)
        memcpy(comparators + comparator_count, source->layers[layer].comparators,
               source->layers[layer].size * sizeof *comparators);
    const sortlab_comparator moved = comparators[source_index];
    memmove(comparators + source_index, comparators + source_index + 1,
            (--comparator_count - source_index) * sizeof *comparators);
    if (destination_index <= comparator_count) {
        memmove(comparators + destination_index + 1, comparators + destination_index,
                (comparator_count++ - destination_index) * sizeof *comparators);
        comparators[destination_index] = moved;
    }
    sortlab_network network = {.wires = source->wires};
    ASSERT_OK(sortlab_network_add_comparators(&network, comparators, comparator_count, &error));
    free(comparators);
    return network;
}

Test(verify, mutated_networks_match_brute_force) {
    static const struct {
        const char *text;
        uint32_t wire_count;
    } sorting_networks[] = {
        {"batcher", 16}, {"pratt", 11}, {"take(9,linear)", 9}, {"balanced", 8}, {"pairwise", 13}};
    unsigned verdict_counts[2] = {0};
    for (size_t i = 0; i < SL_LENGTH(sorting_networks); i++) {
        sortlab_network source =
            parse_network(sorting_networks[i].text, sorting_networks[i].wire_count);
        for (size_t mutation_index = 0; mutation_index < 2 * source.size; mutation_index++) {
            const size_t destination_index =
                mutation_index % 2
                    ? SIZE_MAX
                    : sl_scale_to_bound(sl_generate_random(i, mutation_index), source.size);
            sortlab_network network =
                create_mutated_network(&source, mutation_index / 2, destination_index);
            verdict_counts[check_methods_against_brute_force(&network, (sortlab_verify_options){0},
                                                             mutation_index)]++;
            sortlab_network_free(&network);
        }
        sortlab_network_free(&source);
    }
    cr_expect(verdict_counts[false] > 100 && verdict_counts[true] > 20);
}

Test(verify, random_networks_match_brute_force_at_every_isa_level) {
    unsigned verdict_counts[3][2] = {0};
    for (int isa_level = 0; select_isa_level(isa_level); isa_level++)
        for (uint64_t trial = 1000 * (uint64_t)isa_level; trial % 1000 < 400; trial++) {
            uint64_t seed = trial;
            sortlab_network network = {.wires = 1 + (uint32_t)trial % 10,
                                       .largest_first = trial % 7 == 0};
            add_random_layers(&network, SORTLAB_PREFIX, trial % 3, 2, &seed);
            add_random_layers(&network, SORTLAB_PREFIX,
                              sl_scale_to_bound(sl_draw_random(&seed), 4 * network.wires),
                              trial % 11 ? 0 : 30, &seed);
            for (sortlab_goal goal = SORTLAB_SORTS; goal <= SORTLAB_SELECTS_TOP; goal++) {
                const uint32_t top =
                    1 + (uint32_t)sl_scale_to_bound(sl_draw_random(&seed), network.wires);
                verdict_counts[goal][check_methods_against_brute_force(
                    &network, (sortlab_verify_options){goal, top}, trial)]++;
            }
            sortlab_network_free(&network);
        }
    for (int goal = 0; goal < 3; goal++)
        cr_expect(verdict_counts[goal][false] > 50 && verdict_counts[goal][true] > 50);
}

Test(verify, truncated_symmetric_and_adjacent_networks_match_brute_force) {
    static const char *const schemes[] = {"linear", "ring", "hybrid-alternating", "balanced",
                                          "bitonic"};
    for (size_t i = 0; i < SL_LENGTH(schemes); i++)
        for (int step_count = 4; step_count <= 13; step_count++) {
            char text[64];
            snprintf(text, sizeof text, "take(%d,%s)", step_count, schemes[i]);
            sortlab_network network = parse_network(text, i < 3 ? 12 : 8);
            for (sortlab_goal goal = SORTLAB_SORTS; goal <= SORTLAB_SELECTS_TOP; goal++)
                check_methods_against_brute_force(
                    &network, (sortlab_verify_options){goal, 2 + 2 * (step_count % 3)}, step_count);
            sortlab_network_free(&network);
        }
}

static sortlab_verdict get_verdict(const sortlab_network *network, sortlab_verify_options options) {
    sortlab_proof proof;
    uint8_t counterexample[MAX_WIRES];
    ASSERT_OK(sortlab_verify(network, options, &proof, counterexample, &error));
    return proof.verdict;
}

Test(verify, sets_method_handles_multiword_states_and_multiple_tiles) {
    static const struct {
        const char *name;
        uint32_t wire_count;
    } sorting_networks[] = {{"batcher", 200}, {"pairwise", 48}};
    for (size_t i = 0; i < SL_LENGTH(sorting_networks); i++) {
        sortlab_network source =
            parse_network(sorting_networks[i].name, sorting_networks[i].wire_count);
        const sortlab_verify_options sets_options = {.method = SORTLAB_SETS};
        cr_expect_eq(get_verdict(&source, sets_options), SORTLAB_PROVED);
        for (size_t source_index = source.size - 1; source_index > source.size - 100;
             source_index -= 19) {
            sortlab_network network = create_mutated_network(&source, source_index, SIZE_MAX);
            cr_expect_eq(get_verdict(&network, sets_options), SORTLAB_REFUTED);
            sortlab_network_free(&network);
        }
        sortlab_network_free(&source);
    }
}

Test(verify, timeout_returns_undecided) {
    sortlab_network network = parse_network("balanced", 128);
    cr_expect_eq(get_verdict(&network, (sortlab_verify_options){.seconds = 1e-9}),
                 SORTLAB_UNDECIDED);
    sortlab_network_free(&network);
}

Test(unroll, depth_equals_max_step_count_over_all_inputs) {
    static const char *const schemes[] = {
        "linear", "ring", "hybrid:2", "hybrid-alternating", "repeat(K1,K1+)", "[1:0] linear"};
    for (size_t i = 0; i < SL_LENGTH(schemes); i++)
        for (uint32_t wire_count = 4; wire_count <= 12; wire_count += 2) {
            sortlab_network scheme = parse_network(schemes[i], wire_count), fixed;
            uint64_t max_step_count = 0;
            for (uint32_t bits = 0; bits >> wire_count == 0; bits++) {
                int64_t values[12];
                for (uint32_t wire = 0; wire < wire_count; wire++)
                    values[wire] = bits >> wire & 1;
                max_step_count =
                    sl_max(max_step_count, sortlab_network_steps(&scheme, values, NULL));
            }
            sortlab_proof proof;
            uint8_t counterexample[12];
            ASSERT_OK(sortlab_unroll(&fixed, &scheme, (sortlab_verify_options){0}, &proof,
                                     counterexample, &error));
            cr_expect_eq(proof.verdict == SORTLAB_PROVED ? fixed.depth : SORTLAB_NEVER,
                         max_step_count, "%s at %u", schemes[i], wire_count);
            sortlab_network_free(&fixed);
            sortlab_network_free(&scheme);
        }
}

Test(redundant, redundant_comparators_match_brute_force) {
    for (uint64_t trial = 0; trial < 30; trial++) {
        uint64_t seed = trial;
        sortlab_network network = {.wires = 7};
        add_random_layers(&network, SORTLAB_PREFIX, 12, 12, &seed);
        bool has_exchanged[64] = {0};
        for (uint32_t input = 0; input < 128; input++)
            for (size_t layer = 0, index = 0, bits = input; layer < network.depth; layer++)
                for (size_t i = 0; i < network.layers[layer].size; i++, index++) {
                    const sortlab_comparator comparator = network.layers[layer].comparators[i];
                    if (bits >> comparator.min & ~bits >> comparator.max & 1)
                        bits ^= 1U << comparator.min | 1U << comparator.max,
                            has_exchanged[index] = true;
                }
        sortlab_verdict verdicts[64];
        ASSERT_OK(sortlab_find_idle(&network, 0, verdicts, &error));
        for (size_t i = 0; i < network.size; i++)
            cr_expect_eq(verdicts[i], has_exchanged[i] ? SORTLAB_REFUTED : SORTLAB_PROVED,
                         "seed %lu", trial);
        sortlab_network_free(&network);
    }
}
