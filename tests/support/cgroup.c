/* Tests of cgroup limit parsing, on mock /proc and /sys trees in the scratch directory. */
#include "support/cgroup.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>

static void write_cgroup_file(const char *path, const char *text) {
    run_shell_checked("mkdir -p \"$(dirname %s)\" && echo '%s' >%s", path, text, path);
}

Test(cgroup, missing_files_report_no_limit) {
    enter_scratch_directory();
    cr_assert_eq(sl_get_cgroup_available_bytes("."), UINT64_MAX);
}

Test(cgroup, version_2_uses_minimum_over_nested_groups) {
    write_cgroup_file("proc/self/cgroup", "0::/job/step/task");
    write_cgroup_file("proc/self/mountinfo",
                      "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
                      "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
    write_cgroup_file("sys/fs/cgroup/job/step/task/memory.max", "max");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), UINT64_MAX);
    write_cgroup_file("sys/fs/cgroup/job/step/memory.max", "5000");
    write_cgroup_file("sys/fs/cgroup/job/step/memory.stat",
                      "anon 1000\nfile 3000\nshmem 200\nanon_thp 7");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 3800);
    write_cgroup_file("sys/fs/cgroup/job/memory.max", "9000");
    write_cgroup_file("sys/fs/cgroup/job/memory.stat", "anon 8000");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 1000);
    write_cgroup_file("sys/fs/cgroup/job/memory.stat", "anon 9001");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 0);
}

Test(cgroup, version_2_reads_limit_in_namespace) {
    write_cgroup_file("proc/self/cgroup", "0::/");
    write_cgroup_file("proc/self/mountinfo",
                      "30 22 0:26 / /sys/fs/cgroup ro - cgroup2 cgroup rw,nsdelegate");
    write_cgroup_file("sys/fs/cgroup/memory.max", "4096");
    write_cgroup_file("sys/fs/memory.max", "1");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 4096);
}

Test(cgroup, version_1_reads_limit_from_subtree_mount) {
    write_cgroup_file("proc/self/cgroup", "5:pids:/other\n4:cpu,memory:/docker/abc/inner\n0::/");
    write_cgroup_file("proc/self/mountinfo",
                      "31 22 0:27 /docker/abc /groups/both ro - cgroup x rw,cpu,memory\n"
                      "32 22 0:28 / /groups/pids ro - cgroup x rw,pids");
    write_cgroup_file("groups/pids/memory.stat", "hierarchical_memory_limit 1");
    write_cgroup_file("groups/both/memory.stat", "hierarchical_memory_limit 9223372036854771712");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), UINT64_MAX);
    write_cgroup_file("groups/both/memory.stat",
                      "rss 1\nhierarchical_memory_limit 9000\ntotal_rss 2000");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 7000);
    write_cgroup_file("groups/both/inner/memory.stat",
                      "hierarchical_memory_limit 3000\ntotal_shmem 500");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 2500);
    write_cgroup_file("proc/self/cgroup", "4:cpu,memory:/docker/abcdef/inner");
    cr_expect_eq(sl_get_cgroup_available_bytes("."), 7000);
}
