/* Tests cancellation, checkpoint resumption and multi-rank runs, with one thread simulating each
 * rank. */
#include "enumerate/checkpoint.h"

#include "tests/enumerate/fixtures.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

enum { MAX_RANK_COUNT = 5 };

typedef struct mock_communicator {
    pthread_barrier_t barrier;
    uint64_t *values[MAX_RANK_COUNT];
    const sortlab_steps_job *job;
    sortlab_steps_options options;
    const sortlab_steps_job *last_rank_job; /* If not NULL, replaces `job` on the last rank. */
} mock_communicator;

typedef struct rank_state {
    mock_communicator *communicator;
    unsigned rank;
    sortlab_steps result;
    sortlab_status status;
    sortlab_error error;
} rank_state;

static void sum_over_threads(void *context, uint64_t *values, size_t count) {
    rank_state *self = context;
    mock_communicator *communicator = self->communicator;
    communicator->values[self->rank] = values;
    pthread_barrier_wait(&communicator->barrier);
    for (size_t i = 0; self->rank == 0 && i < count; i++) {
        for (unsigned rank = 1; rank < communicator->options.team.size; rank++)
            values[i] += communicator->values[rank][i];
        for (unsigned rank = 1; rank < communicator->options.team.size; rank++)
            communicator->values[rank][i] = values[i];
    }
    pthread_barrier_wait(&communicator->barrier);
}

static void *run_rank(void *context) {
    rank_state *self = context;
    omp_set_num_threads(1);
    sortlab_steps_options options = self->communicator->options;
    options.team = (sortlab_team){self->rank,        options.team.size, self->rank,
                                  options.team.size, sum_over_threads,  self};
    const bool has_other_job =
        self->communicator->last_rank_job && self->rank + 1 == options.team.size;
    self->status = sortlab_steps_count(has_other_job ? self->communicator->last_rank_job
                                                     : self->communicator->job,
                                       1, &options, &self->result, &self->error);
    return NULL;
}

static void run_ranks(mock_communicator *communicator, rank_state *ranks) {
    const unsigned rank_count = communicator->options.team.size;
    pthread_t threads[MAX_RANK_COUNT];
    pthread_barrier_init(&communicator->barrier, NULL, rank_count);
    for (unsigned rank = 0; rank < rank_count; rank++) {
        ranks[rank] = (rank_state){communicator, rank};
        pthread_create(&threads[rank], NULL, run_rank, &ranks[rank]);
    }
    for (unsigned rank = 0; rank < rank_count; rank++)
        pthread_join(threads[rank], NULL);
    pthread_barrier_destroy(&communicator->barrier);
}

static void expect_result_on_all_ranks(const sortlab_steps *expected, const sortlab_steps_job *job,
                                       sortlab_steps_options options) {
    rank_state ranks[MAX_RANK_COUNT];
    run_ranks(&(mock_communicator){.job = job, .options = options}, ranks);
    for (unsigned rank = 0; rank < options.team.size; rank++) {
        cr_assert_eq(ranks[rank].status, SORTLAB_OK);
        expect_equal_results(expected, ranks[rank].result, rank);
    }
}

Test(communicator, all_ranks_return_complete_result) {
    sortlab_network network = parse_schedule("hybrid", 8);
    const sortlab_steps_job job = {&network, 4, .inversions = true};
    sortlab_steps expected = count_steps(job, SORTLAB_SCALAR, SORTLAB_STEPS_ON_CPU);
    for (sortlab_engine engine = SORTLAB_SCALAR; sortlab_engine_name(engine); engine++)
        for (unsigned rank_count = 2; rank_count <= MAX_RANK_COUNT; rank_count += 3)
            expect_result_on_all_ranks(
                &expected, &job,
                (sortlab_steps_options){engine, SORTLAB_STEPS_ON_CPU, .team.size = rank_count});
    sortlab_steps_free(&expected);
    sortlab_network_free(&network);
}

