/* Draws the progress line, from a library callback or from a timer thread. */
#include "cli/framework/progress.h"

#include "support/clock.h"
#include "support/units.h"

#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

/* Also the delay before the first draw, so that short jobs print nothing. */
static const double REDRAW_INTERVAL_SECONDS = 0.3;

static struct {
    char label[48]; /* Short enough that the line never wraps. */
    double start_time, last_draw_time;
    bool is_visible;
} progress_line;

static bool draw_progress(void *context, double fraction_done) {
    (void)context;
    const double now = sl_get_monotonic_seconds();
    if (now - progress_line.last_draw_time < REDRAW_INTERVAL_SECONDS || fraction_done <= 0)
        return true;
    const double remaining_seconds =
        (now - progress_line.start_time) * fmax(1 - fraction_done, 0) / fraction_done;
    fprintf(stderr, "\r%s: %.0f%%, %s left\033[K", progress_line.label, floor(100 * fraction_done),
            sl_format_seconds(fmax(ceil(remaining_seconds), 2)).text);
    progress_line.last_draw_time = now;
    progress_line.is_visible = true;
    return true;
}

sortlab_progress cli_progress_begin(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(progress_line.label, sizeof progress_line.label, format, arguments);
    va_end(arguments);
    progress_line.start_time = progress_line.last_draw_time = sl_get_monotonic_seconds();
    return (sortlab_progress){.report = isatty(STDERR_FILENO) ? draw_progress : NULL};
}

/* The timer thread sleeps in a timed lock of `mutex`, which the main thread holds until
 * cli_progress_end. */
static struct {
    pthread_t thread;
    pthread_mutex_t mutex;
    bool is_running;
    _Atomic size_t finished_count;
    size_t job_count;
} timer = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static void *draw_elapsed_time(void *context) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    for (deadline.tv_sec++; pthread_mutex_timedlock(&timer.mutex, &deadline) != 0;
         deadline.tv_sec++) {
        fprintf(stderr, "\r%s: ", progress_line.label);
        if (timer.job_count > 1)
            fprintf(stderr, "%zu of %zu done, ", timer.finished_count, timer.job_count);
        fprintf(stderr, "%.0f s elapsed\033[K",
                sl_get_monotonic_seconds() - progress_line.start_time);
        progress_line.is_visible = true;
    }
    pthread_mutex_unlock(&timer.mutex);
    return context;
}

void cli_progress_begin_timer(const char *label, size_t job_count) {
    if (!cli_progress_begin("%s", label).report)
        return;
    timer.job_count = job_count;
    timer.finished_count = 0;
    pthread_mutex_lock(&timer.mutex);
    timer.is_running = pthread_create(&timer.thread, NULL, draw_elapsed_time, NULL) == 0;
    if (!timer.is_running)
        pthread_mutex_unlock(&timer.mutex);
}

void cli_progress_finish_job(void) {
    timer.finished_count++;
}

void cli_progress_end(void) {
    if (timer.is_running) {
        timer.is_running = false;
        pthread_mutex_unlock(&timer.mutex);
        pthread_join(timer.thread, NULL);
    }
    if (progress_line.is_visible)
        fputs("\r\033[K", stderr);
    progress_line.is_visible = false;
}
