/* The record file of `sort` and of `compare --input`. */
#pragma once

#include "cli/framework/options.h"
#include "io/record_file.h"

cli_option cli_make_key_option(const char **key);

/* Exits with an error on failure. Release the result with sl_close_records. */
sl_record_file cli_open_records(const char *path, sl_record_options options);