Test(gpu, multiple_ranks_on_gpus_match_cpu) {
    require_gpu();
    sortlab_network network = parse_schedule("hybrid", 12);
    const sortlab_steps_job job = {&network, 3};
    sortlab_steps expected = count_steps(job, SORTLAB_CHAINS, SORTLAB_STEPS_ON_CPU);
    for (sortlab_engine engine = SORTLAB_EXHAUSTIVE; sortlab_engine_name(engine); engine++)
        expect_result_on_all_ranks(
            &expected, &job, (sortlab_steps_options){engine, SORTLAB_STEPS_ON_GPU, .team.size = 3});
    sortlab_steps_free(&expected);
    sortlab_network_free(&network);
}

/* Version 1 checkpoints of an interrupted job: hybrid, 8 wires, alphabet size 4. Every later
 * release must resume them. */
static const char *const stored_checkpoints[] = {
    "{\"format\":\"sortlab checkpoint\",\"version\":1,\"jobs\":\"7df40f7a32993c4f\","
    "\"work\":{\"0 scalar\":{\"units\":65536,\"done\":8193,\"sums\":[1,38,246,16,481,2206,2992,"
    "1868,345,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,"
    "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,117761,-57600,"
    "-23678,-4966,-9020,-11952,-7492,-2702,-351,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,"
    "0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,"
    "0,0,0,0,0,0,0,0,0,0,4148,3072,6440,5120,2972,3930,787,1612,3882,4926,3005,5689,3586,7577,"
    "5428]}},\"checksum\":\"7949c74b62b56f86\"}",
    "{\"format\":\"sortlab checkpoint\",\"version\":1,\"jobs\":\"7df40f7a32993c4f\","
    "\"work\":{\"0 exhaustive\":{\"units\":128,\"done\":17,\"sums\":[1,38,246,27,493,2256,3146,"
    "2091,406]}},\"checksum\":\"83cb5869f5d51b0a\"}",
    "{\"format\":\"sortlab checkpoint\",\"version\":1,\"jobs\":\"7df40f7a32993c4f\","
    "\"work\":{\"0 chains\":{\"units\":7,\"done\":1,\"sums\":[9,45,165,9,45,165,13,87,403,22,205,"
    "1168,38,452,2956,59,814,5761,75,1155,8751,81,1296,10000]}},"
    "\"checksum\":\"c725b018b5767b90\"}",
    "{\"format\":\"sortlab checkpoint\",\"version\":1,\"jobs\":\"7df40f7a32993c4f\","
    "\"work\":{\"0 chains\":{\"units\":7,\"done\":7,\"sums\":[9,45,165,9,45,165,13,87,403,22,205,"
    "1168,38,452,2956,59,814,5761,75,1155,8751,81,1296,10000,34,295,1444,42,451,2724,84,1242,"
    "8920,128,2262,18228,142,2640,21878,9,45,165,13,87,403,22,205,1168,32,363,2337,37,441,2907,"
    "80,821,4240,100,1389,9072,170,3299,26748,218,5077,47560,232,5717,55524,23,149,601,33,298,"
    "1531,52,640,4074,64,925,6725,69,1045,7853,9,45,165,34,295,1444,80,821,4240,86,949,5044,106,"
    "1557,10580,186,3751,31236,242,5863,56324,256,6561,65536,9,45,165,9,45,165,23,149,601,27,189,"
    "793,37,352,1877,60,774,5042,76,1164,8681,81,1296,10000]},\"0 pair sums\":{\"units\":46,"
    "\"done\":6,\"sums\":[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,65000,0,3500,0,0,0,1500,0,0,0,1500,"
    "0,0,0,3500,0,0,0,55000,0,0,0,5690,0,0,0,7760,0,0,0,5690,0,0,0,0,0,35860,0,1730,0,0,0,6608,0,"
    "0,0,6608,0,0,0,1730,0,0,0,19184,0,0,0,3299,0,0,0,5202,0,0,0,3299,0,0,0,0,0,7384,0,947,0,0,0,"
    "2064,0,0,0,2064,0,0,0,947]}},\"checksum\":\"807ac9e49db80545\"}",
};

