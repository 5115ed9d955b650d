/* Tests of allocation, the available memory, and unit formatting. */
#include "support/memory.h"
#include "support/procfs.h"
#include "support/units.h"

#include <criterion/criterion.h>
#include <sys/resource.h>

Test(memory, allocate_rejects_size_overflow) {
    cr_assert_null(sl_allocate_array(UINT64_MAX / 2, 4));
}

Test(memory, available_memory_is_in_plausible_range) {
    const uint64_t available_bytes = sl_get_available_memory();
    cr_assert(available_bytes > 1 << 20 && available_bytes < 1ULL << 50);
}

Test(memory, available_memory_respects_rlimits) {
    static const struct {
        int resource;
        const char *label;
    } limits[] = {{RLIMIT_AS, "VmSize:"}, {RLIMIT_DATA, "VmData:"}};
    for (int i = 0; i < 2; i++) {
        struct rlimit original_limit;
        getrlimit(limits[i].resource, &original_limit);
        const uint64_t used_bytes =
            sl_read_procfs_number("/proc/self", "status", limits[i].label, 0) << 10;
        setrlimit(limits[i].resource,
                  &(struct rlimit){used_bytes + (32 << 20), original_limit.rlim_max});
        const uint64_t available_bytes = sl_get_available_memory();
        setrlimit(limits[i].resource, &original_limit);
        cr_expect(available_bytes > 16 << 20 && available_bytes <= 33 << 20, "%s %lu",
                  limits[i].label, available_bytes);
    }
}

Test(units, format_selects_unit_by_magnitude) {
    const sl_quantity bytes = sl_format_bytes(1.12e9), time = sl_format_seconds(4e8);
    cr_assert_str_eq(bytes.text, "1.04 GiB");
    cr_assert_str_eq(time.text, "12.7 years");
}
