/* Matches the selectors of --only, and --device, against a sorter table. */
#include "cli/commands/compare/select_sorters.h"

#include "cli/framework/messages.h"
#include "cli/framework/options.h"

#include <stdio.h>
#include <stdlib.h>

/* A selector is a sorter name, a section, or "paper", which matches every sorter with a section. */
static bool matches_selector(const sl_sorter *sorter, const char *selector) {
    return !strcasecmp(selector, sorter->name) ||
           (sorter->section &&
            (!strcmp(selector, sorter->section) || !strcasecmp(selector, "paper")));
}

static _Noreturn void fail_unknown_sorter(const sl_sorter *table, const char *selector,
                                          int device) {
    char names[2048] = "";
    for (const sl_sorter *sorter = table; sorter->name; sorter++) {
        if (sorter == table || sorter[-1].device != sorter->device)
            snprintf(names + strlen(names), sizeof names - strlen(names),
                     "\n  %s:", cli_device_names[sorter->device]);
        snprintf(names + strlen(names), sizeof names - strlen(names), " %s", sorter->name);
    }
    cli_fail("--only: there is no sorter '%s'%s%s. The sorters are:%s", selector,
             device == DEVICE_ANY ? "" : " on the ",
             device == DEVICE_ANY ? "" : cli_device_names[device], names);
}

size_t cli_select_sorters(const sl_sorter *table, const cli_compare_options *options,
                          const sl_sorter **selected) {
    const cli_string_list selectors = options->sorter_filter
                                          ? cli_split_list(options->sorter_filter, "--only")
                                          : (cli_string_list){0};
    size_t count = 0;
    for (const sl_sorter *sorter = table; sorter->name && count < CLI_MAX_SORTERS; sorter++) {
        bool is_selected = !options->sorter_filter;
        for (size_t i = 0; i < selectors.count; i++)
            is_selected |= matches_selector(sorter, selectors.items[i]);
        if (is_selected &&
            (options->device == DEVICE_ANY || options->device == (int)sorter->device))
            selected[count++] = sorter;
    }
    for (size_t i = 0; i < selectors.count; i++) {
        const sl_sorter *sorter = table;
        while (sorter->name && !matches_selector(sorter, selectors.items[i]))
            sorter++;
        if (!sorter->name || count == 0)
            fail_unknown_sorter(table, selectors.items[i],
                                sorter->name ? options->device : DEVICE_ANY);
    }
    free(selectors.items);
    return count;
}