Test(checkpoint, version_1_files_resume_with_any_rank_count) {
    sortlab_network network = parse_schedule("hybrid", 8);
    const sortlab_steps_job job = {&network, 4, .inversions = true};
    sortlab_steps expected = count_steps(job, SORTLAB_SCALAR, SORTLAB_STEPS_ON_CPU);
    for (size_t i = 0; i < sizeof stored_checkpoints / sizeof *stored_checkpoints; i++)
        for (unsigned rank_count = 1; rank_count <= 3; rank_count += 2) {
            write_file("saved", stored_checkpoints[i], strlen(stored_checkpoints[i]));
            const sortlab_steps_options options = {.checkpoint = "saved", .team.size = rank_count};
            expect_result_on_all_ranks(&expected, &job, options);
            cr_assert_str_neq(read_file("saved", NULL), stored_checkpoints[i]);
            expect_result_on_all_ranks(&expected, &job, options); /* The file is now complete. */
        }
    sortlab_steps_free(&expected);
    sortlab_network_free(&network);
}

static json_t *load_json_file(const char *path) {
    json_t *contents = json_load_file(path, 0, NULL);
    cr_assert_not_null(contents, "cannot load %s", path);
    return contents;
}

static json_t *get_entry(const json_t *contents, const char *entry_key) {
    return json_object_get(json_object_get(contents, "work"), entry_key);
}

/* Returns 0 past the end of the array, because the file omits trailing zeros. */
static uint64_t get_sum(const json_t *contents, const char *entry_key, size_t index) {
    return (uint64_t)json_integer_value(
        json_array_get(json_object_get(get_entry(contents, entry_key), "sums"), index));
}

/* Resumes a copy of `stored` whose sums are cleared. The sums that this produces must be
 * `complete` minus `stored`, which shows that exactly the remaining units were run. */
static void expect_completed_units_are_skipped(const sortlab_steps_job *job, const json_t *stored,
                                               const json_t *complete, const char *entry_key) {
    sl_checkpoint cleared_checkpoint = {"cleared", json_deep_copy(stored)};
    json_array_clear(json_object_get(get_entry(cleared_checkpoint.contents, entry_key), "sums"));
    cr_assert_eq(sl_checkpoint_write(&cleared_checkpoint, NULL), SORTLAB_OK);
    sl_checkpoint_close(&cleared_checkpoint);
    const sortlab_steps_options options = {.device = SORTLAB_STEPS_ON_CPU, .checkpoint = "cleared"};
    sortlab_steps result;
    /* The incomplete totals may be rejected, but only after the file is written. */
    if (sortlab_steps_count(job, 1, &options, &result, NULL) == SORTLAB_OK)
        sortlab_steps_free(&result);
    json_t *remainder = load_json_file("cleared");
    const size_t sum_count =
        json_array_size(json_object_get(get_entry(complete, entry_key), "sums"));
    for (size_t i = 0; i < sum_count; i++)
        cr_assert_eq(get_sum(stored, entry_key, i) + get_sum(remainder, entry_key, i),
                     get_sum(complete, entry_key, i), "entry \"%s\", sum %zu", entry_key, i);
    json_decref(remainder);
}

/* The files in tests/cases/checkpoints were written by sortlab 0.1.0, cancelled while the entry
 * `entry_key` was incomplete. Never regenerate them: they define the released format. */
