/* No option is silently ignored, and user-supplied text is validated or escaped. */
#include "support/arithmetic.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

Test(options, repeated_option_is_rejected) {
    expect_rejection("sortlab sort a b --key cell --key species",
                     "--key is given twice, as 'cell' and 'species'");
    expect_rejection("sortlab steps ring -n 4 --wires 6", "one list");
    run_shell_checked("sortlab steps ring -n 4 -n 4 --descending --descending");
}

Test(options, steps_checks_wire_count_of_file) {
    expect_rejection("echo 0:1 >net; sortlab steps net -n 8", "net has 2 wires, but -n is 8");
    cr_expect_eq(json_array_size(run_shell_json("sortlab steps net linear -n 2,4 --format json")),
                 3);
    cr_expect_eq(json_array_size(run_shell_json(
                     "echo 'repeat(K1,K2)' >s; sortlab steps s -n 2,4 --format json")),
                 2);
}

Test(options, unused_option_prints_warning) {
    static const char *const commands[] = {
        "steps linear -n 4 --jump 5", "verify ring -n 4 --repeat", "trace batcher 2 1 --jump 5",
        "steps ring -n 4 --seed 3"};
    for (size_t i = 0; i < SL_LENGTH(commands); i++)
        cr_expect(strstr(run_shell("sortlab %s", commands[i]).err, "has no effect"), "%s",
                  commands[i]);
    cr_expect_str_eq(run_shell("sortlab steps linear hybrid K1,K2 -n 12 --jump 5 --repeat").err,
                     "");
}

Test(options, steps_records_jump) {
    const char *command = "sortlab steps hybrid ring -n 12 --jump n/2";
    const json_t *results = run_shell_json("%s --format json", command);
    cr_assert_eq(json_array_size(results), 2);
    cr_expect_eq(json_integer_value(json_object_get(json_array_get(results, 0), "jump")), 6);
    cr_expect_null(json_object_get(json_array_get(results, 1), "jump"));
    const char *csv = run_shell_checked("%s --format csv", command);
    cr_expect(strstr(csv, "network,n,w,jump,inputs") && strstr(csv, "\nhybrid,12,2,6,4096") &&
              strstr(csv, "\nring,12,2,,4096"));
    cr_expect(strstr(run_shell_checked("%s --plot a.svg", command), "hybrid, jump 6") &&
              strstr(read_file("a.svg", NULL), "hybrid, jump 6"));
}

Test(options, reserved_name_is_rejected_in_its_language) {
    expect_rejection("sortlab show K1 -n 2 --format c --name int", "'int' is a keyword");
    expect_rejection("sortlab show K1 -n 2 --format c --name memcpy", "reserved");
    expect_rejection("sortlab show K1 -n 2 --format cuda --name class", "keyword");
    expect_rejection("sortlab show K1 -n 2 --format verilog --name module", "keyword");
    run_shell_checked(
        "for name in module values bits v0 a; do "
        "sortlab show K1 -n 2 --type float --name $name -o a.c && cc -c a.c || exit 1; done");
}

Test(options, markdown_caption_escapes_file_name) {
    const char *report = run_shell_checked(
        "printf 1234 >'*a*<b>'; sortlab compare particles --input '*a*<b>' --record-size 4 "
        "--key u16@0 --only copy --runs 1 --device cpu --format markdown");
    cr_expect(strstr(report, "from \\*a\\*\\<b>."), "%s", report);
}
