/* Tests of the network readers and writers: syntax variants, errors, round trips and escaping. */
#include "sortlab/read.h"
#include "sortlab/write.h"
#include "tests/networks/fixtures.h"

#include <stdlib.h>

static sortlab_status read_text(sortlab_network *network, const char *text,
                                sortlab_reading *read_info) {
    return sortlab_network_read_text(network, text, strlen(text), "net", read_info, &error);
}

static sortlab_reading expect_text_matches_schedule(const char *text, const char *schedule,
                                                    uint32_t wire_count) {
    sortlab_network network, expected = parse_network(schedule, wire_count);
    sortlab_reading read_info;
    cr_assert_eq(read_text(&network, text, &read_info), SORTLAB_OK, "%s: %s", text, error.message);
    cr_expect(has_same_layers(&network, &expected), "%s", text);
    sortlab_network_free(&network);
    sortlab_network_free(&expected);
    return read_info;
}

Test(read, accepts_variants_of_every_format) {
    static const char *const texts[] = {
        "{\"N\": 4, \"nw\": [[2,3],[0,1],[0,2],[1,3],[1,2]]}",
        "\xEF\xBB\xBFMy sorter\r\n{\"N\":4, // wires\r\n\"nw\":[[0,1],[2,3],[0,2],[1,3],[1,2],],}",
        " {'N':4,'sw':'a (b)','symmetric':True,'nw':[(0,1),(2,3),(0,2),(1,3),(1,2)]}",
        "[(0,1),(2,3)]\n[(0,2),(1,3)]\n[(1,2)]",
        "4 inputs, 5 CEs:\r\r[ (0, 1), (2, 3), ],  # first\r[(0,2),\r (1,3)],\r[(1,2)]\r",
        "net = [[(0,1),(2,3)],[(0,2),(1,3)],[(1,2)]]",
        "Layer 1: [(0,1),(2,3)]\nLayer 2: [(0,2),(1,3)]\nLayer 3: [(1,2)]\n",
        "[(0,1),(2,3),(0,2),(1,3),(1,2)]",
        "[[0,1],\n[2,3], [0,2],\n[1,3], [1,2]]",
        "[[2, 3]]\n[[0, 1]]\n[[1, 3], [0, 2]]\n[[1, 2]]\n",
        "[[[0,1],[2,3]],[[0,2],[1,3]],[[1,2]]]",
        "{{0,1},{2,3},{0,2},{1,3},{1,2}};",
        "0:1,2:3,\n\n0:2, 1:3\n2:1\n",
        "[1:2][3:4][1:3][2:4][2:3]",
        "Inputs: 4\r\nComment: (0,1)\r\n\r\n0 1\r\n# note\r\n2 3\r\n\r\n0 2\r\n1 3\r\n \r\n1 2\r\n",
        "0 1 2 3 \n0\t2 1\302\2403 \n1 2 ",
        "1 2 3 4\n1 3 2 4\n2 3\n",
        "4 5\n1 3 1 2 2\n2 4 3 4 3\n",
    };
    for (size_t i = 0; i < SL_LENGTH(texts); i++)
        expect_text_matches_schedule(texts[i], "batcher", 4);
}

Test(read, reports_inferred_conventions) {
    cr_expect(expect_text_matches_schedule("1:2", "K1", 2).counts_from_one);
    cr_expect(!expect_text_matches_schedule("Inputs: 3\n1 2", "K2", 3).counts_from_one);
    cr_expect_eq(expect_text_matches_schedule("1:0", "K1", 2).turned_pairs, 1);
    cr_expect_eq(expect_text_matches_schedule("Inputs: 2\n1 0", "[1:0]", 2).turned_pairs, 0);
    cr_expect_eq(expect_text_matches_schedule("\nA title\n0 1", "K1", 2).title_line, 2);
    expect_text_matches_schedule("0 1\n2 3\n", "[0:1] [2:3]", 4);
    expect_text_matches_schedule("1 2\n2 3\n1 2\n", "K1 K2 K1", 3);
}

