/* The man page and the bash completion. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>

Test(describe, man_page_formats_without_warnings_and_lists_every_option) {
    const shell_result groff = run_shell(
        "sortlab --man-page >sortlab.1 && groff -man -ww -Tascii -P-cbou sortlab.1 >page");
    cr_assert(groff.status == 0 && !*groff.err, "%s", groff.err);
    const char *missing_options = run_shell_checked(
        "for c in $(sortlab --help | sed -n 's/^  \\([a-z]*\\) .*/\\1/p'); do"
        "  awk -v c=\"   $c\" '/^   [a-z]/ {inside = $0 == c} inside' page >section;"
        "  for o in $(sortlab $c --help | grep -o -e '--[a-z-]*[= ]' | tr -d =); do"
        "    echo $o >>seen; grep -q -e $o section || echo $c $o;"
        "  done;"
        "done | grep -v -e --help -e --usage; [ $(wc -l <seen) -gt 100 ]");
    cr_assert_str_empty(missing_options);
}

/* Returns the completions of the last word, each followed by a comma. */
static const char *get_completions(const char *words) {
    return run_shell_checked(
        "bash -c 'source <(sortlab --bash-completion); COMP_WORDS=(sortlab %s);"
        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
        "_sortlab sortlab \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\";"
        "printf %%s, \"${COMPREPLY[@]}\"'",
        words);
}

Test(describe, bash_completes_commands_options_values_and_files) {
    write_file("bat net.json", "", 0);
    cr_expect_str_eq(get_completions("ver"), "verify,");
    cr_expect_str_eq(get_completions("sort --unst"), "--unstable,");
    cr_expect_str_eq(get_completions("info --format ma"), "markdown,");
    cr_expect_str_eq(get_completions("sort --device ="), "cpu,gpu,");
    cr_expect_str_eq(get_completions("sort --device = g"), "gpu,");
    cr_expect_str_eq(get_completions("compare par"), "particles,");
    cr_expect_str_eq(get_completions("show bat"), "batcher,bat net.json,");
    cr_expect_str_eq(get_completions("show -o bat"), "bat net.json,");
    cr_expect_str_eq(get_completions("show -n bat"), ",");
}
