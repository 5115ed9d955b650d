/* Allocator wrappers that fail at a chosen allocation index. */
#include "tests/allocation/fault_injection.h"

#include <criterion/criterion.h>
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static _Atomic long allocation_count;
static long first_failure_index = -1;
static bool is_failure_persistent;

static bool should_fail_allocation(void) {
    const long index = allocation_count++;
    if (first_failure_index < 0 ||
        (is_failure_persistent ? index < first_failure_index : index != first_failure_index))
        return false;
    errno = ENOMEM;
    return true;
}

#define WRAP_ALLOCATOR(type, name, failure_result, parameters, arguments)                          \
    type real_##name parameters __asm__("__real_" #name);                                          \
    type failing_##name parameters __asm__("__wrap_" #name);                                       \
    type failing_##name parameters {                                                               \
        return should_fail_allocation() ? (failure_result) : real_##name arguments;                \
    }

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
WRAP_ALLOCATOR(void *, malloc, NULL, (size_t size), (size))
WRAP_ALLOCATOR(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP_ALLOCATOR(void *, realloc, NULL, (void *pointer, size_t size), (pointer, size))
WRAP_ALLOCATOR(void *, reallocarray, NULL, (void *pointer, size_t count, size_t size), (pointer, count, size))
WRAP_ALLOCATOR(int, posix_memalign, ENOMEM, (void **result, size_t alignment, size_t size), (result, alignment, size))
WRAP_ALLOCATOR(char *, strdup, NULL, (const char *text), (text))
WRAP_ALLOCATOR(char *, strndup, NULL, (const char *text, size_t max_length), (text, max_length))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

void inject_allocation_failures(sortlab_status (*operation)(sortlab_error *error)) {
    json_set_alloc_funcs(failing_malloc, free);
    long failure_count = 0;
    for (long run_index = 0, max_allocation_count = 1; run_index / 2 < max_allocation_count;
         run_index++) {
        sortlab_error error = {""};
        allocation_count = 0;
        first_failure_index = run_index / 2;
        is_failure_persistent = run_index % 2;
        const sortlab_status status = operation(&error);
        first_failure_index = -1;
        max_allocation_count =
            allocation_count > max_allocation_count ? allocation_count : max_allocation_count;
        failure_count += status != SORTLAB_OK;
        cr_assert(status == SORTLAB_OK ||
                      (status == SORTLAB_NO_MEMORY && strstr(error.message, "out of memory")),
                  "allocation %ld: status %d: %s", run_index / 2, status, error.message);
    }
    cr_assert_gt(failure_count, 0);
    cr_assert_eq(operation(NULL), SORTLAB_OK);
}
