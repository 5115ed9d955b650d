/* Tests that network files written by release 191fe85 remain readable. Do not regenerate them. */
#include "sortlab/read.h"
#include "tests/networks/fixtures.h"

#include <unistd.h>

#define SORT5_SCHEDULE "[0:3 1:4] [0:2 1:3] [0:1 2:4] [1:2 3:4] [2:3]"

static void enter_case_directory(void) {
    cr_assert_eq(chdir(SORTLAB_CASES_DIRECTORY "/released-networks"), 0);
}

TestSuite(released_files, .init = enter_case_directory);

static void expect_file_matches_schedule(const char *path, const char *schedule,
                                         uint32_t wire_count) {
    FILE *stream = fopen(path, "rb");
    cr_assert(stream, "%s", path);
    sortlab_network actual, expected = parse_network(schedule, wire_count);
    ASSERT_OK(sortlab_network_read(&actual, stream, path, NULL, &error));
    fclose(stream);
    cr_expect(has_same_layers(&actual, &expected), "%s", path);
    sortlab_network_free(&actual);
    sortlab_network_free(&expected);
}

/* Written by `sortlab show SORT5_SCHEDULE -n N --format FORMAT`. */
Test(released_files, reads_every_listing_format) {
    static const char *const paths[] = {"sort5.json", "sort5.layers", "sort5.cn", "sort5.sn",
                                        "sort5.schedule"};
    for (size_t i = 0; i < SL_LENGTH(paths); i++)
        expect_file_matches_schedule(paths[i], SORT5_SCHEDULE, 5);
    expect_file_matches_schedule("unused-wire.layers", SORT5_SCHEDULE, 6);
}

/* Written by `sortlab search -n 6 --layers regular --work 1e6 --format json`. */
Test(released_files, reads_search_result) {
    expect_file_matches_schedule("search.json", "K1+, K2*, K1, K2, K1", 6);
}

/* Written by `sortlab search -n 6 --period 3 --prefix 1 --work 1e6 --format json`. */
Test(released_files, reads_periodic_search_result) {
    sortlab_network actual, expected = parse_network("K1+, repeat(K2*, K1, K2*)", 6);
    const sortlab_schedule_options options = {.wires = 6, .reads_files = true};
    ASSERT_OK(sortlab_schedule_parse(&actual, "file(search-periodic.json)", options, &error));
    cr_expect(has_same_layers(&actual, &expected));
    sortlab_network_free(&actual);
    sortlab_network_free(&expected);
}
