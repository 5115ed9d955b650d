/* VEX, EVEX and ModR/M encoding of the instructions in encoder.h. */
#include "networks/rows/x86/encoder.h"

#include <assert.h>
#include <string.h>

/* The values of the opcode map field, and of the pp field for the mandatory prefix 66. */
enum { MAP_0F = 1, MAP_0F38 = 2, MAP_0F3A = 3, PREFIX_66 = 1 };

/* The register number to encode in vvvv when an instruction has no such operand. */
enum { UNUSED_REG = 0 };

/* Every vector instruction here has the prefix 66. With VEX, the W bit is always 0. */
typedef struct vector_opcode {
    uint8_t map, byte;
    bool evex_w, is_128_bit;
} vector_opcode;

static const vector_opcode vmovdqa_load = {MAP_0F, 0x6F, false, false};
static const vector_opcode vmovdqa_store = {MAP_0F, 0x7F, false, false};
static const vector_opcode vmovupd_load = {MAP_0F, 0x10, true, true};
static const vector_opcode vmovupd_store = {MAP_0F, 0x11, true, true};
static const vector_opcode vinserti128 = {MAP_0F3A, 0x38, false, false};
static const vector_opcode vextracti128 = {MAP_0F3A, 0x39, false, false};

/* Indexed by element size, then by sl_x86_binary_op. */
static const struct {
    uint8_t map, byte;
} binary_opcodes[][SL_X86_UNPACK_HIGH + 1] = {
    [1] = {{MAP_0F38, 0x38}, {MAP_0F38, 0x3C}, {MAP_0F, 0x60}, {MAP_0F, 0x68}},
    [2] = {{MAP_0F, 0xEA}, {MAP_0F, 0xEE}, {MAP_0F, 0x61}, {MAP_0F, 0x69}},
    [4] = {{MAP_0F38, 0x39}, {MAP_0F38, 0x3D}, {MAP_0F, 0x62}, {MAP_0F, 0x6A}},
    [8] = {{MAP_0F38, 0x39}, {MAP_0F38, 0x3D}, {MAP_0F, 0x6C}, {MAP_0F, 0x6D}},
};

static void append_bytes(sl_x86_encoder *encoder, const void *bytes, size_t size) {
    encoder->cursor = mempcpy(encoder->cursor, bytes, size);
}

static void append_byte(sl_x86_encoder *encoder, int byte) {
    *encoder->cursor++ = (uint8_t)byte;
}

/* No sl_x86_base_register needs a SIB byte. */
static void encode_modrm(sl_x86_encoder *encoder, int reg, sl_x86_operand rm) {
    enum { MOD_DISPLACEMENT_32 = 2, MOD_REGISTER = 3 };
    const int mod = rm.is_memory ? MOD_DISPLACEMENT_32 : MOD_REGISTER;
    append_byte(encoder, mod << 6 | (reg & 7) << 3 | (rm.reg & 7));
    if (rm.is_memory)
        append_bytes(encoder, &rm.displacement, sizeof rm.displacement);
}

/* Both prefixes store `vvvv_reg`, and bits 3 and 4 of `reg` and `rm.reg`, inverted. */
static void encode_vector_instruction(sl_x86_encoder *encoder, vector_opcode opcode, int reg,
                                      int vvvv_reg, sl_x86_operand rm) {
    enum { VEX_PREFIX = 0xC4, EVEX_PREFIX = 0x62 };
    assert((reg | vvvv_reg | rm.reg) < (encoder->vector_bytes == 64 ? 32 : 16));
    const int inverted_reg = ~reg, inverted_vvvv = ~vvvv_reg, inverted_rm = ~rm.reg;
    const int rxb_map_bits = (inverted_reg >> 3 & 1) << 7 | (inverted_rm >> 4 & 1) << 6 |
                             (inverted_rm >> 3 & 1) << 5 | opcode.map;
    if (encoder->vector_bytes == 64) {
        /* Fields: R X B R' 0 0 m m, then W v v v v 1 p p, then z L' L b V' a a a. */
        append_byte(encoder, EVEX_PREFIX);
        append_byte(encoder, rxb_map_bits | (inverted_reg >> 4 & 1) << 4);
        append_byte(encoder, opcode.evex_w << 7 | (inverted_vvvv & 15) << 3 | 1 << 2 | PREFIX_66);
        append_byte(encoder, !opcode.is_128_bit << 6 | (inverted_vvvv >> 4 & 1) << 3);
    } else {
        /* Fields: R X B m m m m m, then W v v v v L p p. */
        append_byte(encoder, VEX_PREFIX);
        append_byte(encoder, rxb_map_bits);
        append_byte(encoder, (inverted_vvvv & 15) << 3 | !opcode.is_128_bit << 2 | PREFIX_66);
    }
    append_byte(encoder, opcode.byte);
    encode_modrm(encoder, reg, rm);
}

void sl_x86_encode_binary_op(sl_x86_encoder *encoder, sl_x86_binary_op op, uint32_t element_size,
                             int destination_reg, int first_reg, sl_x86_operand second) {
    assert(element_size < 8 || encoder->vector_bytes == 64 || op >= SL_X86_UNPACK_LOW);
    const vector_opcode opcode = {binary_opcodes[element_size][op].map,
                                  binary_opcodes[element_size][op].byte, element_size == 8, false};
    encode_vector_instruction(encoder, opcode, destination_reg, first_reg, second);
}

void sl_x86_encode_load(sl_x86_encoder *encoder, int reg, sl_x86_operand source) {
    encode_vector_instruction(encoder, vmovdqa_load, reg, UNUSED_REG, source);
}

void sl_x86_encode_store(sl_x86_encoder *encoder, sl_x86_operand destination, int reg) {
    encode_vector_instruction(encoder, vmovdqa_store, reg, UNUSED_REG, destination);
}

void sl_x86_encode_chunk_load(sl_x86_encoder *encoder, int reg, uint32_t chunk_index,
                              sl_x86_operand address) {
    if (chunk_index == 0) {
        encode_vector_instruction(encoder, vmovupd_load, reg, UNUSED_REG, address);
    } else {
        encode_vector_instruction(encoder, vinserti128, reg, reg, address);
        append_byte(encoder, (int)chunk_index);
    }
}

void sl_x86_encode_chunk_store(sl_x86_encoder *encoder, sl_x86_operand address, int reg,
                               uint32_t chunk_index) {
    if (chunk_index == 0) {
        encode_vector_instruction(encoder, vmovupd_store, reg, UNUSED_REG, address);
    } else {
        encode_vector_instruction(encoder, vextracti128, reg, UNUSED_REG, address);
        append_byte(encoder, (int)chunk_index);
    }
}

void sl_x86_encode_prefetcht0(sl_x86_encoder *encoder, sl_x86_operand address) {
    enum { REX_B_PREFIX = 0x41, HINT_T0 = 1 };
    if (address.reg >= SL_X86_R8)
        append_byte(encoder, REX_B_PREFIX);
    append_bytes(encoder, (const uint8_t[]){0x0F, 0x18}, 2);
    encode_modrm(encoder, HINT_T0, address);
}

void sl_x86_encode_endbr64(sl_x86_encoder *encoder) {
    append_bytes(encoder, (const uint8_t[]){0xF3, 0x0F, 0x1E, 0xFA}, 4);
}

void sl_x86_encode_vzeroupper(sl_x86_encoder *encoder) {
    append_bytes(encoder, (const uint8_t[]){0xC5, 0xF8, 0x77}, 3);
}

void sl_x86_encode_ret(sl_x86_encoder *encoder) {
    append_byte(encoder, 0xC3);
}
