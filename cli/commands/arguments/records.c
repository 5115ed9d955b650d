/* Opens a record file, and adds option hints to the errors of io/. */
#include "cli/commands/arguments/records.h"

#include "cli/framework/messages.h"
#include "cli/framework/paths.h"

cli_option cli_make_key_option(const char **key) {
    return (cli_option){"key", "KEY",
                        "A field's name such as ir or cell.id, a matrix's column from 0, or a type "
                        "and byte offset such as i32@0",
                        .text = key};
}

sl_record_file cli_open_records(const char *path, sl_record_options options) {
    static const char *const hints[] = {
        "", [SL_KEY_OPTION] = "; choose the key with --key",
        [SL_RECORD_SIZE_OPTION] = "; the file is not as expected, or --record-size is wrong",
        [SL_KEY_OPTION | SL_RECORD_SIZE_OPTION] =
            ("; if it is only records, with no header, give "
             "their size and key, as in --record-size 56 --key i32@0")};
    cli_declare_input(path);
    sl_record_file input;
    if (sl_open_records(&input, path, options, &cli_error) != SORTLAB_OK)
        cli_fail("%s%s", cli_error.message, hints[input.suspect_options]);
    return input;
}
