/* SorterHunter's files state the mean exchanges over all permutations: exactly up to 16 wires, and
 * with a standard error above. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_WIRE_COUNT = 22 };

static double get_json_number(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

Test(mean_exchanges, match_published_sorterhunter_values) {
    const char *corpus = getenv("SORTLAB_CORPUS");
    if (!corpus)
        cr_skip_test("SORTLAB_CORPUS is not set");
    char pattern[4096];
    snprintf(pattern, sizeof pattern, "%s/sorterhunter/low-mean-swaps/*.json", corpus);
    glob_t files;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0);
    int exact_count = 0;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        json_t *file = json_load_file(files.gl_pathv[i], 0, NULL);
        const double wire_count = get_json_number(file, "N"),
                     published_mean = get_json_number(file, "AVGSWAPS");
        const double tolerance = 0.51e-8 + 4 * get_json_number(file, "STDERR");
        json_decref(file);
        if (wire_count > MAX_WIRE_COUNT)
            continue;
        const json_t *result = json_array_get(
            run_shell_json("sortlab steps '%s' -w permutations --inversions --format json",
                           files.gl_pathv[i]),
            0);
        char *slash = NULL;
        const double numerator =
            strtod(json_string_value(json_object_get(result, "mean_exchanges")), &slash);
        cr_assert_leq(fabs(numerator / strtod(slash + 1, NULL) - published_mean), tolerance, "%s",
                      files.gl_pathv[i]);
        exact_count += wire_count <= 16;
    }
    cr_assert_geq(exact_count, 15);
    globfree(&files);
}
