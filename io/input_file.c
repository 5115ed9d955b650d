/* Maps input files, copies them, and detects concurrent modification. */
#include "io/input_file.h"

#include "support/arithmetic.h"
#include "support/error.h"
#include "support/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK_BYTES = 2 << 20 }; /* One huge page, so that no two threads fault on the same page. */

sortlab_status sl_map_input(sl_input_file *file, const char *path, sortlab_error *error) {
    *file = (sl_input_file){path, "", .descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    const char *error_message = NULL;
    if (file->descriptor < 0 || fstat(file->descriptor, &file->status) != 0) {
        error_message = strerror(errno);
    } else if (!S_ISREG(file->status.st_mode)) {
        error_message = "it is not a regular file";
    } else if (file->status.st_size) {
        const size_t size = (size_t)file->status.st_size;
        void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file->descriptor, 0);
        if (mapping != MAP_FAILED) {
            file->bytes = file->mapping = mapping;
            file->size = size;
            return SORTLAB_OK;
        }
        error_message = strerror(errno);
    }
    if (file->descriptor >= 0)
        close(file->descriptor);
    return error_message ? SL_FAIL(error, SORTLAB_IO, "cannot read %s: %s", path, error_message)
                         : SORTLAB_OK;
}

sortlab_status sl_snapshot_input(sl_input_file *file, sortlab_error *error) {
    SL_TRY(sl_check_memory((double)file->size, "a copy of the input", "", error));
    char *snapshot = sl_allocate_array(file->size, 1);
    if (!snapshot)
        return SL_OUT_OF_MEMORY(error);
#pragma omp parallel for if (file->size > CHUNK_BYTES)
    for (size_t offset = 0; offset < file->size; offset += CHUNK_BYTES)
        memcpy(snapshot + offset, file->bytes + offset, sl_min(CHUNK_BYTES, file->size - offset));
    file->bytes = file->snapshot = snapshot;
    return SORTLAB_OK;
}

/* Compares the content, because writes through a shared mapping need not update the mtime. */
static bool matches_snapshot(const sl_input_file *file) {
    const char *mapping = file->mapping;
    bool is_equal = true;
#pragma omp parallel for reduction(&& : is_equal) if (file->size > CHUNK_BYTES)
    for (size_t offset = 0; offset < file->size; offset += CHUNK_BYTES)
        is_equal = is_equal && !memcmp(mapping + offset, file->bytes + offset,
                                       sl_min(CHUNK_BYTES, file->size - offset));
    return is_equal;
}

static bool has_same_size_and_mtime(const sl_input_file *file) {
    struct stat current_status;
    return fstat(file->descriptor, &current_status) == 0 &&
           current_status.st_size == file->status.st_size &&
           current_status.st_mtim.tv_sec == file->status.st_mtim.tv_sec &&
           current_status.st_mtim.tv_nsec == file->status.st_mtim.tv_nsec;
}

sortlab_status sl_check_input_unchanged(const sl_input_file *file, sortlab_error *error) {
    if (!file->mapping ||
        (has_same_size_and_mtime(file) && (!file->snapshot || matches_snapshot(file))))
        return SORTLAB_OK;
    return SL_FAIL(error, SORTLAB_IO, "%s changed while it was being read", file->path);
}

void sl_close_input(sl_input_file *file) {
    if (file->mapping) {
        munmap(file->mapping, file->size);
        close(file->descriptor);
    }
    free(file->snapshot);
    *file = (sl_input_file){0};
}
