/* Tests the reading of files with counts, labels and code around their comparators. */
#include "sortlab/read.h"
#include "sortlab/verify.h"
#include "tests/networks/fixtures.h"

#include <stdlib.h>

Test(format_detection, case_files_have_expected_verdicts) {
    static const struct {
        const char *name;
        uint32_t wire_count, comparator_count;
    } cases[] = {{"unused-wire.json", 5, 6},      {"unused-wire.txt", 6, 10},
                 {"count-header.txt", 5, 10},     {"label.txt", 4, 5},
                 {"word-before-pairs.txt", 4, 6}, {"metadata.txt", 4, 6},
                 {"macro-calls.txt", 4, 6},       {"c-array.txt", 4, 6},
                 {"layer-column.csv", 4, 6},      {"wire-count-line.txt", 5, 10},
                 {"function.txt", 5, 10},         {"calls-with-arguments.txt", 5, 10},
                 {"numpy-array.txt", 5, 10},      {"layers.json", 5, 10},
                 {"layer-headings.txt", 5, 10},   {"dashes.txt", 4, 5},
                 {"numbered-lines.txt", 4, 5}};
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        char path[4096];
        snprintf(path, sizeof path, "%s/networks/%s", SORTLAB_CASES_DIRECTORY, cases[i].name);
        FILE *stream = fopen(path, "rb");
        sortlab_network network;
        sortlab_proof proof;
        ASSERT_OK(sortlab_network_read(&network, stream, path, NULL, &error));
        fclose(stream);
        ASSERT_OK(
            sortlab_verify(&network, (sortlab_verify_options){0}, &proof, (uint8_t[8]){0}, &error));
        cr_expect(network.wires == cases[i].wire_count &&
                      network.size == cases[i].comparator_count &&
                      proof.verdict ==
                          (strstr(cases[i].name, "unused") ? SORTLAB_REFUTED : SORTLAB_PROVED),
                  "%s", path);
        sortlab_network_free(&network);
    }
}

#define LAYERS_TEXT "[(0,1),(2,3)]\n[(0,2),(1,3)]\n[(1,2)]\n"
#define COLON_TEXT "0:1,2:3\n0:2,1:3\n1:2\n"
#define UNDELIMITED_TEXT "0 1 2 3\n0 2 1 3\n1 2\n"
#define NESTED_LIST_TEXT "[[0,1],[2,3],[0,2],[1,3],[1,2]]"
#define CALLS_TEXT "S(0,1); S(2,3);\nS(0,2); S(1,3);\nS(1,2);\n"

static sortlab_status read_string(sortlab_network *network, const char *text) {
    return sortlab_network_read_text(network, text, strlen(text), "net", NULL, &error);
}

Test(format_detection, all_syntaxes_produce_same_layers) {
    static const char *const texts[] = {
        "Sorting network for 4 inputs, 5 CEs, 3 layers:\n" LAYERS_TEXT,
        "Exported 2024-01-08 12:30\n" LAYERS_TEXT,
        "Round 1 results\n" LAYERS_TEXT "\nFound by search\n",
        "batcher\n" LAYERS_TEXT,
        "# n = 4\n# size: 5\n" UNDELIMITED_TEXT,
        "inputs: 4 comparators: 5\n" UNDELIMITED_TEXT,
        "4 5\n" LAYERS_TEXT,
        "n=4\n1:2,3:4\n1:3,2:4\n2:3\n",
        ",i,j\n0,0,1\n1,2,3\n2,0,2\n3,1,3\n4,1,2\n",
        "Report,\n,\nhigh,low\n1,0\n3,2\n2,0\n3,1\n2,1\n",
        "Layer 1: 0 1 2 3\nLayer 2: 0 2 1 3\nLayer 3: 1 2\n",
        "Layer 1: 0:1,2:3\nLayer 2: 0:2,1:3\nLayer 3: 1:2\n",
        "Stage 0 (2 comparators): (0,1) (2,3)\nStage 1: (0,2) (1,3)\nStage 2: (1,2)\n",
        "--- Layer 1 ---\n0-1\n2-3\n--- Layer 2 ---\n0-2\n1-3\n--- Layer 3 ---\n1 -> 2\n",
        "1: 0 1 2 3\n2: 0 2 1 3\n3: 1 2\n",
        "1) 0:1 2:3\n2) 0:2 1:3\n3) 1:2\n",
        "a = [(0,1),(2,3)]\nb = [(0,2),(1,3)]\nc = [(1,2)]",
        "int p[] = {0,1, 2,3, 0,2, 1,3, 1,2};",
        "import numpy as np\np = np.array(" NESTED_LIST_TEXT ", dtype=np.int32)\nprint(p)\n",
        "void f(int *v) {\n int p[5][2] = {{0,1},{2,3},{0,2},{1,3},{1,2}};\n"
        " for (int i = 0; i < 5; i++) order(v, p[i][0], p[i][1]);\n}\n",
        "#define S(x,y) { t = d[x]; \\\n f(0, 1); }\n/* 0,1\n */ void sort4(int *d) {\n" CALLS_TEXT
        "}\n",
        "void o(int *a, int *b) { if (*a > *b) swap(a, b); }\nvoid f(int *v) {\n"
        "ns::o(v+0, v+1); ns::o(v+2, v+3); ns::o(v+0, v+2); ns::o(v+1, v+3); ns::o(v+1, v+2); }",
        "S(v0, v1); S(v2, v3); S(v0, v2); S(v1, v3); S(v1, v2);",
        "{\"num_inputs\": 4, \"size\": 5, \"comparators\": " NESTED_LIST_TEXT "}",
        "{\"network\": {\"channels\": 4, \"layers\": [[[0,1],[2,3]], [[0,2],[1,3]], "
        "[{\"i\":1,\"j\":2}]]}}",
        "{\"network\": \"K1, [(0,2),(1,3)], K2\", \"n\": 4}",
        "# wires: 4\nK1, # first\nS1, K2\n",
        "n = 4\ntake(2,[(0,1),(2,3)],[(0,2),(1,3)]),[(1,2)]",
    };
    sortlab_network expected = parse_network("batcher", 4), network;
    for (size_t i = 0; i < SL_LENGTH(texts); i++) {
        cr_assert_eq(read_string(&network, texts[i]), SORTLAB_OK, "%s: %s", texts[i],
                     error.message);
        cr_expect(has_same_layers(&network, &expected), "%s", texts[i]);
        sortlab_network_free(&network);
    }
    sortlab_network_free(&expected);
}

