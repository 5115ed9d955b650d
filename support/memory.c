/* Aligned allocation, and the available memory according to /proc, cgroups and rlimits. */
#include "support/memory.h"

#include "support/arithmetic.h"
#include "support/cgroup.h"
#include "support/error.h"
#include "support/procfs.h"
#include "support/units.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20 };

/* For smaller jobs, querying the available memory would take longer than the job itself. */
static const double MIN_CHECKED_BYTES = 16e6;

void *sl_allocate_array(uint64_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    const size_t alignment = bytes >= 2 * HUGE_PAGE_BYTES ? HUGE_PAGE_BYTES : SL_CACHE_LINE;
    void *memory = NULL;
    if (posix_memalign(&memory, alignment, sl_max(bytes, 1)) != 0)
        return NULL;
    if (alignment == HUGE_PAGE_BYTES)
        madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
}

/* `label` is the line of /proc/self/status that the limit applies to. */
static uint64_t get_rlimit_available_bytes(unsigned resource, const char *label) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return UINT64_MAX;
    const uint64_t used_bytes = sl_read_procfs_number("/proc/self", "status", label, 0) << 10;
    return limit.rlim_cur - sl_min(used_bytes, limit.rlim_cur);
}

uint64_t sl_get_installed_memory(void) {
    return (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* Uses MemAvailable: the free memory of sysinfo excludes the reclaimable page cache, so it would
 * reject jobs that fit. */
uint64_t sl_get_available_memory(void) {
    const uint64_t available_kib =
        sl_read_procfs_number("/proc", "meminfo", "MemAvailable:", sl_get_installed_memory() >> 10);
    return sl_min(sl_min(available_kib << 10, sl_get_cgroup_available_bytes("")),
                  sl_min(get_rlimit_available_bytes(RLIMIT_AS, "VmSize:"),
                         get_rlimit_available_bytes(RLIMIT_DATA, "VmData:")));
}

sortlab_status sl_check_memory(double bytes, const char *description, const char *hint,
                               sortlab_error *error) {
    if (bytes < MIN_CHECKED_BYTES)
        return SORTLAB_OK;
    const double available_bytes = (double)sl_get_available_memory();
    if (bytes <= available_bytes)
        return SORTLAB_OK;
    return SL_FAIL(error, SORTLAB_TOO_LARGE, "%s%swould need %s of memory, and %s is free%s%s",
                   description, *description ? " " : "", sl_format_bytes(bytes).text,
                   sl_format_bytes(available_bytes).text, *hint ? "; " : "", hint);
}
