/* Intercepts sl_jit_load in a suite that is linked with --wrap=sl_jit_load. Include it in one file
 * of the suite. After a failed load the library silently falls back to its precompiled kernel, so
 * the wrapper reports every failure that the test did not inject. */
#pragma once

#include "gpu/runtime/jit.h"

#include <criterion/criterion.h>

static bool injects_jit_failure;
static unsigned injected_jit_failure_count;

__typeof__(sl_jit_load) call_jit_load __asm__("__real_sl_jit_load");
__typeof__(sl_jit_load) intercept_jit_load __asm__("__wrap_sl_jit_load");

sortlab_status intercept_jit_load(sl_jit_kernel *kernel, const sl_jit_source *source,
                                  sortlab_error *error) {
    if (injects_jit_failure) {
        injected_jit_failure_count++;
        return call_jit_load(kernel, &(sl_jit_source){"syntax error", source->kernel_name}, error);
    }
    sortlab_error cause = {0};
    const sortlab_status status = call_jit_load(kernel, source, &cause);
    cr_expect_eq(status, SORTLAB_OK, "%s", cause.message);
    return status;
}
