/* Register allocation with furthest-next-use eviction (Belady's MIN). */
#include "networks/rows/x86/register_allocator.h"

#include <assert.h>
#include <stdlib.h>

bool sl_register_allocator_init(sl_register_allocator *allocator, int register_count,
                                uint32_t slot_count) {
    assert(register_count <= SL_MAX_REGISTERS);
    *allocator = (sl_register_allocator){.register_count = register_count,
                                         .slots = calloc(slot_count, sizeof(sl_slot_state))};
    if (!allocator->slots)
        return false;
    for (int reg = 0; reg < register_count; reg++)
        allocator->registers[reg].slot = SL_NO_SLOT;
    for (uint32_t slot = 0; slot < slot_count; slot++)
        allocator->slots[slot].reg = SL_NO_REGISTER;
    return true;
}

void sl_register_allocator_free(sl_register_allocator *allocator) {
    free(allocator->slots);
}

int sl_allocate_register(sl_register_allocator *allocator, uint32_t *spilled_slot) {
    const sl_register_state *registers = allocator->registers;
    *spilled_slot = SL_NO_SLOT;
    int victim = 0;
    for (int reg = 0; reg < allocator->register_count; reg++) {
        if (registers[reg].slot == SL_NO_SLOT)
            return reg;
        if (registers[reg].next_use > registers[victim].next_use)
            victim = reg;
    }
    *spilled_slot = registers[victim].slot;
    sl_release_register(allocator, *spilled_slot);
    return victim;
}

void sl_assign_register(sl_register_allocator *allocator, int reg, uint32_t slot,
                        uint32_t next_use) {
    assert(allocator->registers[reg].slot == SL_NO_SLOT);
    assert(allocator->slots[slot].reg == SL_NO_REGISTER);
    allocator->registers[reg] = (sl_register_state){slot, next_use};
    allocator->slots[slot] = (sl_slot_state){reg, true};
}

void sl_release_register(sl_register_allocator *allocator, uint32_t slot) {
    const int reg = allocator->slots[slot].reg;
    if (reg != SL_NO_REGISTER)
        allocator->registers[reg].slot = SL_NO_SLOT;
    allocator->slots[slot].reg = SL_NO_REGISTER;
}
