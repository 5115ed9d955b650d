/* Template-based instruction selection for tile programs. Drives the register allocator and the
 * encoder. */
#include "networks/rows/x86/emitter.h"

#include "networks/rows/x86/encoder.h"
#include "networks/rows/x86/register_allocator.h"
#include "support/arithmetic.h"
#include "support/memory.h"

#include <assert.h>

/* An operation takes at most 7 instructions. A slot adds 8 chunk transfers and 2 prefetches. */
enum {
    MAX_CODE_BYTES_PER_OP = 7 * SL_X86_MAX_INSTRUCTION_BYTES,
    MAX_CODE_BYTES_PER_SLOT = 10 * SL_X86_MAX_INSTRUCTION_BYTES,
    PROLOGUE_EPILOGUE_BYTES = 16
};

/* The arguments of sl_tile_function in the System V calling convention. */
static const sl_x86_base_register spill_area_base = SL_X86_RDI, in_base = SL_X86_RSI,
                                  out_base = SL_X86_RDX, next_in_base = SL_X86_RCX,
                                  next_out_base = SL_X86_R8;

/* The instructions that compute the first and the second result of an operation. */
static const sl_x86_binary_op instruction_templates[][2] = {
    [SL_TILE_OP_COMPARE] = {SL_X86_MIN, SL_X86_MAX},
    [SL_TILE_OP_INTERLEAVE] = {SL_X86_UNPACK_LOW, SL_X86_UNPACK_HIGH},
};

typedef struct emitter_state {
    sl_tile_shape shape;
    sl_x86_encoder encoder;
    sl_register_allocator allocator;
} emitter_state;

/* The byte offset in the tile of one chunk of `slot`, in the layout of tile_program.h. */
static uint32_t get_chunk_offset(sl_tile_shape shape, uint32_t slot, uint32_t chunk_index) {
    const uint32_t block_width = SL_X86_CHUNK_BYTES / shape.key_size;
    const uint32_t row = slot % block_width + chunk_index * block_width;
    const uint32_t column =
        (uint32_t)sl_min(slot - slot % block_width, shape.wire_count - block_width);
    return (row * shape.wire_count + column) * shape.key_size;
}

static void emit_input_load(emitter_state *emitter, int reg, uint32_t slot) {
    for (uint32_t chunk = 0; chunk < emitter->shape.vector_bytes / SL_X86_CHUNK_BYTES; chunk++) {
        const uint32_t offset = get_chunk_offset(emitter->shape, slot, chunk);
        sl_x86_encode_chunk_load(&emitter->encoder, reg, chunk,
                                 sl_x86_make_memory_operand(in_base, offset));
    }
}

static void emit_output_store(emitter_state *emitter, int reg, uint32_t slot) {
    for (uint32_t chunk = 0; chunk < emitter->shape.vector_bytes / SL_X86_CHUNK_BYTES; chunk++) {
        const uint32_t offset = get_chunk_offset(emitter->shape, slot, chunk);
        sl_x86_encode_chunk_store(&emitter->encoder, sl_x86_make_memory_operand(out_base, offset),
                                  reg, chunk);
    }
}

/* The register of `slot`, or its address in the spill area if it has none. */
static sl_x86_operand get_slot_operand(const emitter_state *emitter, uint32_t slot) {
    const int reg = emitter->allocator.slots[slot].reg;
    return reg == SL_NO_REGISTER
               ? sl_x86_make_memory_operand(spill_area_base, slot * emitter->shape.vector_bytes)
               : sl_x86_make_register_operand(reg);
}

/* Returns a free register, after emitting a spill store if there was none. */
static int acquire_register(emitter_state *emitter) {
    uint32_t spilled_slot = SL_NO_SLOT;
    const int reg = sl_allocate_register(&emitter->allocator, &spilled_slot);
    if (spilled_slot != SL_NO_SLOT)
        sl_x86_encode_store(&emitter->encoder, get_slot_operand(emitter, spilled_slot), reg);
    return reg;
}

/* Returns the register of `slot`, an operand of operation `op_index`. No slot has an earlier next
 * use, so it cannot be evicted during that operation. */
