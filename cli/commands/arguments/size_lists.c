/* Parses comma-separated numbers and FIRST..LAST ranges. */
#include "cli/commands/arguments/size_lists.h"

#include "cli/framework/messages.h"
#include "sortlab/steps.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_RANGE_LENGTH = 4096 };

cli_option cli_make_wire_count_list_option(const char **list) {
    return (cli_option){"wires", "LIST", "Wire counts, such as 8,16", 'n', .text = list};
}

cli_option cli_make_alphabet_size_list_option(const char **list) {
    return (cli_option){"letters", "LIST",
                        "Alphabet sizes, such as 2..4,9,permutations (default 2)", 'w',
                        .text = list};
}

static cli_number_list parse_number_list(const char *list, const char *option_name,
                                         uint64_t max_value, bool allows_permutations) {
    const cli_string_list strings = cli_split_list(list, option_name);
    cli_number_list numbers = {0};
    for (size_t i = 0; i < strings.count; i++) {
        char *item = strings.items[i], *range_separator = strstr(item, "..");
        uint64_t first = SORTLAB_PERMUTATIONS, last = SORTLAB_PERMUTATIONS;
        if (range_separator)
            *range_separator = '\0';
        if (range_separator || !allows_permutations ||
            strncasecmp(item, "permutations", strlen(item)) != 0)
            first = last = cli_parse_count(item, option_name, 1, max_value);
        if (range_separator)
            last = cli_parse_count(range_separator + 2, option_name, first, max_value);
        if (last - first >= MAX_RANGE_LENGTH)
            cli_fail("a range of %s can have at most %d values", option_name, MAX_RANGE_LENGTH);
        numbers.values = cli_check_allocation(
            reallocarray(numbers.values, numbers.count + last - first + 1, sizeof *numbers.values));
        while (first <= last)
            numbers.values[numbers.count++] = first++;
    }
    free(strings.items);
    return numbers;
}

cli_number_list cli_parse_wire_counts(const char *list) {
    return parse_number_list(list, "-n", SORTLAB_MOST_WIRES, false);
}

cli_number_list cli_parse_alphabet_sizes(const char *list) {
    return parse_number_list(list, "-w (an alphabet size, or permutations)", SORTLAB_MOST_LETTERS,
                             true);
}
