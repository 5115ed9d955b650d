/* sortlab run on text as spreadsheets, pandas and R save it. */
#include "support/arithmetic.h"
#include "support/random.h"
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MATRIX_DIRECTORY SORTLAB_CASES_DIRECTORY "/matrices/"

Test(text_matrices, exported_files_preserve_every_cell) {
    static const char *const cases[][2] = {
        {"empty-cells.tsv", "20.5\t30.5\t40.5\t\n5.5\t6.5\t7.5\t\n100.5\t200.5\t400.5\t\n"},
        {"empty-row.csv", "10.5,20.5,30.5,40.5\n,,,\n100.5,200.5,300.5,400.5\n"},
        {"r-missing.csv", "20,30,NA\n5,6,7\n"},
        {"pandas-index.csv", ",0,1,2,3\n0,10,20,30,40\n1,5,6,7,8\n2,100,200,300,400\n"},
        {"r-row-names.csv", "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",10,20,30\n\"2\",5,6,7\n"},
        {"title-and-header.csv", "sep=;\r\nRun 7\r\n\r\na;b;c\r\n1;2;3\r\n7;8;9\r\n"},
        {"decimal-comma.csv", "10,5;20,5;30,5;40,5\n5,5;6,5;7,5;8,5\n100,5;200,5;300,5;400,5\n"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++)
        cr_expect_str_eq(
            run_shell_checked("sortlab run batcher '" MATRIX_DIRECTORY "%s'", cases[i][0]),
            cases[i][1]);
    expect_rejection("sortlab run batcher '" MATRIX_DIRECTORY "error-cell.csv'",
                     "line 2, cell 1: '#NV'");
    expect_rejection("sortlab run batcher '" MATRIX_DIRECTORY "narrow-cell.tsv'",
                     "line 2, cell 1: '#####'");
    expect_rejection("sortlab run batcher '" MATRIX_DIRECTORY "thousands.tsv'",
                     "line 1, cell 1: '1 200'");
}

Test(text_matrices, numeric_header_is_data_with_note) {
    const char *command =
        "sortlab run batcher '" MATRIX_DIRECTORY "numeric-header.csv' --descending";
    const shell_result result = run_shell("%s", command);
    cr_expect(!strncmp(result.out, "3,2,1,0\n", 8) && strstr(result.err, "--header"));
    cr_expect(!strncmp(run_shell_checked("%s --header", command), "0,1,2,3\n40,30", 13));
    cr_expect_str_eq(run_shell("%s --no-header", command).err, "");
}

static shell_result run_batcher_on_text(const char *text, const char *arguments) {
    write_file("in", text, strlen(text));
    return run_shell("sortlab run batcher in %s", arguments);
}

Test(text_matrices, non_values_are_preserved) {
    static const char *const cases[][3] = {
        {"Run 7,,\n,,\na,b,c\n,,\n3,1,2 # c\n# x\n\n5,4,3\n# end\n", "",
         "Run 7,,\n,,\na,b,c\n,,\n1,2,3 # c\n# x\n3,4,5\n# end\n"},
        {"3,1,2\n#3,1,2\n#a,b,c\n#####\n6,5,4", "", "1,2,3\n#3,1,2\n#a,b,c\n#####\n4,5,6\n"},
        {"\xEF\xBB\xBF"
         "a,b\r\n2,1\r\n",
         "",
         "\xEF\xBB\xBF"
         "a,b\r\n1,2\r\n"},
        {"id,a,b\n7,3,1\n", "", "id,a,b\n7,1,3\n"},
        {"id,a,b\n7,3,1\n", "--no-index", "id,a,b\n1,3,7\n"},
        {"9,3,1\n", "--index", "9,1,3\n"},
        {"run #1,3,2\n2024-01-02,5,4\n", "", "run #1,2,3\n2024-01-02,4,5\n"},
        {",\"a\nb\",c\n\"x, y\",2,1\n", "", ",\"a\nb\",c\n\"x, y\",1,2\n"},
        {"\"V1\" \"V2\"\n\"9\" 3 1\n", "", "\"V1\" \"V2\"\n\"9\" 1 3\n"},
        {"My data\n30 10 5\n", "", "My data\n5 10 30\n"},
        {",0,1\n5,4,3\n", "--no-header", "0,1,\n3,4,5\n"},
        {"3,1,\n5,4,\n", "", "1,3,\n4,5,\n"},
        {"3,NaN,1.5\n", "--descending", "3.0,1.5,NaN\n"},
        {"1,5 0,5\n", "", "0,5 1,5\n"},
        {"1,200\t950\n", "--decimal comma", "1,2\t950,0\n"},
        {"1.0D+01 2.0D+00\n", "", "2.0 10.0\n"},
        {"\tx\t\"y, z\"\na,b\t2.5\t1.5\n", "out.csv && cat out.csv",
         ",x,\"y, z\"\n\"a,b\",1.5,2.5\n"},
        {"2,5\t1,5\n", "out.csv && cat out.csv", "1,5;2,5\n"},
        {"sep=;\n2;1\n", "out.tsv && cat out.tsv", "1\t2\n"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        const shell_result result = run_batcher_on_text(cases[i][0], cases[i][1]);
        cr_expect_str_eq(result.out, cases[i][2], "%s: %s%s", cases[i][0], result.out, result.err);
    }
}

Test(text_matrices, ambiguous_cells_are_rejected_without_header_hint) {
    static const char *const cases[][2] = {
        {"#NV;1;2\n3;2;1\n", "line 1, cell 1: '#NV'"},
        {"3;2;1\n#\xC2\xA1VALOR!;1,5;2\n", "line 2, cell 1"},
        {"3 1 2\n#NV 5 4\n", "line 2, cell 1"},
        {"3;2;1\n#NV;#NV;#NV\n", "line 2, cell 1"},
        {",a,b\nx,#NV,#NV\ny,2,1\n", "line 2, cell 2"},
        {"about 30,10,20\n3,2,1\n", "line 1, cell 1"},
        {"30,x,20\n3,2,1\n", "line 1, cell 2"},
        {"1;2;3\n4,5,6\n", "line 1, cell 1"},
        {"1 200\t300\n5\t4\n", "line 1, cell 1"},
        {"3,1\n4\n", "line 2: the row has 1 value"},
        {"3,1,2\nTotal,5,6\n", "line 2, cell 1"},
        {"?,3,1\n5,3,2\n?,2,1\n", "line 1, cell 1"},
        {"1,200\t950\n", "thousands separator"},
        {"1.200;950\n", "thousands separator"},
        {"1,5;2.5\n", "other cells have a point"},
        {"\"1,5\",2\n", "'1,5' is not a number"},
        {"9007199254740993,,1\n", "cannot hold exactly"},
    };
    for (size_t i = 0; i < SL_LENGTH(cases); i++) {
        const shell_result result = run_batcher_on_text(cases[i][0], "");
        cr_expect(result.status == 2 && strstr(result.err, cases[i][1]) &&
                      !strstr(result.err, "--header"),
                  "%s: %s%s", cases[i][0], result.out, result.err);
    }
    cr_expect(strstr(run_batcher_on_text("3,NA\n", "--type int32").err,
                     "cell 2: 'NA' is a missing value"));
}

enum { COLUMN_COUNT = 5, MISSING = 1000 };

static int compare_integers(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

/* Writes the same random table, with its rows sorted or not. `seed` also selects the dialect. */
static char *write_random_table(uint64_t seed, bool is_sorted) {
    const char separator = ",;\t "[seed % 4],
               decimal_mark = seed / 4 % 2 && separator != ',' ? ',' : '.';
    const bool has_index = seed / 8 % 2, has_title = seed / 16 % 2;
    const char *missing = separator == ' ' || seed / 32 % 2 ? "NA" : "";
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    fputs(has_title ? "Measured on day 7\n# note\n" : "", stream);
    for (int column = 0; has_index && column <= COLUMN_COUNT; column++)
        fprintf(stream, "%c%c", "xabcde"[column], column < COLUMN_COUNT ? separator : '\n');
    for (int row = 0, row_count = seed % 7 ? 6 : 9000; row < row_count; row++) {
        int values[COLUMN_COUNT];
        for (int column = 0; column < COLUMN_COUNT; column++)
            values[column] = row && column && sl_draw_random(&seed) % 4 == 0
                                 ? MISSING
                                 : (int)(sl_draw_random(&seed) % 1500) - 750;
        if (is_sorted)
            qsort(values, COLUMN_COUNT, sizeof *values, compare_integers);
        if (has_index)
            fprintf(stream, "r%d%c", row, separator);
        for (int column = 0; column < COLUMN_COUNT; column++) {
            if (values[column] == MISSING)
                fputs(missing, stream);
            else
                fprintf(stream, "%d%c5", values[column], decimal_mark);
            fputc(column + 1 < COLUMN_COUNT ? separator : '\n', stream);
        }
        fputs(row % 1000 == 2 ? "# between rows\n" : "", stream);
    }
    fclose(stream);
    return text;
}

Test(text_matrices, random_tables_match_reference) {
    for (uint64_t seed = 0; seed < 64; seed++) {
        char *input = write_random_table(seed, false), *expected = write_random_table(seed, true);
        const shell_result result = run_batcher_on_text(input, "--threads 3");
        cr_expect(!strcmp(result.out, expected), "seed %d: %s", (int)seed, result.err);
        free(input);
        free(expected);
    }
}
