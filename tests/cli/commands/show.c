/* sortlab show: drawings, and compiling and running the generated code. */
#include "tests/helpers/shell.h"

#include <criterion/criterion.h>
#include <string.h>

static void write_text_file(const char *name, const char *text) {
    write_file(name, text, strlen(text));
}

Test(show, draws_layers_values_and_folds) {
    cr_expect_str_eq(run_shell_checked("sortlab show '[0:2] [2:1]' -n 3"), "0 --o------\n"
                                                                           "    |\n"
                                                                           "1 --|---^--\n"
                                                                           "    |   |\n"
                                                                           "2 --o---o--\n");
    cr_expect_str_eq(run_shell_checked("sortlab show linear 10 -1"), "0: 10 -x- -1\n"
                                                                     "       |\n"
                                                                     "1: -1 -x- 10\n");
    cr_expect_str_eq(run_shell_checked("sortlab show K1 -n 4 --snake"),
                     "Layer 1\n  0<1  1>0\n  3>2  2<3\n");
}

Test(show, special_characters_in_file_name_are_escaped) {
    enter_scratch_directory();
    write_text_file("<a&b>*\\\n\xff", "0:1");
    run_shell_checked(
        "sortlab show '<'* -o a.svg 2 1 && sortlab show '<'* --fold -o b.svg && "
        "python3 -c 'import xml.dom.minidom as x; x.parse(\"a.svg\"); x.parse(\"b.svg\")'");
    run_shell_checked("sortlab show '<'* -o a.c && cc -Wall -Werror -c a.c");
    run_shell_checked("sortlab show '<'* -o a.v && iverilog a.v");
}

Test(show, rejected_command_writes_no_file) {
    expect_rejection("sortlab show hybrid -n 8", "hybrid:D");
    expect_rejection("sortlab show 'repeat(K1)' -n 8", "never sorts");
    expect_rejection("sortlab show K1 -n 2 --name 'a b' -o a.c", "not a valid identifier");
    expect_rejection("sortlab show '[1:0]' -n 2 -o a.cn", "descending");
    expect_rejection("sortlab show K1 -n 2 -o a.png", "--format");
    expect_rejection("sortlab show K1 -n 2000", "at most 1024 wires");
    cr_expect_str_eq(run_shell_checked("ls"), "");
}

/* Random bits cover every floating-point class. The checksum detects a lost or changed value. */
static const char c_harness[] =
    "#include <stdlib.h>\n#include <string.h>\n#include \"net.c\"\n"
    "static uint64_t compute_checksum(T *v) { uint64_t s = 0;\n"
    "  for (int i = 0; i < 13; i++) { uint64_t b = 0; memcpy(&b, v + i, sizeof *v); s += b * b + "
    "b; }\n"
    "  return s; }\n"
    "int main(void) { for (int trial = 0; trial < 5000; trial++) { T v[13];\n"
    "  for (size_t i = 0; i < sizeof v; i++) ((char *)v)[i] = (char)(rand() % 2 ? rand() : -1);\n"
    "  uint64_t before = compute_checksum(v); sort13(v);\n"
    "  for (int i = 1; i < 13; i++) if (!(v[i - 1] ORDER v[i] || v[i] != v[i])) return 1;\n"
    "  if (compute_checksum(v) != before) return 1; } }\n";

Test(show, emitted_c_sorts_without_branches) {
    static const char *const types[][2] = {{"int32", "int32_t"},
                                           {"uint8", "uint8_t"},
                                           {"uint64", "uint64_t"},
                                           {"float", "float"},
                                           {"double", "double"}};
    enter_scratch_directory();
    write_text_file("main.c", c_harness);
    for (int i = 0; i < 5; i++) {
        run_shell_checked("sortlab show batcher -n 13 --type %s %s -o net.c && "
                          "cc -O2 -Wall -Wextra -Wconversion -Werror -S net.c && "
                          "cc -DT=%s '-DORDER=%s' main.c && ./a.out",
                          types[i][0], i % 2 ? "--descending" : "", types[i][1],
                          i % 2 ? ">=" : "<=");
        cr_expect_eq(run_shell("grep -E '^\\s+(j[a-z]+|b\\.?(lt|le|gt|ge|eq|ne))\\s' net.s").status,
                     1, "%s", types[i][0]);
    }
}

Test(show, emitted_cuda_compiles) {
    if (run_shell("command -v nvcc").status)
        cr_skip_test("no nvcc");
    run_shell_checked(
        "sortlab show bitonic -n 6 --type float -o net.cu && "
        "echo '__global__ void k(float *v) { sort6(v); }' >>net.cu && nvcc -ptx net.cu");
}

/* Applies one row per clock cycle, and compares each output with a bubble sort of its input. */
static const char verilog_harness[] =
    "module bench; reg clk = 0; reg [6*8-1:0] in, rows [0:299]; wire [6*8-1:0] out; wire valid;\n"
    "  integer sent_count, received_count = 0, i, j; reg [6*8-1:0] expected; reg `SIGN [7:0] a, "
    "b;\n"
    "`ifdef PIPELINED\n"
    "  reg reset = 1; sort6 net(clk, reset, 1'b1, valid, in, out);\n"
    "`else\n"
    "  reg reset; assign valid = 1; sort6 net(in, out);\n"
    "`endif\n"
    "  initial begin #1 clk = 1; #1 clk = 0; reset = 0;\n"
    "    for (sent_count = 0; sent_count < 300; sent_count = sent_count + 1) begin\n"
    "      in = {$random, $random}; rows[sent_count] = in; #1;\n"
    "      if (valid) begin expected = rows[received_count];\n"
    "        for (i = 0; i < 6; i = i + 1) for (j = 0; j < 5; j = j + 1) begin\n"
    "          a = expected[j*8 +: 8]; b = expected[j*8+8 +: 8];\n"
    "          if (a `OUT_OF_ORDER b) expected[j*8 +: 16] = {a, b}; end\n"
    "        if (out !== expected) $display(\"mismatch\"); received_count = received_count + 1; "
    "end\n"
    "      clk = 1; #1 clk = 0; end\n"
    "    $display(\"%0d\", received_count); end endmodule\n";

Test(show, emitted_verilog_sorts) {
    enter_scratch_directory();
    write_text_file("bench.v", verilog_harness);
    cr_expect_str_eq(
        run_shell_checked(
            "sortlab show ring -n 6 --type uint8 --descending -o net.v && "
            "iverilog -g2001 '-DSIGN= ' '-DOUT_OF_ORDER=<' bench.v net.v && vvp a.out"),
        "300\n");
    cr_expect_str_eq(
        run_shell_checked("sortlab show batcher -n 6 --type int8 --pipelined -o net.v && "
                          "iverilog -g2001 -DPIPELINED -DSIGN=signed '-DOUT_OF_ORDER=>' bench.v "
                          "net.v && vvp a.out"),
        "294\n");
}
