/* Detects aliasing among the input and output paths, by device and inode. */
#include "cli/framework/paths.h"

#include "cli/framework/messages.h"
#include "support/atomic_file.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* An existing file is identified by its inode, with an empty `name`; a nonexistent file by its
 * directory's inode and its name. */
typedef struct file_identity {
    dev_t device;
    ino_t inode;
    char name[NAME_MAX + 1];
} file_identity;

typedef struct declared_file {
    char *path;
    file_identity identity;
    bool must_differ_from_inputs; /* An existing regular output, other than replaceable_input. */
} declared_file;

typedef struct declared_file_list {
    declared_file *items;
    size_t count;
} declared_file_list;

static declared_file_list inputs, outputs;

bool cli_is_standard_output(const char *path) {
    return !strcmp(path, "-") || !strcmp(path, "/dev/stdout");
}

static file_identity identify_file(const char *path, int standard_descriptor, bool *is_regular) {
    struct stat status = {0};
    file_identity identity = {0};
    char target[PATH_MAX];
    const bool exists =
        (strcmp(path, "-") != 0 ? stat(path, &status) : fstat(standard_descriptor, &status)) == 0;
    *is_regular = exists && S_ISREG(status.st_mode);
    if (!exists && sl_follow_symlinks(path, target)) {
        char *name = basename(target);
        snprintf(identity.name, sizeof identity.name, "%.*s", NAME_MAX, name);
        *name = '\0';
        stat(*target ? target : ".", &status);
    }
    identity.device = status.st_dev;
    identity.inode = status.st_ino;
    return identity;
}

static bool is_same_file(const file_identity *a, const file_identity *b) {
    return a->inode && a->device == b->device && a->inode == b->inode && !strcmp(a->name, b->name);
}

static declared_file *add_declared_file(declared_file_list *list, const char *path) {
    list->items =
        cli_check_allocation(reallocarray(list->items, list->count + 1, sizeof *list->items));
    list->items[list->count] = (declared_file){.path = cli_check_allocation(strdup(path))};
    return &list->items[list->count++];
}

static void check_input_not_overwritten(const declared_file *input, const declared_file *output) {
    if (output->must_differ_from_inputs && is_same_file(&input->identity, &output->identity))
        cli_fail("the output %s would replace the input %s; choose a different output path",
                 output->path, input->path);
}

void cli_declare_input(const char *path) {
    declared_file *input = add_declared_file(&inputs, path);
    input->identity = identify_file(path, STDIN_FILENO, &(bool){false});
    for (size_t i = 0; i < outputs.count; i++)
        check_input_not_overwritten(input, &outputs.items[i]);
}

void cli_declare_output(const char *path, const char *replaceable_input) {
    const bool is_standard_output = cli_is_standard_output(path);
    declared_file *output = add_declared_file(&outputs, path);
    bool is_regular = false;
    output->identity = identify_file(path, STDOUT_FILENO, &is_regular);
    output->must_differ_from_inputs = is_regular && !is_standard_output;
    if (replaceable_input) {
        const file_identity replaceable =
            identify_file(replaceable_input, STDIN_FILENO, &(bool){false});
        output->must_differ_from_inputs &= !is_same_file(&replaceable, &output->identity);
    }
    /* A device such as /dev/null may receive several outputs. */
    for (const declared_file *other = outputs.items; other < output; other++)
        if (((is_regular || *output->identity.name) &&
             is_same_file(&other->identity, &output->identity)) ||
            (is_standard_output && cli_is_standard_output(other->path)))
            cli_fail("two outputs would both go to %s",
                     is_standard_output ? "standard output" : path);
    for (size_t i = 0; i < inputs.count; i++)
        check_input_not_overwritten(&inputs.items[i], output);
}
