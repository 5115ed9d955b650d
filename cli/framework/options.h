/* Option parsing. Each command declares one option table, which drives both parsing and --help. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Set exactly one of the targets `flag`, `text`, `count`, `positive_number` and `choice`. The value
 * that the target holds before parsing is the default. */
typedef struct cli_option {
    const char *name;
    const char *argument; /* The placeholder in the help; NULL for a flag. */
    const char *help;
    char short_name;
    bool *flag;
    const char **text;
    uint64_t *count; /* Accepts 20000000, 2e7 or 2^24. */
    double *positive_number;
    int *choice;                   /* An index into `choices`. */
    const char *const *choices;    /* NULL-terminated. */
    uint64_t min_count, max_count; /* The range of `count`; a `max_count` of 0 means no limit. */
} cli_option;

typedef struct cli_string_list {
    char **items;
    size_t count;
} cli_string_list;

/* Parses a command's arguments and returns its operands, which point into argv. `options` ends with
 * {0}. Adds --threads and --help. In `help`, the text after a \v is printed after the options. An
 * option that is given twice with different values is an error. */
cli_string_list cli_parse_arguments(int argc, char **argv, const char *usage, const char *help,
                                    const cli_option *options);

/* If cli_describe_hook is set, cli_parse_arguments calls it and exits instead of parsing. */
typedef void cli_describe_callback(const char *name, const char *usage, const char *help,
                                   const cli_option *options);
extern cli_describe_callback *cli_describe_hook;

/* Call after cli_parse_arguments. They exit with "--NAME does not apply to MODE_NAME" if a given
 * option is in (reject) or is not in (allow_only) the comma-separated `names`. */
void cli_reject_options(const char *names, const char *mode_name);
void cli_allow_only_options(const char *names, const char *mode_name);

bool cli_is_option_set(const char *name);

/* Prints "--NAME has no effect because REASON" if the option was given. */
void cli_warn_unused_option(const char *name, const char *reason);

/* On invalid `text`, these exit with a message that starts with `option_name`, such as "--count".
 * cli_parse_choice ignores case and returns an index into `choices`. */
uint64_t cli_parse_count(const char *text, const char *option_name, uint64_t min_count,
                         uint64_t max_count);
int cli_parse_choice(const char *text, const char *option_name, const char *const *choices);

/* Splits `list` at commas and spaces; an empty list is an error. Free only `items`, which also
 * holds the strings. */
cli_string_list cli_split_list(const char *list, const char *option_name);

/* Options that mean the same in every command. */

enum { DEVICE_ANY = -1, DEVICE_CPU, DEVICE_GPU };
extern const char *const cli_device_names[];

cli_option cli_make_format_option(int *format); /* See output_format.h. */
cli_option cli_make_device_option(int *device); /* The help depends on *device. */
cli_option cli_make_descending_option(bool *descending);
cli_option cli_make_seed_option(uint64_t *seed);
cli_option cli_make_plot_option(const char **path);
