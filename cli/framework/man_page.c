/* Generates the man page from the commands' help texts and option tables. */
#include "cli/framework/man_page.h"
#include "sortlab/version.h"

#include <stdio.h>
#include <string.h>

/* Escapes what roff would interpret as a request, an escape, or a typographic quote or hyphen. */
static void print_roff_escaped(const char *text, size_t length) {
    static const char special_characters[] = "\\-'`^~\"";
    static const char *const escapes[] = {"\\e",   "\\-",   "\\(aq", "\\(ga",
                                          "\\(ha", "\\(ti", "\\(dq"};
    if (length && *text == '.')
        fputs("\\&", stdout);
    for (size_t i = 0; i < length; i++) {
        const char *match = strchr(special_characters, text[i]);
        if (match)
            fputs(escapes[match - special_characters], stdout);
        else
            putchar(text[i]);
    }
}

static void print_with_markup(const char *prefix, const char *text, const char *suffix) {
    fputs(prefix, stdout);
    print_roff_escaped(text, strlen(text));
    fputs(suffix, stdout);
}

/* Keeps the line breaks and the indentation that --help shows. */
static void print_paragraphs(const char *text, const char *end) {
    if (text < end)
        puts(".PP");
    for (size_t length; text < end; text += length + 1) {
        length = strcspn(text, "\n\v");
        if (length == 0) {
            puts(".PP");
            continue;
        }
        fputs(*text == ' ' ? ".nf\n" : "", stdout);
        print_roff_escaped(text, length);
        puts(*text == ' ' ? "\n.fi" : "\n.br");
    }
}

static void print_command_section(const char *name, const char *usage, const char *help,
                                  const cli_option *options) {
    print_with_markup(".SS ", name, "\n");
    do { /* Each line of `usage` is one form of the command. */
        const size_t length = strcspn(usage, "\n");
        print_with_markup("\\fBsortlab ", name, length ? "\\fR [OPTION...] " : "\\fR [OPTION...]");
        print_roff_escaped(usage, length);
        usage += length;
        fputs(*usage ? "\n.br\n" : "\n", stdout);
    } while (*usage++);
    const char *epilogue = strchrnul(help, '\v');
    print_paragraphs(help, epilogue);
    for (const cli_option *option = options; option->name; option++) {
        puts(".TP");
        if (option->short_name)
            printf("\\fB\\-%c\\fR, ", option->short_name);
        print_with_markup("\\fB\\-\\-", option->name, "\\fR");
        if (option->argument)
            print_with_markup(" \\fI", option->argument, "\\fR");
        print_with_markup("\n", option->help, "\n");
    }
    print_paragraphs(epilogue, strchr(epilogue, '\0'));
}

void cli_print_man_page(const cli_command *commands, size_t command_count) {
    puts(".TH SORTLAB 1 \"\" \"sortlab " SORTLAB_VERSION_STRING "\" \"User Commands\"\n.nh\n.ad l");
    print_with_markup(".SH NAME\nsortlab \\- ", CLI_SUMMARY, "\n");
    puts(".SH SYNOPSIS\n\\fBsortlab\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n.SH DESCRIPTION");
    for (size_t i = 0; i < command_count; i++) {
        print_with_markup(".TP 12\n.B ", commands[i].name, "\n");
        print_with_markup("", commands[i].summary, "\n");
    }
    puts(".SH COMMANDS");
    for (size_t i = 0; i < command_count; i++)
        cli_describe_command(&commands[i], print_command_section);
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B OMP_NUM_THREADS\nThe number of CPU threads, if there is no "
         "\\fB\\-\\-threads\\fR.\n"
         ".TP\n.B SORTLAB_ISA\nThe highest instruction set to use: baseline, avx2 or avx512.\n"
         ".TP\n.B CUDA_VISIBLE_DEVICES\nThe GPUs that may be used.\n"
         ".SH EXIT STATUS\n" CLI_EXIT_STATUS_HELP ".\n"
         ".SH SEE ALSO\n.BR gnuplot (1)\n.PP\n"
         "The manual and the example programs are in\n.I share/doc/sortlab\n"
         "under the installation prefix.");
}
