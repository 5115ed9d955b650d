/* Parses labeled numbers in /proc and /sys files. */
#include "support/procfs.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint64_t sl_read_procfs_number(const char *directory, const char *name, const char *label,
                               uint64_t default_value) {
    char line[PATH_MAX + 64];
    snprintf(line, sizeof line, "%s/%s", directory, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return default_value;
    uint64_t result = default_value;
    const size_t label_length = strlen(label);
    while (fgets(line, sizeof line, file)) {
        if (strncmp(line, label, label_length) != 0)
            continue;
        char *end = NULL;
        const uint64_t number = strtoull(line + label_length, &end, 10);
        if (end != line + label_length)
            result = number;
        break;
    }
    fclose(file);
    return result;
}
