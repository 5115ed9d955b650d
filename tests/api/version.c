/* Checks that sortlab_get_version and the version macros agree. */
#include "sortlab/version.h"

#include <criterion/criterion.h>
#include <stdio.h>

Test(version, library_version_matches_macros) {
    char expected[32];
    snprintf(expected, sizeof expected, "%d.%d.%d", SORTLAB_VERSION_MAJOR, SORTLAB_VERSION_MINOR,
             SORTLAB_VERSION_PATCH);
    cr_expect_str_eq(SORTLAB_VERSION_STRING, expected);
    cr_expect_str_eq(sortlab_get_version(), expected);
}
