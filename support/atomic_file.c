/* Atomic file replacement: write a temporary file in the target's directory, then rename it. */
#include "support/atomic_file.h"

#include "support/error.h"
#include "support/file_metadata.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static const char DESCRIPTOR_DIRECTORY[] = "/proc/self/fd/";

static sortlab_status report_write_error(const char *path, int error_number, sortlab_error *error) {
    return SL_FAIL(error, SORTLAB_IO, "cannot write %s: %s", path, strerror(error_number));
}

/* Returns a descriptor, or -1 with errno set. mkstemp is unsuitable because it ignores the
 * umask. */
static int create_temporary_file(sl_atomic_file *file, mode_t mode) {
    unsigned long long random_suffix = 0;
    if (getentropy(&random_suffix, sizeof random_suffix) != 0)
        return -1;
    const char *slash = strrchr(file->target_path, '/');
    char directory[PATH_MAX];
    snprintf(directory, sizeof directory, "%.*s.", slash ? (int)(slash + 1 - file->target_path) : 0,
             file->target_path);
    snprintf(file->temporary_path, sizeof file->temporary_path, "%ssortlab-%016llx", directory,
             random_suffix);
    const int flags = O_WRONLY | O_CLOEXEC;
    const int unnamed_descriptor =
        access(DESCRIPTOR_DIRECTORY, X_OK) == 0 ? open(directory, flags | O_TMPFILE, mode) : -1;
    file->is_unnamed = unnamed_descriptor >= 0;
    return file->is_unnamed ? unnamed_descriptor
                            : open(file->temporary_path, flags | O_CREAT | O_EXCL, mode);
}

/* Whether `path` names an open descriptor. A rename over the underlying file would discard the
 * content that a shell's >> redirection preserves. */
static bool is_descriptor_path(const char *path) {
    return !strcmp(path, "/dev/stdout") || !strcmp(path, "/dev/stderr") ||
           !strncmp(path, "/dev/fd/", strlen("/dev/fd/")) ||
           !strncmp(path, DESCRIPTOR_DIRECTORY, strlen(DESCRIPTOR_DIRECTORY));
}

bool sl_follow_symlinks(const char *path, char target[PATH_MAX]) {
    enum { MAX_SYMLINK_COUNT = 40 }; /* Linux's limit. */
    char link_text[PATH_MAX];
    size_t directory_length = 0;
    for (int i = 0; i <= MAX_SYMLINK_COUNT; i++, path = link_text) {
        if (directory_length + strlen(path) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(target + directory_length, path, strlen(path) + 1);
        const ssize_t length = readlink(target, link_text, sizeof link_text - 1);
        if (length < 0)
            return errno == EINVAL || errno == ENOENT;
        link_text[length] = '\0';
        directory_length = *link_text == '/' ? 0 : (size_t)(basename(target) - target);
    }
    errno = ELOOP;
    return false;
}

sortlab_status sl_atomic_open(sl_atomic_file *file, const char *path, sortlab_error *error) {
    *file = (sl_atomic_file){.path = path};
    struct stat original;
    const bool exists = stat(path, &original) == 0;
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT || !*path)
        return report_write_error(path, errno, error);
    if (exists && (!S_ISREG(original.st_mode) || is_descriptor_path(path))) {
        file->stream = fopen(path, S_ISREG(original.st_mode) ? "ae" : "we");
        return file->stream ? SORTLAB_OK : report_write_error(path, errno, error);
    }
    file->is_durable = exists;
    /* A replacement has mode 0600 until it receives the original file's permissions. */
    const int descriptor = sl_follow_symlinks(path, file->target_path)
                               ? create_temporary_file(file, exists ? 0600 : 0666)
                               : -1;
    if (descriptor < 0)
        return report_write_error(path, errno, error);
    const sortlab_status status =
        exists ? sl_copy_file_metadata(descriptor, path, &original, error) : SORTLAB_OK;
    if (status == SORTLAB_OK && (file->stream = fdopen(descriptor, "w")) != NULL)
        return SORTLAB_OK;
    close(descriptor);
    sl_atomic_discard(file);
    return status == SORTLAB_OK ? SL_OUT_OF_MEMORY(error) : status;
}

/* Names an O_TMPFILE file `temporary_path`. linkat cannot replace the target, so a rename
 * follows. */
static int link_temporary_file(const sl_atomic_file *file) {
    char descriptor_path[sizeof DESCRIPTOR_DIRECTORY + 16];
    snprintf(descriptor_path, sizeof descriptor_path, "%s%d", DESCRIPTOR_DIRECTORY,
             fileno(file->stream));
    return linkat(AT_FDCWD, descriptor_path, AT_FDCWD, file->temporary_path, AT_SYMLINK_FOLLOW);
}

sortlab_status sl_atomic_flush(sl_atomic_file *file, sortlab_error *error) {
    const bool needs_sync = file->is_durable && *file->temporary_path;
    if (fflush(file->stream) == 0 && !ferror(file->stream) &&
        (!needs_sync || fsync(fileno(file->stream)) == 0))
        return SORTLAB_OK;
    const int error_number = errno ? errno : EIO;
    sl_atomic_discard(file);
    return report_write_error(file->path, error_number, error);
}

sortlab_status sl_atomic_commit(sl_atomic_file *file, sortlab_error *error) {
    SL_TRY(sl_atomic_flush(file, error));
    int error_number = file->is_unnamed && link_temporary_file(file) != 0 ? errno : 0;
    if (fclose(file->stream) != 0 && !error_number)
        error_number = errno;
    file->stream = NULL;
    if (!error_number && *file->temporary_path &&
        rename(file->temporary_path, file->target_path) != 0)
        error_number = errno;
    if (!error_number)
        return SORTLAB_OK;
    sl_atomic_discard(file);
    return report_write_error(file->path, error_number, error);
}

void sl_atomic_discard(sl_atomic_file *file) {
    if (file->stream)
        fclose(file->stream);
    file->stream = NULL;
    if (*file->temporary_path)
        unlink(file->temporary_path);
}
