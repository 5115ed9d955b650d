/* Job grouping and confidence intervals for the output of `sortlab steps`. */
#include "cli/commands/steps/batch.h"

#include "cli/framework/options.h"
#include "support/statistics.h"

#include <math.h>

static bool has_same_inputs(const sortlab_steps_job *a, const sortlab_steps_job *b) {
    return a->network->wires == b->network->wires && a->letters == b->letters;
}

bool cli_steps_is_first_in_group(const cli_steps_batch *batch, size_t job_index) {
    for (size_t i = 0; i < job_index; i++)
        if (has_same_inputs(&batch->jobs[i], &batch->jobs[job_index]))
            return false;
    return true;
}

size_t cli_steps_find_next_in_group(const cli_steps_batch *batch, size_t job_index) {
    size_t next = job_index + 1;
    while (next < batch->job_count && !has_same_inputs(&batch->jobs[job_index], &batch->jobs[next]))
        next++;
    return next;
}

cli_confidence_interval cli_steps_compute_wilson_interval(const sortlab_steps *result,
                                                          size_t step) {
    const double sample_count = mpz_get_d(result->inputs),
                 success_count = mpz_get_d(result->histogram[step]);
    const double z = sl_compute_student_t_95(INFINITY), center = success_count + z * z / 2;
    const double half_width =
        z * sqrt(success_count * (sample_count - success_count) / sample_count + z * z / 4);
    return (cli_confidence_interval){fmax((center - half_width) / (sample_count + z * z), 0),
                                     fmin((center + half_width) / (sample_count + z * z), 1)};
}

bool cli_steps_has_sorted_all_inputs(const sortlab_steps *result) {
    return mpz_sgn(result->unsorted) == 0;
}

const char *cli_steps_get_device_name(sortlab_steps_plan plan) {
    return cli_device_names[plan.on_gpu ? DEVICE_GPU : DEVICE_CPU];
}
