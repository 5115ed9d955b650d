/* sortlab/load.h: the reported dependencies, and repeating schedules in files. */
#include "sortlab/load.h"

#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static sortlab_status load_file_contents(sortlab_network *network, const char *contents,
                                         uint32_t wire_count, sortlab_load_info *info) {
    FILE *stream = fmemopen((void *)contents, strlen(contents), "r");
    cr_assert(stream);
    const sortlab_load_options options = {.schedule.wires = wire_count};
    const sortlab_status status =
        sortlab_network_load_stream(network, stream, "test", options, info, NULL);
    fclose(stream);
    return status;
}

static void count_one_based_file(void *context, const char *path,
                                 const sortlab_reading *read_info) {
    *(int *)context += !strcmp(path, "pair") && read_info->counts_from_one;
}

Test(load, schedule_reports_nested_files_and_jump) {
    write_file("pair", "1:8", 3);
    int file_count = 0;
    const sortlab_load_options options = {{8, 5, true}, count_one_based_file, &file_count};
    sortlab_network network;
    sortlab_load_info info;
    cr_assert_eq(
        sortlab_network_load_schedule(&network, "file(pair),K1+,file(pair)", options, &info, NULL),
        SORTLAB_OK);
    cr_expect_eq(file_count, 2);
    cr_expect_eq(info.jump, 5);
    cr_expect_not(info.has_intrinsic_wire_count);
    sortlab_network_free(&network);
    cr_expect_eq(sortlab_network_load_schedule(&network, "file(missing)", options, NULL, NULL),
                 SORTLAB_IO);
}

Test(load, stream_uses_requested_wire_count_only_for_schedule) {
    sortlab_network network;
    sortlab_load_info info;
    cr_assert_eq(load_file_contents(&network, "repeat(K1,K2)", 6, &info), SORTLAB_OK);
    cr_expect(network.wires == 6 && network.repeat_depth == 2 && !info.has_intrinsic_wire_count);
    sortlab_network_free(&network);

    cr_assert_eq(load_file_contents(&network, "1:2", 6, &info), SORTLAB_OK);
    cr_expect(network.wires == 2 && info.has_intrinsic_wire_count);
    cr_expect(info.read_info.counts_from_one);
    sortlab_network_free(&network);

    cr_expect_eq(load_file_contents(&network, "repeat(K1,K2)", 0, NULL), SORTLAB_INVALID);
}

Test(load, jump_is_reported_through_names_and_nested_files) {
    write_file("diagonal", "K1+", 3);
    write_file("pair", "1:8", 3);
    const char *const schedules[] = {"file(diagonal),file(pair)", "hybrid"};
    const sortlab_load_options options = {.schedule = {8, 5, true}};
    for (size_t i = 0; i < sizeof schedules / sizeof *schedules; i++) {
        sortlab_network network;
        sortlab_load_info info;
        cr_assert_eq(sortlab_network_load_schedule(&network, schedules[i], options, &info, NULL),
                     SORTLAB_OK);
        cr_expect_eq(info.jump, 5, "%s", schedules[i]);
        sortlab_network_free(&network);
    }
}
