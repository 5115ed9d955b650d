/* Allocation-failure tests of step counts, checkpoints, inversion counts and the search. */
#include "sortlab/inversions.h"
#include "sortlab/schedule.h"
#include "sortlab/search.h"
#include "support/error.h"
#include "tests/allocation/fault_injection.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <omp.h>

static sortlab_network hybrid_network;
static sortlab_steps_options steps_options = {.device = SORTLAB_STEPS_ON_CPU};

/* With one thread, the order of allocations is deterministic. */
static void init_suite(void) {
    omp_set_num_threads(1);
    cr_assert_eq(sortlab_schedule_parse(&hybrid_network, "hybrid",
                                        (sortlab_schedule_options){.wires = 4}, NULL),
                 SORTLAB_OK);
}

TestSuite(enumerate, .init = init_suite);

static sortlab_status count_steps(sortlab_error *error) {
    const sortlab_steps_job jobs[] = {{&hybrid_network, 3, .inversions = true},
                                      {&hybrid_network, 2}};
    sortlab_steps results[2];
    SL_TRY(sortlab_steps_count(jobs, 2, &steps_options, results, error));
    cr_assert_eq(mpq_cmp_ui(results[0].mean_steps, 124, 81), 0);
    cr_assert_eq(mpq_cmp_ui(results[1].mean_steps, 19, 16), 0);
    sortlab_steps_free(&results[0]);
    sortlab_steps_free(&results[1]);
    return SORTLAB_OK;
}

Test(enumerate, engines_handle_allocation_failure) {
    for (steps_options.engine = SORTLAB_SCALAR; sortlab_engine_name(steps_options.engine);
         steps_options.engine++)
        inject_allocation_failures(count_steps);
}

/* Each run resumes from the checkpoint of the previous run, so a failure must leave it valid. */
Test(enumerate, checkpoints_handle_allocation_failure) {
    enter_scratch_directory();
    steps_options.engine = SORTLAB_SCALAR;
    steps_options.checkpoint = "saved";
    inject_allocation_failures(count_steps);
    inject_allocation_failures(count_steps);
    cr_expect_str_eq(run_shell_checked("ls -A"), "saved\n");
}

static sortlab_status count_inversions(sortlab_error *error) {
    sortlab_inversions result;
    SL_TRY(sortlab_inversions_count(6, 3, (sortlab_progress){0}, &result, error));
    cr_assert_eq(mpq_cmp_ui(result.mean, 5, 1), 0);
    sortlab_inversions_free(&result);
    return SORTLAB_OK;
}

Test(enumerate, inversion_count_handles_allocation_failure) {
    inject_allocation_failures(count_inversions);
}

static sortlab_search_options search_options;
static double expected_mean;

static sortlab_status run_search(sortlab_error *error) {
    sortlab_search_result result;
    SL_TRY(sortlab_search(&search_options, &result, error));
    const double mean = mpq_get_d(result.steps.mean_steps);
    expected_mean = expected_mean > 0 ? expected_mean : mean;
    cr_assert_eq(mean, expected_mean, "%s", result.schedule);
    sortlab_search_free(&result);
    return SORTLAB_OK;
}

Test(enumerate, search_handles_allocation_failure) {
    static const sortlab_search_options cases[] = {
        {4, 3, .layers = SORTLAB_ANY_LAYERS, .work = 1000000},
        {6, 2, .layers = SORTLAB_REGULAR_LAYERS, .period = 2, .work = 1000000}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        search_options = cases[i];
        expected_mean = 0;
        cr_assert_eq(run_search(NULL), SORTLAB_OK);
        inject_allocation_failures(run_search);
    }
}
