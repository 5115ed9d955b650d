/* Writes a network as a Verilog-2001 module. Signal sT_W is the value of wire W after step T. */
#include "networks/formats/writers.h"
#include "support/value_types.h"

#include <stdlib.h>

typedef struct verilog_writer {
    const sortlab_network *network;
    const char *signedness;
    bool is_pipelined;
    size_t *last_assigned_step; /* Per wire: the step T of its current signal sT_W. */
    FILE *stream;
} verilog_writer;

static void write_signal_declaration(const verilog_writer *writer, size_t step, uint32_t wire) {
    if (writer->is_pipelined)
        fprintf(writer->stream, "  reg %s[WIDTH-1:0] s%zu_%u; always @(posedge clk) s%zu_%u <= ",
                writer->signedness, step, wire, step, wire);
    else
        fprintf(writer->stream, "  wire %s[WIDTH-1:0] s%zu_%u = ", writer->signedness, step, wire);
}

static void write_comparator(const verilog_writer *writer, size_t step,
                             sortlab_comparator comparator) {
    char first_signal[32], second_signal[32];
    snprintf(first_signal, sizeof first_signal, "s%zu_%u",
             writer->last_assigned_step[comparator.min], comparator.min);
    snprintf(second_signal, sizeof second_signal, "s%zu_%u",
             writer->last_assigned_step[comparator.max], comparator.max);
    fprintf(writer->stream, "  wire swap%zu_%u = %s %c %s;\n", step, comparator.min, first_signal,
            writer->network->largest_first ? '<' : '>', second_signal);
    for (int endpoint = 0; endpoint < 2; endpoint++) {
        write_signal_declaration(writer, step, endpoint ? comparator.max : comparator.min);
        fprintf(writer->stream, "swap%zu_%u ? %s : %s;\n", step, comparator.min,
                endpoint ? first_signal : second_signal, endpoint ? second_signal : first_signal);
    }
    writer->last_assigned_step[comparator.min] = writer->last_assigned_step[comparator.max] = step;
}

static void write_layer(const verilog_writer *writer, size_t step) {
    fprintf(writer->stream, "\n  // Layer %zu\n", step);
    const sortlab_layer layer = writer->network->layers[step - 1];
    for (size_t i = 0; i < layer.size; i++)
        write_comparator(writer, step, layer.comparators[i]);
    if (!writer->is_pipelined)
        return;
    for (uint32_t wire = 0; wire < writer->network->wires; wire++)
        if (writer->last_assigned_step[wire] != step) {
            write_signal_declaration(writer, step, wire);
            fprintf(writer->stream, "s%zu_%u;\n", writer->last_assigned_step[wire]++, wire);
        }
    fprintf(writer->stream,
            "  reg valid%zu; always @(posedge clk) valid%zu <= !reset && valid%zu;\n", step, step,
            step - 1);
}

sortlab_status sl_write_verilog(const sortlab_network *network,
                                const sortlab_write_options *options, FILE *stream,
                                sortlab_error *error) {
    const sl_value_traits traits = sl_get_value_traits(options->type);
    if (traits.mantissa_bits)
        return SL_FAIL(error, SORTLAB_INVALID,
                       "type is %s; the verilog format needs an integer type",
                       sl_value_type_names[options->type]);
    const uint32_t wire_count = network->wires;
    const verilog_writer writer = {network, traits.is_signed ? "signed " : "", options->pipelined,
                                   calloc(wire_count, sizeof(size_t)), stream};
    if (!writer.last_assigned_step)
        return SL_OUT_OF_MEMORY(error);
    sl_write_header_comment(network, options->title, stream);
    fprintf(stream, "// Wire i is the %s number in bits i*WIDTH +: WIDTH.\n",
            traits.is_signed ? "signed" : "unsigned");
    if (writer.is_pipelined)
        fprintf(stream, "// Takes a row every clock, and gives it back %zu clocks later.\n",
                network->depth);
    const size_t min_depth = sortlab_network_least_depth(network);
    if (writer.is_pipelined && min_depth < network->depth)
        fprintf(stream,
                "// Each layer as written is a stage. With every comparator as early as possible, "
                "the depth is %zu.\n",
                min_depth);
    fprintf(stream, "module %s #(parameter WIDTH = %u) (\n", options->identifier, 8 * traits.size);
    if (writer.is_pipelined)
        fputs("  input wire clk,\n  input wire reset,\n  input wire in_valid,\n"
              "  output wire out_valid,\n",
              stream);
    fprintf(stream, "  input wire [%u*WIDTH-1:0] in,\n  output wire [%u*WIDTH-1:0] out\n);\n",
            wire_count, wire_count);
    if (writer.is_pipelined)
        fputs("  wire valid0 = in_valid;\n", stream);
    for (uint32_t wire = 0; wire < wire_count; wire++)
        fprintf(stream, "  wire %s[WIDTH-1:0] s0_%u = in[%u*WIDTH +: WIDTH];\n", writer.signedness,
                wire, wire);
    for (size_t step = 1; step <= network->depth; step++)
        write_layer(&writer, step);
    fputc('\n', stream);
    for (uint32_t wire = 0; wire < wire_count; wire++)
        fprintf(stream, "  assign out[%u*WIDTH +: WIDTH] = s%zu_%u;\n", wire,
                writer.last_assigned_step[wire], wire);
    if (writer.is_pipelined)
        fprintf(stream, "  assign out_valid = valid%zu;\n", network->depth);
    fputs("endmodule\n", stream);
    free(writer.last_assigned_step);
    return SORTLAB_OK;
}
