/* Tests of figure rendering and text escaping. They run gnuplot. */
#include "plots/figure.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

static sortlab_status draw_test_figure(const char *label, const char *path, sortlab_error *error) {
    const sl_point points[] = {{0, 1, 0.9, 1.2}, {1, 3, 0, 0}};
    const char *const names[] = {label, "b"};
    const sl_series lines = {label, SL_LINE_WITH_POINTS, points, 2};
    const sl_series bars = {label, SL_BARS, points, 2};
    const sl_panel panels[] = {{label, label, label, .series = &lines, .series_count = 1},
                               {.series = &bars, .series_count = 1},
                               {.is_log_y = true,
                                .categories = names,
                                .category_count = 2,
                                .series = &bars,
                                .series_count = 1}};
    const sl_figure figure = {label, panels, 3};
    sl_image_format format;
    enter_scratch_directory();
    cr_assert_eq(sl_get_image_format(path, &format, NULL), SORTLAB_OK);
    FILE *image = fopen(path, "w");
    const sortlab_status status = sl_figure_draw(&figure, format, image, error);
    fclose(image);
    return status;
}

Test(figure, draws_svg_png_and_pdf) {
    const char *const signatures[][2] = {
        {"a.svg", "<?xml"}, {"a.PNG", "\x89PNG"}, {"a.pdf", "%PDF"}};
    for (int i = 0; i < 3; i++) {
        sortlab_error error = {0};
        cr_assert_eq(draw_test_figure("ring", signatures[i][0], &error), SORTLAB_OK, "%s",
                     error.message);
        cr_assert(!strncmp(read_file(signatures[i][0], NULL), signatures[i][1],
                           strlen(signatures[i][1])));
    }
}

/* The label appears 8 times: in the titles, on both axes, in the legends and on a tic. */
static void expect_rendered_label(const char *label, const char *expected) {
    sortlab_error error = {0};
    cr_assert_eq(draw_test_figure(label, "a.svg", &error), SORTLAB_OK, "%s: %s", label,
                 error.message);
    write_file("drawn", expected, strlen(expected));
    cr_expect_str_eq(
        run_shell_checked("python3 -c 'import xml.etree.ElementTree as x; "
                          "texts = x.parse(\"a.svg\").iterfind(\".//{*}text\"); "
                          "texts = [\"\".join(t.itertext()).strip(\"\\n\\t\") for t in texts]; "
                          "print([t.replace(\"\\u2060\", \"\") for t in "
                          "texts].count(open(\"drawn\", encoding=\"utf8\").read()))'; ls"),
        "8\na.svg\ndrawn\n", "%s", label);
}

Test(figure, special_characters_in_labels_render_literally) {
    static const char *const labels[] = {"a'1\"2`touch x`$3@b_c^d<e>", "=1+1; !touch x # {/a}~b",
                                         "&amp; &#x41; &#60; ]]>",     "%s %g 100%",
                                         "\\n \\101 \\U+221E \\",      "caf\u00e9 \u044f"};
    for (size_t i = 0; i < sizeof labels / sizeof *labels; i++)
        expect_rendered_label(labels[i], labels[i]);
    expect_rendered_label("a\nb\xff\xef\xbf\xbf", "a?b????");
}

/* gnuplot 5.4 and 6.0 parse a digit after a three-digit octal escape differently. */
Test(figure, octal_escapes_have_three_digits) {
    const sl_series series = {"%1 '7", SL_BARS, &(sl_point){0, 1, 0, 0}, 1};
    char *script = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&script, &length);
    sl_figure_write_script(&(sl_figure){NULL, &(sl_panel){.series = &series, .series_count = 1}, 1},
                           SL_SVG, stream);
    fclose(stream);
    cr_expect(strstr(script, "\"\\045\\061 \\047\\067\""), "%s", script);
    free(script);
}

Test(figure, truncates_long_label) {
    char label[5000] = "";
    memset(label, 'w', sizeof label - 1);
    label[sizeof label - 2] = 'z';
    cr_assert_eq(draw_test_figure(label, "a.svg", NULL), SORTLAB_OK);
    cr_assert(strstr(read_file("a.svg", NULL), "www...wwwwwwwwwwwwwwwwwz<"));
}

Test(figure, missing_gnuplot_error_names_package) {
    sortlab_error error;
    setenv("PATH", "/nowhere", 1);
    cr_assert_eq(draw_test_figure("ring", "a.svg", &error), SORTLAB_IO);
    cr_assert(strstr(error.message, "gnuplot-nox"));
}
