/* Local register allocation for straight-line code by Belady's MIN rule: when no register is free,
 * spill the slot whose next use is furthest away.
 *
 * A slot is a virtual register. The allocator only tracks assignments; the caller emits the loads
 * and the spill stores. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define SL_NO_SLOT UINT32_MAX

enum { SL_NO_REGISTER = -1, SL_MAX_REGISTERS = 32 };

typedef struct sl_register_state {
    uint32_t slot;     /* SL_NO_SLOT if the register is free. */
    uint32_t next_use; /* The index of the next operation on `slot`. */
} sl_register_state;

typedef struct sl_slot_state {
    int reg; /* Or SL_NO_REGISTER. */
    /* Whether it has ever had a register. If so, and it has none now, it is spilled or dead. */
    bool is_initialized;
} sl_slot_state;

typedef struct sl_register_allocator {
    int register_count;
    sl_register_state registers[SL_MAX_REGISTERS];
    sl_slot_state *slots;
} sl_register_allocator;

/* Starts with every register free. Returns false, with nothing to free, if out of memory. */
bool sl_register_allocator_init(sl_register_allocator *allocator, int register_count,
                                uint32_t slot_count);
void sl_register_allocator_free(sl_register_allocator *allocator);

/* Returns the lowest free register, or else evicts a slot. `*spilled_slot` is the evicted slot,
 * which the caller must store, or SL_NO_SLOT. The register stays free until sl_assign_register. */
int sl_allocate_register(sl_register_allocator *allocator, uint32_t *spilled_slot);

/* `reg` must be free, and `slot` must have no register. */
void sl_assign_register(sl_register_allocator *allocator, int reg, uint32_t slot,
                        uint32_t next_use);

/* Frees the register of `slot`, if it has one. */
void sl_release_register(sl_register_allocator *allocator, uint32_t slot);
