/* Reads the memory limit and usage from the cgroup v1 and v2 file systems. */
#include "support/cgroup.h"

#include "support/arithmetic.h"
#include "support/procfs.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

/* The file names and labels of one cgroup version. The page cache is reclaimable, so only anonymous
 * and shared memory count as used. */
typedef struct cgroup_version {
    const char *file_system, *controller;
    const char *limit_file, *limit_label, *anonymous_label, *shared_label;
} cgroup_version;

static const cgroup_version cgroup_versions[] = {
    {"cgroup2", "", "memory.max", "", "anon ", "shmem "},
    /* Unlike memory.limit_in_bytes, this includes ancestor cgroups hidden from a container. */
    {"cgroup", "memory", "memory.stat", "hierarchical_memory_limit ", "total_rss ", "total_shmem "},
};

static FILE *open_proc_self_file(const char *root, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/proc/self/%s", root, name);
    return fopen(path, "re");
}

/* Whether the comma-separated `list` contains `item`. Modifies `list`. */
static bool has_list_item(char *list, const char *item) {
    while (list)
        if (strcmp(strsep(&list, ","), item) == 0)
            return true;
    return false;
}

/* Parses the "ID:CONTROLLERS:PATH" lines of /proc/self/cgroup. CONTROLLERS is empty in version
 * 2. */
static bool find_cgroup_path(const char *root, const cgroup_version *version,
                             char cgroup_path[PATH_MAX]) {
    FILE *file = open_proc_self_file(root, "cgroup");
    if (!file)
        return false;
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        found = has_list_item(strsep(&rest, ":"), version->controller) && rest;
        if (found)
            snprintf(cgroup_path, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    fclose(file);
    return found;
}

/* The minimum available bytes over `directory` and its ancestors up to the mount point, which is
 * the first `mount_path_length` characters. Modifies `directory`. */
static uint64_t get_hierarchy_available_bytes(const cgroup_version *version, char *directory,
                                              size_t mount_path_length) {
    uint64_t available_bytes = UINT64_MAX;
    for (char *path_end = strchr(directory, '\0'); path_end;
         path_end = strrchr(directory + mount_path_length, '/')) {
        *path_end = '\0';
        const uint64_t limit =
            sl_read_procfs_number(directory, version->limit_file, version->limit_label, UINT64_MAX);
        if (limit > UINT64_MAX / 4) /* Version 1 represents "unlimited" as nearly 2^63. */
            continue;
        const uint64_t used_bytes =
            sl_read_procfs_number(directory, "memory.stat", version->anonymous_label, 0) +
            sl_read_procfs_number(directory, "memory.stat", version->shared_label, 0);
        available_bytes = sl_min(available_bytes, limit - sl_min(used_bytes, limit));
    }
    return available_bytes;
}

/* A container often mounts only a subtree of the hierarchy, so `cgroup_path` is resolved relative
 * to the mount's root. For a cgroup outside that subtree, only the mount point's limit applies. */
static uint64_t get_mounts_available_bytes(const char *root, const cgroup_version *version,
                                           const char *cgroup_path) {
    FILE *file = open_proc_self_file(root, "mountinfo");
    if (!file)
        return UINT64_MAX;
    uint64_t available_bytes = UINT64_MAX;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);) {
        char mount_root[1024], mount_point[1024], type[16], options[256], directory[PATH_MAX];
        const char *tail = strstr(line, " - ");
        if (!tail || sscanf(tail, " - %15s %*s %255s", type, options) != 2 ||
            strcmp(type, version->file_system) != 0 ||
            (*version->controller && !has_list_item(options, version->controller)) ||
            sscanf(line, "%*s %*s %*s %1023s %1023s", mount_root, mount_point) != 2)
            continue;
        const size_t prefix_length = strcmp(mount_root, "/") ? strlen(mount_root) : 0;
        const bool is_inside_mount =
            !strncmp(cgroup_path, mount_root, prefix_length) && cgroup_path[prefix_length] == '/';
        const size_t mount_path_length = strlen(root) + strlen(mount_point);
        if (snprintf(directory, sizeof directory, "%s%s%s", root, mount_point,
                     is_inside_mount ? cgroup_path + prefix_length : "") < PATH_MAX)
            available_bytes =
                sl_min(available_bytes,
                       get_hierarchy_available_bytes(version, directory, mount_path_length));
    }
    fclose(file);
    return available_bytes;
}

uint64_t sl_get_cgroup_available_bytes(const char *root) {
    uint64_t available_bytes = UINT64_MAX;
    char cgroup_path[PATH_MAX];
    for (const cgroup_version *version = cgroup_versions;
         version < cgroup_versions + SL_LENGTH(cgroup_versions); version++)
        if (find_cgroup_path(root, version, cgroup_path))
            available_bytes =
                sl_min(available_bytes, get_mounts_available_bytes(root, version, cgroup_path));
    return available_bytes;
}
