/* Support for tests that need a GPU. */
#pragma once

#include "gpu/runtime/device.h"

#include <criterion/criterion.h>

/* Skips the test, with the reason, unless there is a GPU. */
static inline void require_gpu(void) {
    sl_gpu_info info;
    sortlab_error error;
    if (sl_gpu_get_info(&info, &error) != SORTLAB_OK)
        cr_skip_test("%s", error.message);
}
