/* Tests of atomic file replacement, with and without O_TMPFILE. */
#include "support/atomic_file.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static sl_atomic_file file;
static bool simulates_nfs;

/* Replaces the C library's open, to simulate a file system without O_TMPFILE. */
int simulate_open(const char *path, int flags, mode_t mode) __asm__("open");
int simulate_open(const char *path, int flags, mode_t mode) {
    if (!simulates_nfs || (flags & O_TMPFILE) != O_TMPFILE)
        return openat(AT_FDCWD, path, flags, mode);
    errno = EOPNOTSUPP;
    return -1;
}

static bool select_file_system(int file_system_index) {
    simulates_nfs = file_system_index == 1;
    return file_system_index < 2;
}

static void start_writing(const char *path) {
    cr_assert_eq(sl_atomic_open(&file, path, NULL), SORTLAB_OK);
    fputs("new", file.stream);
    fflush(file.stream);
}

Test(atomic_file, original_file_is_unchanged_until_commit) {
    for (int file_system_index = 0; select_file_system(file_system_index); file_system_index++) {
        run_shell_checked("printf old >a && chmod 640 a && ln -sf a link");
        start_writing("link");
        cr_assert(!simulates_nfs || access(file.temporary_path, F_OK) == 0);
        cr_assert_str_eq(read_file("a", NULL), "old");
        cr_assert_eq(sl_atomic_commit(&file, NULL), SORTLAB_OK);
        cr_assert_str_eq(run_shell_checked("cat a; stat -c ' %%a' a; readlink link; ls -A"),
                         "new 640\na\na\nlink\n");
    }
}

static void replace_file(const char *path) {
    start_writing(path);
    cr_assert_eq(sl_atomic_commit(&file, NULL), SORTLAB_OK);
}

Test(atomic_file, dangling_symlink_is_followed) {
    run_shell_checked("mkdir d; ln -s target d/second; ln -s d/second first");
    replace_file("first");
    cr_expect_str_eq(run_shell_checked("cat d/target; readlink first d/second"),
                     "newd/second\ntarget\n");
}

Test(atomic_file, replacement_keeps_acl) {
    if (run_shell("touch a b; chmod 600 a; setfacl -m u:1234:rw a && setfacl -d -m u:4321:rw .")
            .status != 0)
        cr_skip_test("this file system has no ACLs");
    const char *expected = run_shell_checked("getfacl -n a b");
    replace_file("a");
    replace_file("b");
    cr_expect_str_eq(run_shell_checked("getfacl -n a b"), expected);
}

Test(atomic_file, replacement_keeps_owner_or_fails) {
    if (run_shell("printf old >a; chmod 777 . a; chown 1234:4321 a").status != 0)
        cr_skip_test("requires permission to change file owners");
    replace_file("a");
    cr_expect_str_eq(run_shell_checked("stat -c %%u:%%g:%%a a; printf old >a"), "1234:4321:777\n");
    sortlab_error error;
    cr_assert_eq(seteuid(2345), 0);
    const sortlab_status status = sl_atomic_open(&file, "a", &error);
    cr_assert_eq(seteuid(0), 0);
    cr_expect(status == SORTLAB_IO && strstr(error.message, "keep its owner 1234"), "%s",
              error.message);
    cr_expect_str_eq(run_shell_checked("cat a; ls -A"), "olda\n");
}

/* Replaces the C library's fsync, to simulate a disk that reports its error only there. */
static bool fails_fsync;
int simulate_fsync(int descriptor) __asm__("fsync");
int simulate_fsync(int descriptor) {
    errno = EIO;
    return fails_fsync ? -1 : fdatasync(descriptor);
}

Test(atomic_file, replacement_is_synced_before_rename) {
    run_shell_checked("printf old >a");
    fails_fsync = true;
    start_writing("a");
    cr_expect_eq(sl_atomic_commit(&file, NULL), SORTLAB_IO);
    cr_expect_str_eq(run_shell_checked("cat a; ls -A"), "olda\n");
}

Test(atomic_file, discard_removes_temporary_file) {
    enter_scratch_directory();
    for (int file_system_index = 0; select_file_system(file_system_index); file_system_index++) {
        start_writing("a");
        sl_atomic_discard(&file);
        cr_assert_str_eq(run_shell_checked("ls -A"), "");
    }
}

Test(atomic_file, sigkill_leaves_no_temporary_file) {
    run_shell_checked("printf old >a");
    const int probe_descriptor = openat(AT_FDCWD, ".", O_WRONLY | O_TMPFILE, 0600);
    if (probe_descriptor < 0)
        cr_skip_test("this file system has no O_TMPFILE");
    close(probe_descriptor);
    if (fork() == 0) {
        if (sl_atomic_open(&file, "a", NULL) == SORTLAB_OK && fputs("new", file.stream) >= 0 &&
            fflush(file.stream) == 0)
            raise(SIGKILL);
        _exit(1);
    }
    int wait_status = 0;
    cr_assert(wait(&wait_status) > 0 && WIFSIGNALED(wait_status));
    cr_assert_str_eq(run_shell_checked("ls -A; cat a"), "a\nold");
}

Test(atomic_file, failed_write_preserves_original_and_removes_temporary_file) {
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    for (int file_system_index = 0; select_file_system(file_system_index); file_system_index++) {
        run_shell_checked("printf old >a");
        start_writing("a");
        sortlab_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, limit.rlim_max});
        fputs("more", file.stream);
        const sortlab_status status = sl_atomic_commit(&file, &error);
        setrlimit(RLIMIT_FSIZE, &limit);
        cr_assert_eq(status, SORTLAB_IO);
        cr_assert_str_eq(error.message, "cannot write a: File too large");
        cr_assert_str_eq(run_shell_checked("ls -A; cat a"), "a\nold");
    }
}

Test(atomic_file, commit_reports_full_disk) {
    sortlab_error error;
    start_writing("/dev/full");
    cr_assert_eq(sl_atomic_commit(&file, &error), SORTLAB_IO);
    cr_assert(strstr(error.message, "No space left"));
}

Test(atomic_file, descriptor_path_appends_to_existing_content) {
    run_shell_checked("printf old >log");
    FILE *log = fopen("log", "a");
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(log));
    start_writing(path);
    cr_assert_eq(sl_atomic_commit(&file, NULL), SORTLAB_OK);
    fclose(log);
    cr_assert_str_eq(read_file("log", NULL), "oldnew");
}
