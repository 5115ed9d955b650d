#include "gpu/rows/source.h"

#include "gpu/rows/layout.h"
#include "networks/formats/emit.h"
#include "support/arithmetic.h"
#include "support/error.h"

#include "embedded.h" /* The build writes it, from the .cuh files. */

#include <stdlib.h>

enum {
    UNCACHED_SLOWDOWN = 3, /* Of code that outgrows the instruction cache. */
    MAX_CODE_COST = 6000   /* Past this, compiling takes tens of seconds. */
};

static const char *get_integer_type_name(size_t size) {
    return size == 8 ? "long long" : size == 4 ? "int" : size == 2 ? "short" : "char";
}

static void write_definitions(const sl_row_layout *layout, const sortlab_network *network,
                              sortlab_rows_spec spec, FILE *stream) {
    const unsigned value_size = sl_get_value_traits(spec.type).size;
    const sl_lane_mapping mapping = layout->mapping;
    fprintf(stream,
            "constexpr unsigned WIRE_COUNT = %u, LANE_COUNT = %u, REGISTER_COUNT = %u;\n"
            "constexpr unsigned PADDING = %u, PADDING_INTERVAL = %u, ITERATION_COUNT = %u, "
            "WARP_COUNT = %u;\n"
            "constexpr bool IS_STRIPED = %d, HAS_PAYLOAD = %d, COUNTS_STEPS = %d;\n"
            "constexpr bool HAS_UNTIL = %d, TRACKS_EXCHANGES = %d;\n"
            "typedef unsigned %s Value;\ntypedef signed %s Signed;\ntypedef %s Key;\n"
            "typedef unsigned %s Payload;\n",
            mapping.wire_count, mapping.lane_count, mapping.register_count, layout->padding,
            layout->padding_interval, layout->iteration_count, layout->warp_count,
            mapping.is_striped, spec.payload_size != 0, spec.counts_steps,
            network->until_depth != 0, layout->tracks_exchanges, get_integer_type_name(value_size),
            get_integer_type_name(value_size), get_integer_type_name(sl_max(value_size, 4)),
            get_integer_type_name(spec.payload_size));
    sl_emit_key_macros(sl_get_key_map(spec.type, network->largest_first), "Signed", "Value",
                       stream);
}

typedef struct source_writer {
    FILE *stream;
    sl_lane_mapping mapping;
    sl_code_size code_size;
    size_t pass_start, pass_capacity; /* In statements. */
    unsigned pass_count;
} source_writer;

static size_t estimate_cost(sl_code_size code_size) {
    return code_size.statement_count + code_size.shuffle_count;
}

/* Stops early once the code is too long to use. */
static void write_layers(source_writer *writer, const sortlab_layer *layers, size_t depth,
                         bool is_until_part) {
    for (size_t step = 0; step < depth && estimate_cost(writer->code_size) <= MAX_CODE_COST;
         step++) {
        const size_t estimated_statement_count =
            sl_min(layers[step].size, writer->mapping.register_count);
        if (writer->code_size.statement_count - writer->pass_start + estimated_statement_count >
            writer->pass_capacity) {
            fprintf(writer->stream, "    break;\n    case %u:\n", writer->pass_count++);
            writer->pass_start = writer->code_size.statement_count;
        }
        sl_emit_warp_layer(layers[step], writer->mapping, &writer->code_size, writer->stream);
        writer->code_size.statement_count +=
            layers[step].size == 0; /* Or any depth would pass for short. */
        fprintf(writer->stream, "    end_step(row, %s);\n", is_until_part ? "true" : "false");
    }
}

static void write_network(source_writer *writer, const sortlab_network *network) {
    const sortlab_layer *until_layers = network->layers + network->prefix_depth;
    FILE *stream = writer->stream;
    fputs("__device__ __forceinline__ void run_network(RowState &row, Item *items, unsigned pass) "
          "{\n",
          stream);
    for (uint32_t i = 0; i < writer->mapping.register_count; i++)
        fprintf(stream, "    Item v%u = items[%u];\n", i, i);
    fputs("    switch (pass) {\n    default:\n", stream);
    write_layers(writer, network->layers, network->prefix_depth, false);
    if (network->until_depth) {
        fputs("    do {\n", stream);
        write_layers(writer, until_layers, network->until_depth, true);
        fputs("    } while (is_any_lane_active(row.running));\n    row.running = true;\n", stream);
    }
    if (network->repeat_depth) {
        fputs("    do {\n    row.cycle_exchanged = false;\n", stream);
        write_layers(writer, until_layers + network->until_depth, network->repeat_depth, false);
        fputs("    } while (is_any_lane_active(row.cycle_exchanged));\n", stream);
    }
    fputs("    }\n", stream);
    for (uint32_t i = 0; i < writer->mapping.register_count; i++)
        fprintf(stream, "    items[%u] = v%u;\n", i, i);
    fputs("}\n", stream);
}

/* Sets `cost`, in proportion to a row's time, unless the code is too long. Returns false
 * if memory ran out. Free the text either way. */
static bool write_candidate(sl_row_source *source, size_t *cost, const sortlab_network *network,
                            sortlab_rows_spec spec, const sl_row_layout *layout) {
    size_t length = 0;
    FILE *stream = open_memstream(&source->text, &length);
    if (!stream)
        return false;
    write_definitions(layout, network, spec, stream);
    for (size_t i = 0; i < SL_LENGTH(embedded_texts); i++)
        fputs(embedded_texts[i], stream);
    const sl_lane_mapping mapping = layout->mapping;
    const size_t cache_capacity = layout->max_cached_statements;
    /* Another pass costs less than missing the cache, but would forget the exchanges seen. */
    source_writer writer = {stream, mapping,
                            .pass_capacity = layout->tracks_exchanges ? SIZE_MAX : cache_capacity,
                            .pass_count = 1};
    write_network(&writer, network);
    source->thread_count = SL_GPU_WARP_THREADS * layout->warp_count;
    source->rows_per_block = source->thread_count / mapping.lane_count * layout->iteration_count;
    source->pass_count = writer.pass_count;
    const size_t slowdown =
        writer.code_size.statement_count > cache_capacity || writer.pass_count > 1
            ? UNCACHED_SLOWDOWN
            : 1;
    if (estimate_cost(writer.code_size) <= MAX_CODE_COST)
        *cost = (estimate_cost(writer.code_size) + mapping.register_count) * mapping.lane_count *
                slowdown;
    return !(ferror(stream) | fclose(stream));
}

sortlab_status sl_generate_row_source(sl_row_source *source, const sortlab_network *network,
                                      sortlab_rows_spec spec, sortlab_error *error) {
    *source = (sl_row_source){0};
    size_t min_cost = SIZE_MAX;
    for (sl_layout_kind kind = 0; kind < SL_LAYOUT_KIND_COUNT; kind++) {
        sl_row_layout layout;
        if (!sl_compute_row_layout(&layout, kind, network, spec))
            continue;
        sl_row_source candidate = {0};
        size_t cost = SIZE_MAX;
        if (!write_candidate(&candidate, &cost, network, spec, &layout)) {
            free(candidate.text);
            free(source->text);
            *source = (sl_row_source){0};
            return SL_OUT_OF_MEMORY(error);
        }
        if (cost < min_cost) {
            free(source->text);
            *source = candidate;
            min_cost = cost;
        } else {
            free(candidate.text);
        }
    }
    return SORTLAB_OK;
}
