/* Tests that the classic network families sort and have their published size and depth. */
#include "sortlab/verify.h"
#include "tests/networks/fixtures.h"

static const char *const family_names[] = {"batcher",  "merge-exchange", "bitonic",
                                           "pairwise", "bose-nelson",    "balanced",
                                           "shell",    "pratt",          "shearsort"};

Test(families, sort_for_1_to_36_wires) {
    for (size_t i = 0; i < SL_LENGTH(family_names); i++)
        for (uint32_t wire_count = 1; wire_count <= 36; wire_count++) {
            sortlab_network network = parse_network(family_names[i], wire_count);
            sortlab_proof proof;
            uint8_t counterexample[64];
            ASSERT_OK(sortlab_verify(&network, (sortlab_verify_options){0}, &proof, counterexample,
                                     &error));
            cr_expect_eq(proof.verdict, SORTLAB_PROVED, "%s at %u", family_names[i], wire_count);
            sortlab_network_free(&network);
        }
}

Test(families, sort_random_input_on_large_wire_counts) {
    uint64_t seed = 1;
    for (size_t i = 0; i < SL_LENGTH(family_names); i++)
        for (uint32_t wire_count = 97; wire_count < 1100; wire_count += 309) {
            sortlab_network network = parse_network(family_names[i], wire_count);
            int64_t values[1100];
            for (uint32_t wire = 0; wire < wire_count; wire++)
                values[wire] = (int64_t)sl_draw_random(&seed);
            cr_expect_neq(sortlab_network_steps(&network, values, NULL), SORTLAB_NEVER, "%s at %u",
                          family_names[i], wire_count);
            sortlab_network_free(&network);
        }
}

Test(families, match_published_size_and_depth) {
    static const struct {
        const char *name;
        uint32_t wire_count;
        size_t comparator_count, depth;
    } cases[] = {
        {"batcher", 16, 63, 10},        {"batcher", 64, 543, 21},    {"bitonic", 16, 80, 10},
        {"pairwise", 32, 191, 15},      {"bose-nelson", 16, 65, 15}, {"bose-nelson", 7, 16, 7},
        {"merge-exchange", 10, 31, 10}, {"balanced", 16, 128, 16},   {"shearsort", 16, 120, 20}};
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sortlab_network network = parse_network(cases[i].name, cases[i].wire_count);
        cr_expect(network.size == cases[i].comparator_count && network.depth == cases[i].depth,
                  "%s: %zu, %zu", cases[i].name, network.size, network.depth);
        sortlab_network_free(&network);
    }
}