Test(read, errors_report_line_and_cause) {
    static const char *const cases[][2] = {
        {"0 1 2 3\n0 2 foo 3\n", "net, line 2: expected a wire index, not 'foo'"},
        {"0 1\n2 3x", "line 2: expected the second wire of a pair, not '3x'"},
        {"0:18446744073709551617", "at most 65536 wires"},
        {"0 x 2 3\n0 2\n", "line 1"},
        {"1 -2\n1 2\n", "line 1"},
        {"oops (0,1)\n(1,2)", "line 1"},
        {"0 1 2\n", "line 1: expected the second wire"},
        {"0:1\n2 3", "line 2: the pair 2, 3"},
        {"[(0,1)]\n[(1,1)]", "line 2: a wire is compared with itself"},
        {"[(0,1,2)]", "expected ')'"},
        {"\n[[0,1],\n[1,2]", "line 2: this '[' is never closed"},
        {"[[[[[[[[[[[[0,1]", "nest"},
        {"0:65536", "at most 65536 wires"},
        {"0:99999999999999999999", "at most 65536 wires"},
        {"Inputs: 2\n\n0 2", "line 3: wire 2 is out of range"},
        {"{\"N\": 2,\n\"nw\": [[0,1],\n[0,2]]}", "line 3: wire 2 is out of range"},
        {"{\"N\": 2,\n\"nw\": [[0,1],\n[0,0.5]]}", "line 3: item 2"},
        {"{\"N\": 1e9, \"nw\": []}", "at most 65536 wires"},
        {"{\"N\": 2}", "no list of pairs"},
        {"{\"N\": 2,\n\"nw\": [[0,1]", "line 2"},
        {"4 5\n1 3 1 2 2\n2 4 3 4\n", "line 3: yukicoder"},
        {"# nothing\n", "no comparators"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        sortlab_network network;
        cr_assert_neq(read_text(&network, cases[i][0], NULL), SORTLAB_OK, "%s", cases[i][0]);
        cr_expect(strstr(error.message, cases[i][1]), "%s: %s", cases[i][0], error.message);
    }
}

Test(write, listing_formats_round_trip) {
    for (uint64_t trial = 0; trial < 200; trial++) {
        uint64_t seed = trial;
        sortlab_network network = {.wires = 2 + (uint32_t)trial % 11};
        add_random_layers(&network, SORTLAB_PREFIX, 1 + trial % 5, trial % 2 * 3, &seed);
        for (size_t i = 0; sortlab_format_at(i).name; i++) {
            const sortlab_format format = sortlab_format_at(i);
            if (format.kind != SORTLAB_LISTING ||
                (network.unsorting_depth && !strcmp(format.name, "colon")))
                continue;
            char *text = write_network_to_string(&network, format.name);
            sortlab_network round_trip;
            if (!strcmp(format.name, "schedule"))
                round_trip = parse_network(text, network.wires);
            else
                ASSERT_OK(read_text(&round_trip, text, NULL));
            cr_expect(has_same_layers(&network, &round_trip), "seed %lu:\n%s", trial, text);
            sortlab_network_free(&round_trip);
            free(text);
        }
        sortlab_network_free(&network);
    }
}

Test(read, corrupt_input_returns_network_or_error) {
    sortlab_network source = parse_network("batcher", 6);
    static const char *const formats[] = {"json", "layers", "colon", "libsortnetwork"};
    static const char mutation_characters[] = "0159 \n\r,:[](){}\"'#-x\\";
    for (uint64_t trial = 0; trial < 4000; trial++) {
        uint64_t seed = trial;
        char *text = write_network_to_string(&source, formats[trial % 4]);
        for (int edit_index = 0; edit_index < 2; edit_index++)
            text[sl_scale_to_bound(sl_draw_random(&seed), strlen(text))] =
                mutation_characters[sl_scale_to_bound(sl_draw_random(&seed),
                                                      sizeof mutation_characters)];
        sortlab_network network;
        if (read_text(&network, text, NULL) == SORTLAB_OK)
            cr_expect_gt(network.wires, 0);
        else
            cr_expect(!strncmp(error.message, "net", 3) && !network.layers, "seed %lu", trial);
        sortlab_network_free(&network);
        free(text);
    }
    sortlab_network_free(&source);
}

static char *write_with_title_and_label(const char *format, const char *title, const char *label) {
    static const int64_t values[] = {1, 0};
    const char *const labels[] = {label, label};
    const sortlab_write_options options = {.title = title, .values = values, .labels = labels};
    sortlab_network network = parse_network("K1", 2);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    ASSERT_OK(sortlab_network_write(&network, format, &options, stream, &error));
    fclose(stream);
    sortlab_network_free(&network);
    return text;
}

static size_t count_characters(const char *text, const char *characters) {
    size_t count = 0;
    for (; (text = strpbrk(text, characters)); text++)
        count++;
    return count;
}

Test(write, escapes_titles_and_labels) {
    static const char *const texts[] = {
        "=1+1", "\"'`a`$(b)@c",           "</text><a>&", "%s%n*/", "a\nb\rc\\",
        "?\?/", "synthesis translate_off"};
    for (size_t i = 0; sortlab_format_at(i).name; i++)
        for (size_t text_index = 0; text_index < SL_LENGTH(texts); text_index++) {
            const sortlab_format format = sortlab_format_at(i);
            char *reference_output = write_with_title_and_label(format.name, "a", "a");
            char *actual_output =
                write_with_title_and_label(format.name, texts[text_index], texts[text_index]);
            const char *characters = strcmp(format.name, "svg") ? "\r\n" : "\r\n<>";
            cr_expect_eq(count_characters(actual_output, characters),
                         count_characters(reference_output, characters), "%s", actual_output);
            if (!strcmp(format.name, "svg") && strchr(texts[text_index], '&'))
                cr_expect(strstr(actual_output, "&#60;/text&#62;&#60;a&#62;&#38;"), "%s",
                          actual_output);
            if (format.kind == SORTLAB_LISTING)
                cr_expect_str_eq(actual_output, reference_output);
            if (format.kind == SORTLAB_CODE) {
                cr_expect(!strncmp(actual_output, "// Written", strlen("// Written")), "%s",
                          actual_output);
                cr_expect_str_eq(strchr(actual_output, '\n') - 1,
                                 strchr(reference_output, '\n') - 1);
            }
            free(reference_output);
            free(actual_output);
        }
}
