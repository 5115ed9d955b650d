/* Writes a network as a branch-free C function or CUDA device function. */
#include "networks/formats/emit.h"
#include "networks/formats/writers.h"

#include <inttypes.h>

enum { EXCHANGES_PER_LINE = 4 };

void sl_emit_key_macros(sl_key_map map, const char *key_type, const char *bits_type, FILE *stream) {
    fprintf(stream,
            "#define FOLD(x) ((%s)((x) ^ ((%s)((%s)(x) >> (8 * sizeof(%s) - 1)) & 0x%" PRIX64
            "u)))\n",
            bits_type, bits_type, key_type, key_type, map.negative_flip_mask);
    fprintf(stream, "#define TO_KEY(x) ((%s)(FOLD((x) ^ 0x%" PRIX64 "u) - 0x%" PRIX64 "u))\n",
            key_type, map.flip_mask, map.bias);
    fprintf(stream, "#define FROM_KEY(x) ((%s)(FOLD((%s)(x) + 0x%" PRIX64 "u) ^ 0x%" PRIX64 "u))\n",
            bits_type, bits_type, map.bias, map.flip_mask);
}

void sl_emit_layer(sortlab_layer layer, FILE *stream) {
    for (size_t i = 0; i < layer.size; i++) {
        const bool is_line_end = (i + 1) % EXCHANGES_PER_LINE == 0 || i + 1 == layer.size;
        fprintf(stream, "%sEXCHANGE(%u, %u);%s", i % EXCHANGES_PER_LINE ? " " : "    ",
                layer.comparators[i].min, layer.comparators[i].max, is_line_end ? "\n" : "");
    }
}

/* Integers are compared directly. Floats are compared as order-preserving integer keys, because a
 * floating-point comparison would not move a NaN. */
static void write_function(const sortlab_network *network, const sortlab_write_options *options,
                           const char *qualifiers, FILE *stream) {
    const sl_value_traits traits = sl_get_value_traits(options->type);
    const bool is_float = traits.mantissa_bits;
    char key_type[16], bits_type[16];
    snprintf(key_type, sizeof key_type, "%sint%u_t", traits.is_signed ? "" : "u", 8 * traits.size);
    snprintf(bits_type, sizeof bits_type, "uint%u_t", 8 * traits.size);
    sl_write_header_comment(network, options->title, stream);
    fputs("#include <stdint.h>\n", stream);
    if (is_float) {
        fputs("#include <string.h>\n\n// Floats are compared as integer keys. NaNs go last.\n",
              stream);
        sl_emit_key_macros(sl_get_key_map(options->type, network->largest_first), key_type,
                           bits_type, stream);
    }
    const char comparison_operator = network->largest_first && !is_float ? '>' : '<';
    fprintf(stream,
            "\n#define EXCHANGE(i, j) do { \\\n"
            "        const %s a = v##i, b = v##j; \\\n"
            "        v##i = a %c b ? a : b; \\\n"
            "        v##j = b %c a ? a : b; \\\n"
            "    } while (0)\n\n"
            "%svoid %s(%s values[%u]) {\n",
            key_type, comparison_operator, comparison_operator, qualifiers, options->identifier,
            is_float ? sl_value_type_names[options->type] : key_type, network->wires);
    if (is_float)
        fprintf(stream, "    %s bits[%u];\n    memcpy(bits, values, sizeof bits);\n", bits_type,
                network->wires);
    for (uint32_t wire = 0; wire < network->wires; wire++)
        fprintf(stream,
                is_float ? "    %s v%u = TO_KEY(bits[%u]);\n" : "    %s v%u = values[%u];\n",
                key_type, wire, wire);
    for (size_t step = 0; step < network->depth; step++) {
        fprintf(stream, "    // Layer %zu\n", step + 1);
        sl_emit_layer(network->layers[step], stream);
    }
    for (uint32_t wire = 0; wire < network->wires; wire++)
        fprintf(stream, is_float ? "    bits[%u] = FROM_KEY(v%u);\n" : "    values[%u] = v%u;\n",
                wire, wire);
    fputs(is_float ? "    memcpy(values, bits, sizeof bits);\n}\n\n#undef FOLD\n#undef TO_KEY\n"
                     "#undef FROM_KEY\n#undef EXCHANGE\n"
                   : "}\n\n#undef EXCHANGE\n",
          stream);
}

sortlab_status sl_write_c(const sortlab_network *network, const sortlab_write_options *options,
                          FILE *stream, sortlab_error *error) {
    (void)error;
    write_function(network, options, "", stream);
    return SORTLAB_OK;
}

sortlab_status sl_write_cuda(const sortlab_network *network, const sortlab_write_options *options,
                             FILE *stream, sortlab_error *error) {
    (void)error;
    write_function(network, options, "__device__ __forceinline__ ", stream);
    return SORTLAB_OK;
}
