/* Translates cli_option tables to glibc argp, and validates option values. */
#include "cli/framework/options.h"

#include "cli/framework/messages.h"
#include "cli/framework/output_format.h"
#include "io/cells.h"
#include "support/arithmetic.h"

#include <argp.h>
#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTION_COUNT = 40, FIRST_LONG_KEY = 256, MAX_THREAD_COUNT = 4096 };

const char *const cli_device_names[] = {"cpu", "gpu", NULL};

cli_describe_callback *cli_describe_hook;

/* Indexed like the option table. NULL if the option was not given; a flag has a NULL value. */
static const char *parsed_names[MAX_OPTION_COUNT + 1];
static const char *parsed_values[MAX_OPTION_COUNT + 1];

uint64_t cli_parse_count(const char *text, const char *option_name, uint64_t min_count,
                         uint64_t max_count) {
    long double value = 0;
    if (!sl_parse_integer_expression(text, &value))
        cli_fail("%s needs an integer, such as 12, 2e7 or 2^24, not '%s'", option_name, text);
    if (value < (long double)min_count)
        cli_fail("%s must be at least %" PRIu64 ", not %s", option_name, min_count, text);
    if (value > (long double)max_count)
        cli_fail("%s must be at most %" PRIu64 ", not %s", option_name, max_count, text);
    return (uint64_t)value;
}

int cli_parse_choice(const char *text, const char *option_name, const char *const *choices) {
    char choice_list[1024] = "";
    for (int i = 0; choices[i]; i++) {
        if (strcasecmp(text, choices[i]) == 0)
            return i;
        const char *separator = i == 0 ? "" : choices[i + 1] ? ", " : " or ";
        const size_t length = strlen(choice_list);
        snprintf(choice_list + length, sizeof choice_list - length, "%s%s", separator, choices[i]);
    }
    cli_fail("%s takes %s, not '%s'", option_name, choice_list, text);
}

cli_string_list cli_split_list(const char *list, const char *option_name) {
    /* One allocation: a pointer for each possible item, followed by the text of the items. */
    const size_t size = strlen(list) + 1;
    cli_string_list strings = {.items = cli_check_allocation(calloc(size, sizeof(char *) + 1))};
    char *text = memcpy(strings.items + size, list, size), *tokenizer_state = NULL;
    for (char *item = strtok_r(text, ", ", &tokenizer_state); item;
         item = strtok_r(NULL, ", ", &tokenizer_state))
        strings.items[strings.count++] = item;
    if (strings.count == 0)
        cli_fail("%s needs at least one value", option_name);
    return strings;
}

static void store_option_value(const cli_option *option, const char *text) {
    char option_name[64];
    snprintf(option_name, sizeof option_name, "--%s", option->name);
    if (option->flag) {
        *option->flag = true;
    } else if (option->text) {
        *option->text = text;
    } else if (option->count) {
        *option->count = cli_parse_count(text, option_name, option->min_count,
                                         option->max_count ? option->max_count : UINT64_MAX);
    } else if (option->choice) {
        *option->choice = cli_parse_choice(text, option_name, option->choices);
    } else {
        char *end = NULL;
        *option->positive_number = strtod(text, &end);
        if (*end || !isfinite(*option->positive_number) || *option->positive_number <= 0)
            cli_fail("%s needs a positive number, not '%s'", option_name, text);
    }
}

static int get_argp_key(const cli_option *options, int index) {
    return options[index].short_name ? options[index].short_name : FIRST_LONG_KEY + index;
}

// NOLINTNEXTLINE(readability-non-const-parameter): argp fixes the signature.
static error_t handle_option(int key, char *text, struct argp_state *state) {
    const cli_option *options = state->input;
    if (key == 'h')
        argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
    for (int i = 0; options[i].name; i++)
        if (get_argp_key(options, i) == key) {
            if (parsed_values[i] && strcmp(text, parsed_values[i]) != 0)
                cli_fail("--%s is given twice, as '%s' and '%s'; %s", options[i].name,
                         parsed_values[i], text,
                         strcmp(options[i].argument, "LIST") != 0 ? "it takes one value"
                                                                  : "write one list with commas");
            parsed_values[i] = text;
            store_option_value(&options[i], text);
            parsed_names[i] = options[i].name;
            return 0;
        }
    return ARGP_ERR_UNKNOWN;
}