static void check_released_checkpoint(const char *file_name, const char *entry_key,
                                      sortlab_engine engine, const char *schedule,
                                      uint32_t wire_count, sortlab_steps_job job) {
    run_shell_checked("cat '%s/checkpoints/%s' >resumed", SORTLAB_CASES_DIRECTORY, file_name);
    json_t *stored = load_json_file("resumed");
    const json_t *entry = get_entry(stored, entry_key);
    cr_assert_gt(json_array_size(json_object_get(entry, "sums")), 0);
    cr_assert_lt(json_integer_value(json_object_get(entry, "done")),
                 json_integer_value(json_object_get(entry, "units")));

    sortlab_network network = parse_schedule(schedule, wire_count);
    job.network = &network;
    const sortlab_steps_options fresh_options = {engine, SORTLAB_STEPS_ON_CPU, "fresh"};
    const sortlab_steps_options resume_options = {SORTLAB_FASTEST_ENGINE, SORTLAB_STEPS_ON_CPU,
                                                  "resumed"};
    sortlab_steps expected, actual;
    sortlab_error error;
    cr_assert_eq(sortlab_steps_count(&job, 1, &fresh_options, &expected, NULL), SORTLAB_OK);
    cr_assert_eq(sortlab_steps_count(&job, 1, &resume_options, &actual, &error), SORTLAB_OK, "%s",
                 error.message);
    cr_expect_eq(actual.plan.engine, engine);
    expect_equal_results(&expected, actual, 0);
    cr_expect_str_eq(read_file("resumed", NULL), read_file("fresh", NULL));

    json_t *complete = load_json_file("fresh");
    expect_completed_units_are_skipped(&job, stored, complete, entry_key);
    json_decref(complete);
    json_decref(stored);
    sortlab_steps_free(&expected);
    sortlab_network_free(&network);
}

Test(checkpoint, resumes_released_scalar_file) {
    check_released_checkpoint("scalar.json", "0 scalar", SORTLAB_SCALAR, "hybrid", 8,
                              (sortlab_steps_job){.letters = 5, .inversions = true});
}

Test(checkpoint, resumes_released_exhaustive_file) {
    check_released_checkpoint("exhaustive.json", "0 exhaustive", SORTLAB_EXHAUSTIVE, "hybrid", 16,
                              (sortlab_steps_job){.letters = 3});
}

Test(checkpoint, resumes_released_sampled_file) {
    check_released_checkpoint("exhaustive_sampled.json", "0 exhaustive", SORTLAB_EXHAUSTIVE, "ring",
                              32, (sortlab_steps_job){.samples = 300000, .seed = 7});
}

Test(checkpoint, resumes_released_chains_file) {
    check_released_checkpoint("chains.json", "0 chains", SORTLAB_CHAINS, "hybrid", 18,
                              (sortlab_steps_job){.letters = 5});
}

Test(checkpoint, resumes_released_pair_sums_file) {
    check_released_checkpoint("pair_sums.json", "0 pair sums", SORTLAB_CHAINS, "ring", 16,
                              (sortlab_steps_job){.letters = 4, .inversions = true});
}

static bool record_progress_and_cancel(void *context, double completed_fraction) {
    *(double *)context = completed_fraction;
    return false;
}

static void expect_shared_failure(mock_communicator communicator, sortlab_status expected_status,
                                  const char *expected_message) {
    rank_state ranks[MAX_RANK_COUNT];
    communicator.options.team.size = 3;
    run_ranks(&communicator, ranks);
    for (unsigned rank = 0; rank < communicator.options.team.size; rank++)
        cr_expect(ranks[rank].status == expected_status &&
                      strstr(ranks[rank].error.message, expected_message),
                  "%s", ranks[rank].error.message);
}