Test(format_detection, uses_declared_wire_count) {
    static const char *const texts[] = {"A sorter of 6 inputs\n" LAYERS_TEXT,
                                        "// 6 wires\n" CALLS_TEXT,
                                        COLON_TEXT "# wires: 6\n",
                                        "6\n" UNDELIMITED_TEXT,
                                        "6 5\n" COLON_TEXT,
                                        "{\"wire_count\": 6, \"pairs\": " NESTED_LIST_TEXT "}"};
    for (size_t i = 0; i < SL_LENGTH(texts); i++) {
        sortlab_network network;
        ASSERT_OK(read_string(&network, texts[i]));
        cr_expect(network.wires == 6 && network.size == 5, "%s", texts[i]);
        sortlab_network_free(&network);
    }
}

Test(format_detection, rejects_ambiguous_input_with_line_number) {
    static const char *const cases[][2] = {
        {"4 inputs, 6 CEs\n" LAYERS_TEXT, "line 1: declares 6 comparators, but the file has 5"},
        {"4 6\n" UNDELIMITED_TEXT, "line 1: declares 6 comparators"},
        {"int p[6][2] = " NESTED_LIST_TEXT, "line 1: declares 6 comparators"},
        {"{\"N\": 4,\n\"L\": 6, \"nw\": " NESTED_LIST_TEXT "}", "line 2: declares 6 comparators"},
        {"N = 4\n# wires: 5\n" LAYERS_TEXT, "line 2: declares 5 wires, but line 1 declares 4"},
        {"N = 3\n" LAYERS_TEXT, "line 2: wire 3 is out of range"},
        {"N = 4.5\n" LAYERS_TEXT, "line 1: expected a non-negative integer"},
        {"5\n" UNDELIMITED_TEXT, "line 1: 5 may be the wire count or the comparator count"},
        {"range: (6, 2)\n" LAYERS_TEXT, "line 1: the two numbers"},
        {"seed 3 4\n" UNDELIMITED_TEXT, "line 1: the two numbers"},
        {"first 0:1,2:3 layer\n0:2,1:3\n1:2", "line 1"},
        {"O:1,2:3\n0:2,1:3\n1:2", "line 1"},
        {"1. (0,1)\n3. (1,2)\n", "line 2"},
        {"a = " NESTED_LIST_TEXT "\nb = " NESTED_LIST_TEXT, "line 2: a second network"},
        {"a = " NESTED_LIST_TEXT "\nb = [[1,x]]", "line 2"},
        {"layer,a,b\n1,0,1\n0,1,2\n", "line 3: layer 0 follows layer 1"},
        {"layer,a,b\n0,0,1\n#REF!,1,2\n", "line 3"},
        {CALLS_TEXT "S(i,4);", "line 4"},
        {CALLS_TEXT "S(0,-1);", "line 4"},
        {CALLS_TEXT "R(0,1);", "line 4: 'R(0,1);' differs"},
        {"S(v,0,1,UP);\nS(v,1,2,DOWN);", "line 2"},
        {"void a() {" CALLS_TEXT "}\nvoid b() { S(0,1); }", "line 5"},
        {"void a() { sort3(v);\n" CALLS_TEXT "}", "line 1"},
        {"K1,K2", "needs the number of wires"},
        {"n = 4\nrepeat(K1,K2)", "repeats"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sortlab_network network;
        cr_assert_neq(read_string(&network, cases[i][0]), SORTLAB_OK, "%s", cases[i][0]);
        cr_expect(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

static bool has_same_earliest_layers(const sortlab_network *network,
                                     const sortlab_network *round_trip) {
    sortlab_comparator comparators[64];
    size_t comparator_count = 0;
    for (size_t layer = 0; layer < network->depth; layer++)
        for (size_t i = 0; i < network->layers[layer].size; i++)
            comparators[comparator_count++] = network->layers[layer].comparators[i];
    sortlab_network expected = {.wires = network->wires};
    ASSERT_OK(sortlab_network_add_comparators(&expected, comparators, comparator_count, &error));
    const bool is_same = has_same_layers(&expected, round_trip);
    sortlab_network_free(&expected);
    return is_same;
}

Test(format_detection, generated_code_round_trips) {
    for (uint64_t trial = 0; trial < 100; trial++) {
        uint64_t seed = trial;
        sortlab_network network = parse_network("K1", 2 + (uint32_t)trial % 11), round_trip;
        add_random_layers(&network, SORTLAB_PREFIX, trial % 5, 3, &seed);
        char *text = write_network_to_string(&network, trial % 2 ? "c" : "cuda");
        ASSERT_OK(read_string(&round_trip, text));
        cr_expect(has_same_earliest_layers(&network, &round_trip), "%s", text);
        free(text);
        sortlab_network_free(&network);
        sortlab_network_free(&round_trip);
    }
}