static int ensure_in_register(emitter_state *emitter, uint32_t slot, uint32_t op_index) {
    const sl_slot_state state = emitter->allocator.slots[slot];
    if (state.reg != SL_NO_REGISTER)
        return state.reg;
    const int reg = acquire_register(emitter);
    if (state.is_initialized)
        sl_x86_encode_load(&emitter->encoder, reg, get_slot_operand(emitter, slot));
    else
        emit_input_load(emitter, reg, slot);
    sl_assign_register(&emitter->allocator, reg, slot, op_index);
    return reg;
}

static void emit_tile_op(emitter_state *emitter, const sl_tile_op *op, uint32_t op_index) {
    sl_register_allocator *allocator = &emitter->allocator;
    /* The second operand can be read from the spill area, and min and max are commutative. */
    const bool swap_operands =
        op->kind == SL_TILE_OP_COMPARE && allocator->slots[op->slots[0]].reg == SL_NO_REGISTER;
    const uint32_t second_slot = op->slots[!swap_operands];
    const int first_reg = ensure_in_register(emitter, op->slots[swap_operands], op_index);
    if (!allocator->slots[second_slot].is_initialized)
        ensure_in_register(emitter, second_slot, op_index);
    /* The second result overwrites the first operand. */
    const int result_regs[] = {acquire_register(emitter), first_reg};
    assert(result_regs[0] != first_reg);
    if (op->kind == SL_TILE_OP_COPY) {
        sl_x86_encode_load(&emitter->encoder, result_regs[0],
                           sl_x86_make_register_operand(first_reg));
    } else {
        for (int i = 0; i < 2; i++)
            sl_x86_encode_binary_op(&emitter->encoder, instruction_templates[op->kind][i],
                                    emitter->shape.key_size, result_regs[i], first_reg,
                                    get_slot_operand(emitter, second_slot));
    }
    sl_release_register(allocator, op->slots[0]);
    sl_release_register(allocator, op->slots[1]);
    for (int i = 0; i < 2; i++) {
        if (op->next_use[i] == SL_NO_OP_INDEX)
            emit_output_store(emitter, result_regs[i], op->slots[i]);
        else
            sl_assign_register(allocator, result_regs[i], op->slots[i], op->next_use[i]);
    }
}

static void emit_prefetches(sl_x86_encoder *encoder, uint32_t offset) {
    sl_x86_encode_prefetcht0(encoder, sl_x86_make_memory_operand(next_in_base, offset));
    sl_x86_encode_prefetcht0(encoder, sl_x86_make_memory_operand(next_out_base, offset));
}

size_t sl_get_max_code_size(const sl_tile_program *program) {
    return PROLOGUE_EPILOGUE_BYTES + MAX_CODE_BYTES_PER_OP * (size_t)program->op_count +
           MAX_CODE_BYTES_PER_SLOT * (size_t)program->slot_count;
}

bool sl_emit_tile_function(uint8_t *code, const sl_tile_program *program, sl_tile_shape shape) {
    emitter_state emitter = {.shape = shape, .encoder = {code, shape.vector_bytes}};
    const int register_count = shape.vector_bytes == 64 ? 32 : 16;
    if (!sl_register_allocator_init(&emitter.allocator, register_count, program->slot_count))
        return false;
    sl_x86_encode_endbr64(&emitter.encoder);
    /* Evenly spaced prefetches keep the memory system busy without filling its request queue. */
    const uint64_t cache_line_count =
        sl_divide_up(shape.wire_count * shape.vector_bytes, SL_CACHE_LINE);
    for (uint32_t op_index = 0, cache_line = 0; op_index < program->op_count; op_index++) {
        while (cache_line < cache_line_count &&
               (uint64_t)cache_line * program->op_count <= op_index * cache_line_count)
            emit_prefetches(&emitter.encoder, cache_line++ * SL_CACHE_LINE);
        emit_tile_op(&emitter, &program->ops[op_index], op_index);
    }
    sl_x86_encode_vzeroupper(&emitter.encoder);
    sl_x86_encode_ret(&emitter.encoder);
    assert((size_t)(emitter.encoder.cursor - code) <= sl_get_max_code_size(program));
    sl_register_allocator_free(&emitter.allocator);
    return true;
}