cli_string_list cli_parse_arguments(int argc, char **argv, const char *usage, const char *help,
                                    const cli_option *options) {
    cli_option all_options[MAX_OPTION_COUNT + 2] = {0};
    int option_count = 0;
    for (; options[option_count].name; option_count++) {
        assert(option_count < MAX_OPTION_COUNT);
        all_options[option_count] = options[option_count];
    }
    uint64_t thread_count = 0;
    all_options[option_count++] = (cli_option){"threads",
                                               "N",
                                               "CPU threads (default: OMP_NUM_THREADS, or all)",
                                               .count = &thread_count,
                                               .min_count = 1,
                                               .max_count = MAX_THREAD_COUNT};
    if (cli_describe_hook) {
        cli_describe_hook(argv[0], usage ? usage : "", help, all_options);
        exit(CLI_EXIT_SUCCESS);
    }

    /* argp sorts the options of a group by name, so one group per option keeps the table order. */
    struct argp_option argp_options[MAX_OPTION_COUNT + 3] = {0};
    for (int i = 0; i < option_count; i++)
        argp_options[i] = (struct argp_option){.name = all_options[i].name,
                                               .key = get_argp_key(all_options, i),
                                               .arg = all_options[i].argument,
                                               .doc = all_options[i].help,
                                               .group = i + 1};
    argp_options[option_count] = (struct argp_option){.key = 'h', .flags = OPTION_HIDDEN};
    const struct argp parser = {
        .options = argp_options, .parser = handle_option, .args_doc = usage, .doc = help};
    int first_operand = argc;
    argp_err_exit_status = CLI_EXIT_ERROR;
    const error_t error_number = argp_parse(&parser, argc, argv, 0, &first_operand, all_options);
    if (error_number)
        cli_fail("cannot parse the arguments: %s",
                 error_number == ENOMEM ? "out of memory" : strerror(error_number));
    if (thread_count)
        omp_set_num_threads((int)thread_count);
    return (cli_string_list){argv + first_operand, (size_t)(argc - first_operand)};
}

bool cli_is_option_set(const char *name) {
    for (size_t option_index = 0; option_index < SL_LENGTH(parsed_names); option_index++)
        if (parsed_names[option_index] && !strcmp(parsed_names[option_index], name))
            return true;
    return false;
}

void cli_warn_unused_option(const char *name, const char *reason) {
    if (cli_is_option_set(name))
        cli_print_note("--%s has no effect because %s", name, reason);
}

static void reject_parsed_options(const char *names, bool should_reject_listed,
                                  const char *mode_name) {
    const cli_string_list list = cli_split_list(names, mode_name);
    for (size_t option_index = 0; option_index < SL_LENGTH(parsed_names); option_index++) {
        bool is_listed = false;
        for (size_t i = 0; parsed_names[option_index] && i < list.count; i++)
            is_listed |= !strcmp(parsed_names[option_index], list.items[i]);
        if (parsed_names[option_index] && is_listed == should_reject_listed)
            cli_fail("--%s does not apply to %s", parsed_names[option_index], mode_name);
    }
    free(list.items);
}

void cli_reject_options(const char *names, const char *mode_name) {
    reject_parsed_options(names, true, mode_name);
}

void cli_allow_only_options(const char *names, const char *mode_name) {
    reject_parsed_options(names, false, mode_name);
}

cli_option cli_make_format_option(int *format) {
    return (cli_option){"format", "FORMAT", "table (default), csv, json or markdown",
                        .choice = format, .choices = cli_format_names};
}

cli_option cli_make_device_option(int *device) {
    return (cli_option){"device", "DEVICE",
                        *device == DEVICE_CPU ? "cpu (default) or gpu"
                                              : "Use only this device: cpu or gpu",
                        .choice = device, .choices = cli_device_names};
}

cli_option cli_make_descending_option(bool *descending) {
    return (cli_option){"descending", NULL, "Sort in descending order", .flag = descending};
}

cli_option cli_make_seed_option(uint64_t *seed) {
    return (cli_option){"seed", "N", "Random seed (default: a fixed value)", .count = seed};
}

cli_option cli_make_plot_option(const char **path) {
    return (cli_option){"plot", "FILE", "Also plot the results, as .svg, .png or .pdf",
                        .text = path};
}
