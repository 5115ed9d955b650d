/* Fuzzes resuming one small job from a checkpoint. Each input is tried unmodified, and with a
 * recomputed checksum so that corrupt contents reach the engines. */
#include "enumerate/checkpoint.h"
#include "sortlab/schedule.h"
#include "tests/fuzz/fuzz.h"

#include <unistd.h>

static char path[] = "/dev/shm/sortlab-fuzz-XXXXXX"; /* Disk I/O would limit the execution rate. */
static sortlab_network network;

static void destroy_fixture(void) {
    unlink(path);
    sortlab_network_free(&network);
}

static void init_fixture(void) {
    CHECK(close(mkstemp(path)) == 0);
    CHECK(sortlab_schedule_parse(&network, "hybrid", (sortlab_schedule_options){.wires = 4},
                                 NULL) == SORTLAB_OK);
    atexit(destroy_fixture);
}

/* An accepted checkpoint gives nonnegative counts, and resuming from the rewritten file gives the
 * same result. */
static void check_checkpoint_resume(void) {
    const sortlab_steps_job job = {&network, 3, .inversions = true};
    const sortlab_steps_options options = {.device = SORTLAB_STEPS_ON_CPU, .checkpoint = path};
    sortlab_steps first_result, second_result;
    sortlab_error error = {""};
    if (!is_input_accepted(sortlab_steps_count(&job, 1, &options, &first_result, &error), &error))
        return;
    CHECK(sortlab_steps_count(&job, 1, &options, &second_result, NULL) == SORTLAB_OK);
    CHECK(first_result.max_steps == second_result.max_steps &&
          mpq_equal(first_result.mean_steps, second_result.mean_steps) &&
          mpq_equal(first_result.mean_exchanges, second_result.mean_exchanges));
    CHECK(mpz_sgn(first_result.unsorted) >= 0);
    for (size_t step_count = 0; step_count <= first_result.max_steps; step_count++)
        CHECK(mpz_sgn(first_result.histogram[step_count]) >= 0);
    sortlab_steps_free(&first_result);
    sortlab_steps_free(&second_result);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!network.wires)
        init_fixture();
    FILE *file = fopen(path, "w");
    CHECK(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    check_checkpoint_resume();
    sl_checkpoint edited_checkpoint = {path, json_loadb((const char *)data, size, 0, NULL), 0};
    if (json_is_object(edited_checkpoint.contents)) {
        CHECK(sl_checkpoint_write(&edited_checkpoint, NULL) == SORTLAB_OK);
        check_checkpoint_resume();
    }
    sl_checkpoint_close(&edited_checkpoint);
    return 0;
}