Test(communicator, single_rank_failure_propagates_to_all_ranks, .timeout = 60) {
    enter_scratch_directory();
    sortlab_network network = parse_schedule("ring", 8);
    const sortlab_steps_job job = {&network, 3}, invalid_job = {&network, 3, .samples = 1};
    expect_shared_failure(
        (mock_communicator){.job = &job,
                            .options.progress = {record_progress_and_cancel, &(double){0}}},
        SORTLAB_CANCELLED, "rank 0: cancelled");
    expect_shared_failure((mock_communicator){.job = &job, .options.checkpoint = "missing/saved"},
                          SORTLAB_IO, "missing/saved");
    expect_shared_failure((mock_communicator){.job = &job, .options.checkpoint = "."}, SORTLAB_IO,
                          "rank 0: cannot read");
    expect_shared_failure((mock_communicator){.job = &job, .last_rank_job = &invalid_job},
                          SORTLAB_INVALID, "rank 2: job->samples is 1");
    sortlab_network_free(&network);
}

Test(checkpoint, resume_skips_completed_jobs) {
    enter_scratch_directory();
    sortlab_network network = parse_schedule("ring", 8);
    const sortlab_steps_job jobs[] = {{&network, 3}, {&network, 3}};
    sortlab_steps results[2];
    double completed_fraction = 0;
    const sortlab_steps_options options = {
        .checkpoint = "saved", .progress = {record_progress_and_cancel, &completed_fraction}};
    for (int finished_job_count = 1; finished_job_count <= 2; finished_job_count++) {
        cr_assert_eq(sortlab_steps_count(jobs, 2, &options, results, NULL), SORTLAB_CANCELLED);
        cr_assert_float_eq(completed_fraction, finished_job_count / 2.0, 1e-9);
    }
    cr_assert_eq(sortlab_steps_count(jobs, 2, &options, results, NULL), SORTLAB_OK);
    expect_fraction(results[0].mean_steps, "30100/6561");
    expect_equal_results(&results[0], results[1], 0);
    sortlab_steps_free(&results[0]);
    sortlab_network_free(&network);
}

Test(checkpoint, rejects_truncated_or_corrupt_file) {
    sortlab_network network = parse_schedule("hybrid", 8);
    const sortlab_steps_job job = {&network, 4, .inversions = true};
    const sortlab_steps_options options = {.checkpoint = "saved"};
    sortlab_steps result;
    char text[1024];
    const size_t size = (size_t)snprintf(text, sizeof text, "%s", stored_checkpoints[0]);
    for (size_t i = 0; i < size; i++) {
        write_file("saved", text, i);
        cr_assert_eq(sortlab_steps_count(&job, 1, &options, &result, NULL), SORTLAB_INVALID);
        text[i] ^= 1;
        write_file("saved", text, size);
        cr_assert_eq(sortlab_steps_count(&job, 1, &options, &result, NULL), SORTLAB_INVALID);
        cr_assert_str_eq(read_file("saved", NULL), text);
        text[i] ^= 1;
    }
    sortlab_network_free(&network);
}

Test(checkpoint, rejects_inconsistent_sums_with_valid_checksum) {
    enter_scratch_directory();
    sortlab_network network = parse_schedule("hybrid", 8);
    const sortlab_steps_job job = {&network, 4, .inversions = true};
    static const char *const entry_keys[] = {"0 scalar", "0 exhaustive", "0 chains"};
    for (size_t i = 0; i < 3; i++) {
        sl_checkpoint edited_checkpoint = {"saved", json_loads(stored_checkpoints[i], 0, NULL)};
        json_t *entry =
            json_object_get(json_object_get(edited_checkpoint.contents, "work"), entry_keys[i]);
        json_array_set_new(json_object_get(entry, "sums"), 2, json_integer(1000000));
        cr_assert_eq(sl_checkpoint_write(&edited_checkpoint, NULL), SORTLAB_OK);
        sl_checkpoint_close(&edited_checkpoint);
        sortlab_steps result;
        sortlab_error error;
        const sortlab_steps_options options = {.checkpoint = "saved"};
        cr_assert_eq(sortlab_steps_count(&job, 1, &options, &result, &error), SORTLAB_INVALID);
        cr_expect(strstr(error.message, "that file is corrupt"), "%s", error.message);
    }
    sortlab_network_free(&network);
}
