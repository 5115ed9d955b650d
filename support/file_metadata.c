/* Copies ownership, permissions and extended attributes between files. */
#include "support/file_metadata.h"

#include "support/error.h"

#include <errno.h>
#include <linux/limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool has_prefix(const char *text, const char *prefix) {
    return !strncmp(text, prefix, strlen(prefix));
}

/* POSIX and NFSv4 ACLs are extended attributes in the "system" namespace. Returns an errno. */
static int copy_extended_attributes(int descriptor, const char *path) {
    /* The new file may have inherited the directory's default ACL. */
    fremovexattr(descriptor, "system.posix_acl_access");
    char *names = malloc(XATTR_LIST_MAX + XATTR_SIZE_MAX);
    if (!names)
        return ENOMEM;
    char *value = names + XATTR_LIST_MAX;
    const ssize_t list_size = listxattr(path, names, XATTR_LIST_MAX);
    int error_number = list_size < 0 && errno != ENOTSUP ? errno : 0;
    for (const char *name = names; name - names < list_size && !error_number;
         name += strlen(name) + 1) {
        const bool is_acl = has_prefix(name, "system.");
        if (!is_acl && !has_prefix(name, "user."))
            continue;
        const ssize_t size = getxattr(path, name, value, XATTR_SIZE_MAX);
        if ((size < 0 || fsetxattr(descriptor, name, value, (size_t)size, 0) != 0) && is_acl)
            error_number = errno;
    }
    free(names);
    return error_number;
}

sortlab_status sl_copy_file_metadata(int descriptor, const char *path, const struct stat *original,
                                     sortlab_error *error) {
    /* File systems with a fixed owner and mode, such as FAT, reject even a call that changes
     * nothing, so only differences are applied. */
    struct stat current;
    if (fstat(descriptor, &current) != 0 ||
        ((current.st_uid != original->st_uid || current.st_gid != original->st_gid) &&
         fchown(descriptor, original->st_uid, original->st_gid) != 0))
        return SL_FAIL(
            error, SORTLAB_IO,
            "cannot replace %s and keep its owner %u and group %u: %s; write to a new file", path,
            original->st_uid, original->st_gid, strerror(errno));
    int error_number = copy_extended_attributes(descriptor, path);
    if (error_number == ENOMEM)
        return SL_OUT_OF_MEMORY(error);
    if (!error_number && current.st_mode != original->st_mode &&
        fchmod(descriptor, original->st_mode & ALLPERMS) != 0)
        error_number = errno;
    if (error_number)
        return SL_FAIL(error, SORTLAB_IO,
                       "cannot replace %s and keep its mode and ACL: %s; write to a new file", path,
                       strerror(error_number));
    return SORTLAB_OK;
}
