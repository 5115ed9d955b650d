/* Runs gnuplot as a child process on a figure's script. */
#include "plots/figure.h"

#include "support/arithmetic.h"
#include "support/error.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

sortlab_status sl_get_image_format(const char *path, sl_image_format *format,
                                   sortlab_error *error) {
    static const char *const extensions[] = {
        [SL_SVG] = ".svg", [SL_PNG] = ".png", [SL_PDF] = ".pdf"};
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < SL_LENGTH(extensions); i++)
        if (strcasecmp(extension, extensions[i]) == 0) {
            *format = (sl_image_format)i;
            return SORTLAB_OK;
        }
    return SL_FAIL(error, SORTLAB_INVALID,
                   "cannot plot to %s: expected the extension .svg, .png or .pdf", path);
}

/* An anonymous in-memory file, so that plotting does not depend on free space in /tmp. */
static FILE *open_memory_file(void) {
    const int descriptor = memfd_create("sortlab", MFD_CLOEXEC);
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
    if (descriptor >= 0 && !stream)
        close(descriptor);
    return stream;
}

static sortlab_status report_system_error(int error_number, sortlab_error *error) {
    return SL_FAIL(error, SORTLAB_IO, "cannot plot: %s", strerror(error_number));
}

static sortlab_status report_gnuplot_failure(FILE *log, sortlab_error *error) {
    char line[256], last_line[256] = "no error message";
    rewind(log);
    while (fgets(line, sizeof line, log))
        if (line[strspn(line, " \t\n")])
            snprintf(last_line, sizeof last_line, "%.*s", (int)strcspn(line, "\n"), line);
    return SL_FAIL(error, SORTLAB_IO, "gnuplot failed: %s", last_line + strspn(last_line, " \t"));
}

/* `descriptors` become the child's standard input, output and error. Returns an errno value. */
static int spawn_gnuplot(pid_t *child_pid, const int descriptors[3]) {
    char *const arguments[] = {"gnuplot", "--default-settings", NULL};
    posix_spawn_file_actions_t actions;
    int error_number = posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < 3 && !error_number; i++)
        error_number = posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    if (!error_number)
        error_number = posix_spawnp(child_pid, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error_number;
}

/* gnuplot ignores write errors, so it writes to a pipe that this process copies to `image`. */
static sortlab_status run_gnuplot(FILE *script, FILE *image, FILE *log, sortlab_error *error) {
    int pipe_descriptors[2];
    if (pipe2(pipe_descriptors, O_CLOEXEC) != 0)
        return report_system_error(errno, error);
    pid_t child_pid = 0;
    const int error_number =
        spawn_gnuplot(&child_pid, (int[]){fileno(script), pipe_descriptors[1], fileno(log)});
    close(pipe_descriptors[1]);
    char buffer[BUFSIZ];
    for (ssize_t bytes_read;
         (bytes_read = TEMP_FAILURE_RETRY(read(pipe_descriptors[0], buffer, sizeof buffer))) > 0;)
        fwrite(buffer, 1, (size_t)bytes_read, image);
    close(pipe_descriptors[0]);
    if (error_number == ENOENT)
        return SL_FAIL(error, SORTLAB_IO,
                       "cannot plot without gnuplot; install the package gnuplot-nox");
    if (error_number)
        return SL_FAIL(error, SORTLAB_IO, "cannot plot: gnuplot did not start: %s",
                       strerror(error_number));
    int wait_status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child_pid, &wait_status, 0)) < 0 || wait_status != 0)
        return report_gnuplot_failure(log, error);
    return SORTLAB_OK;
}

sortlab_status sl_figure_draw(const sl_figure *figure, sl_image_format format, FILE *image,
                              sortlab_error *error) {
    FILE *script = open_memory_file(), *log = script ? open_memory_file() : NULL;
    if (log)
        sl_figure_write_script(figure, format, script);
    const sortlab_status status = log && fseek(script, 0, SEEK_SET) == 0 && !ferror(script)
                                      ? run_gnuplot(script, image, log, error)
                                      : report_system_error(errno, error);
    if (script)
        fclose(script);
    if (log)
        fclose(log);
    return status;
}
