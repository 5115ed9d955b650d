/* An x86-64 instruction encoder for the AVX2 and AVX-512 subset that a tile function needs.
 *
 * It uses one form of each instruction: the three-byte VEX prefix for 256-bit vectors, the EVEX
 * prefix for 512-bit vectors, and a 32-bit displacement for every memory operand (EVEX scales only
 * 8-bit displacements). Operands are in Intel order, destination first. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* A chunk is a 128-bit part of a vector. */
enum { SL_X86_CHUNK_BYTES = 16, SL_X86_MAX_INSTRUCTION_BYTES = 11 };

/* The general-purpose registers that can be a base address, with their hardware numbers. */
typedef enum sl_x86_base_register {
    SL_X86_RCX = 1,
    SL_X86_RDX = 2,
    SL_X86_RSI = 6,
    SL_X86_RDI = 7,
    SL_X86_R8 = 8
} sl_x86_base_register;

/* The vector register `reg`, or the memory at base register `reg` plus `displacement`. */
typedef struct sl_x86_operand {
    bool is_memory;
    int reg;
    uint32_t displacement;
} sl_x86_operand;

static inline sl_x86_operand sl_x86_make_register_operand(int reg) {
    return (sl_x86_operand){false, reg, 0};
}

static inline sl_x86_operand sl_x86_make_memory_operand(sl_x86_base_register base,
                                                        uint32_t displacement) {
    return (sl_x86_operand){true, (int)base, displacement};
}

/* Each encode function writes one instruction at `cursor` and advances it. The caller provides
 * SL_X86_MAX_INSTRUCTION_BYTES for each. */
typedef struct sl_x86_encoder {
    uint8_t *cursor;
    uint32_t vector_bytes; /* 32 for AVX2, 64 for AVX-512. */
} sl_x86_encoder;

typedef enum sl_x86_binary_op {
    SL_X86_MIN,        /* vpmins */
    SL_X86_MAX,        /* vpmaxs */
    SL_X86_UNPACK_LOW, /* vpunpckl */
    SL_X86_UNPACK_HIGH /* vpunpckh */
} sl_x86_binary_op;

/* `element_size` is 1, 2, 4 or 8. Only AVX-512 has SL_X86_MIN and SL_X86_MAX for size 8. */
void sl_x86_encode_binary_op(sl_x86_encoder *encoder, sl_x86_binary_op op, uint32_t element_size,
                             int destination_reg, int first_reg, sl_x86_operand second);

/* vmovdqa. A memory operand must be aligned to `vector_bytes`. */
void sl_x86_encode_load(sl_x86_encoder *encoder, int reg, sl_x86_operand source);
void sl_x86_encode_store(sl_x86_encoder *encoder, sl_x86_operand destination, int reg);

/* Unaligned transfers of one chunk of `reg`: vmovupd for chunk 0, else vinserti128 or vextracti128
 * (32x4 in AVX-512). Loading chunk 0 zeroes the other chunks. */
void sl_x86_encode_chunk_load(sl_x86_encoder *encoder, int reg, uint32_t chunk_index,
                              sl_x86_operand address);
void sl_x86_encode_chunk_store(sl_x86_encoder *encoder, sl_x86_operand address, int reg,
                               uint32_t chunk_index);

void sl_x86_encode_prefetcht0(sl_x86_encoder *encoder, sl_x86_operand address);
void sl_x86_encode_endbr64(sl_x86_encoder *encoder);
void sl_x86_encode_vzeroupper(sl_x86_encoder *encoder);
void sl_x86_encode_ret(sl_x86_encoder *encoder);
