/* Selects an engine and a device for a job from their estimated time and memory. */
#pragma once

#include "enumerate/engine.h"

/* Returns NULL for SORTLAB_FASTEST_ENGINE and for values past the last engine. */
const sl_engine_ops *sl_get_engine_ops(sortlab_engine engine);

typedef struct sl_plan {
    sortlab_steps_plan public_plan;
    /* The part of public_plan.seconds spent in sl_pair_sums_engine; 0 if the plan does not use
     * it. */
    double pair_sum_seconds;
} sl_plan;

/* Selects the fastest plan that `options` allows and that fits the time and memory limits. If there
 * is none, the message gives the reason for each engine. May initialize CUDA. */
sortlab_status sl_plan_job(const sortlab_steps_job *job, const sortlab_steps_options *options,
                           sl_plan *plan, sortlab_error *error);
