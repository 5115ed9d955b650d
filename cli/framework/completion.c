/* Generates the bash completion script from the commands' option tables. */
#include "cli/framework/completion.h"

#include "sortlab/schedule.h"
#include "support/arithmetic.h"

#include <stdio.h>
#include <string.h>

static const char script_prologue[] =
    "# Bash completion for sortlab, written by `sortlab --bash-completion`.\n"
    "_sortlab() {\n"
    "  local word=$2 previous=$3 words='' files=''\n"
    "  # Bash splits --option=value into three words.\n"
    "  [[ $word == = ]] && word=''\n"
    "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n";

static const char script_epilogue[] = "    esac\n"
                                      "  fi\n"
                                      "  mapfile -t COMPREPLY < <(\n"
                                      "    compgen -W \"$words\" -- \"$word\"\n"
                                      "    [[ $files ]] && compgen -f -- \"$word\"\n"
                                      "  )\n"
                                      "}\n"
                                      "complete -o filenames -F _sortlab sortlab";

/* Prints the shell assignments that complete `usage`, such as "NETWORK INPUT OUTPUT" or "a|b". */
static void print_operand_completions(const char *usage) {
    const char *const path_placeholders[] = {"NETWORK", "FILE", "DIRECTORY", "INPUT"};
    bool has_path_operand = false;
    for (size_t i = 0; i < SL_LENGTH(path_placeholders); i++)
        has_path_operand |= strstr(usage, path_placeholders[i]) != NULL;
    fputs(has_path_operand ? "files=yes words=\"" : "words=\"", stdout);
    if (strstr(usage, "NETWORK"))
        fputs("$networks", stdout);
    else
        for (; *usage && strchr("abcdefghijklmnopqrstuvwxyz|", *usage); usage++)
            putchar(*usage == '|' ? ' ' : *usage);
    putchar('"');
}

static void print_command_completions(const char *name, const char *usage, const char *help,
                                      const cli_option *options) {
    (void)help;
    printf("    %s)\n      case $previous in\n", name);
    for (const cli_option *option = options; option->name; option++) {
        if (!option->argument)
            continue;
        printf("      --%s", option->name);
        if (option->short_name)
            printf(" | -%c", option->short_name);
        fputs(") ", stdout);
        if (option->choices) {
            fputs("words=\"", stdout);
            for (const char *const *choice = option->choices; *choice; choice++)
                printf(" %s", *choice);
            putchar('"');
        } else {
            print_operand_completions(option->argument);
        }
        puts(" ;;");
    }
    fputs("      *)\n        if [[ $word == -* ]]; then\n          words=\"--help", stdout);
    for (const cli_option *option = options; option->name; option++)
        printf(" --%s", option->name);
    fputs("\"\n        else\n          ", stdout);
    print_operand_completions(usage);
    puts("\n        fi\n        ;;\n      esac\n      ;;");
}

void cli_print_bash_completion(const cli_command *commands, size_t command_count) {
    printf("%s  local networks=\"", script_prologue);
    for (size_t i = 0; sortlab_schedule_name(i).name; i++)
        if (!strchr(sortlab_schedule_name(i).name, ':')) /* Skip templates like hybrid:D. */
            printf(" %s", sortlab_schedule_name(i).name);
    fputs("\"\n  if ((COMP_CWORD == 1)); then\n    words=\"--help --version", stdout);
    for (size_t i = 0; i < command_count; i++)
        printf(" %s", commands[i].name);
    puts("\"\n  else\n    case ${COMP_WORDS[1]} in");
    for (size_t i = 0; i < command_count; i++)
        cli_describe_command(&commands[i], print_command_completions);
    puts(script_epilogue);
}
