/* Builds a network's lattice, and manages its tables in host or device memory. */
#include "enumerate/engines/workspace.h"

#include "enumerate/engine.h"
#include "enumerate/engines/lattice_cpu.h"
#include "enumerate/word_network_builder.h"
#include "gpu/enumerate/lattice.h"
#include "gpu/runtime/device.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static sortlab_layer get_first_layer(const sortlab_network *network) {
    return network->depth ? network->layers[0] : (sortlab_layer){0};
}

void sl_lattice_init(sl_lattice *lattice, uint32_t wire_count, sortlab_layer first_layer) {
    assert(wire_count <= SL_MAX_WORD_WIRES && first_layer.size <= wire_count / 2);
    *lattice = (sl_lattice){.pair_count = (uint32_t)first_layer.size, .row_count = 1};
    uint64_t unpaired_wires = sl_get_wire_mask(wire_count);
    for (; lattice->digit_count < lattice->pair_count; lattice->digit_count++) {
        const sortlab_comparator comparator = first_layer.comparators[lattice->digit_count];
        lattice->digit1_masks[lattice->digit_count] = UINT64_C(1) << comparator.max;
        lattice->digit2_masks[lattice->digit_count] =
            UINT64_C(1) << comparator.max | UINT64_C(1) << comparator.min;
        unpaired_wires ^= lattice->digit2_masks[lattice->digit_count];
    }
    for (; unpaired_wires; unpaired_wires &= unpaired_wires - 1)
        lattice->digit1_masks[lattice->digit_count++] = unpaired_wires & -unpaired_wires;
    for (uint32_t digit = 0; digit < lattice->digit_count; digit++) {
        lattice->stride[digit] = lattice->row_count;
        lattice->row_count *= digit < lattice->pair_count ? 3 : 2;
    }
    assert(lattice->digit_count + lattice->pair_count == wire_count);
    lattice->stride[lattice->digit_count] = lattice->row_count;
}

double sl_estimate_lattice_rows(const sortlab_network *network) {
    return pow(0.75, (double)get_first_layer(network).size) * pow(2, network->wires);
}

static sortlab_status copy_memory(const sl_workspace *workspace, void *destination,
                                  const void *source, size_t bytes, sortlab_error *error) {
    if (workspace->on_gpu)
        return sl_gpu_copy(destination, source, bytes, error);
    memcpy(destination, source, bytes);
    return SORTLAB_OK;
}

/* Allocates `bytes` on the workspace's device and stores the address in *pointer. Copies `contents`
 * into the buffer unless it is NULL. */
static sortlab_status allocate_buffer(const sl_workspace *workspace, void *pointer, size_t bytes,
                                      const void *contents, sortlab_error *error) {
    void *memory = NULL;
    if (workspace->on_gpu)
        SL_TRY(sl_gpu_allocate(&memory, bytes, error));
    else if ((memory = sl_allocate_array(bytes, 1)) == NULL)
        return SL_OUT_OF_MEMORY(error);
    memcpy(pointer, &memory, sizeof memory);
    return contents ? copy_memory(workspace, memory, contents, bytes, error) : SORTLAB_OK;
}

sortlab_status sl_workspace_open(sl_workspace *workspace, const sortlab_network *network,
                                 bool on_gpu, bool allocate_rows, sortlab_error *error) {
    workspace->on_gpu = on_gpu;
    workspace->kernels =
        on_gpu ? sl_gpu_get_lattice_kernels() : SL_ISA_SELECT(sl_cpu_lattice_kernels);
    sl_lattice_init(&workspace->lattice, network->wires, get_first_layer(network));
    SL_TRY(sl_word_network_init(&workspace->network, network, error));

    const sl_word_network *word_network = &workspace->network;
    sl_lattice_tables *tables = &workspace->tables;
    *tables = (sl_lattice_tables){.lattice = &workspace->lattice, .network = *word_network};
    tables->network.layer_starts = NULL;
    tables->network.groups = NULL;
    SL_TRY(allocate_buffer(workspace, &tables->network.layer_starts,
                           (network->depth + 1) * sizeof *word_network->layer_starts,
                           word_network->layer_starts, error));
    SL_TRY(
        allocate_buffer(workspace, &tables->network.groups,
                        word_network->layer_starts[network->depth] * sizeof *word_network->groups,
                        word_network->groups, error));
    SL_TRY(allocate_buffer(workspace, &tables->label_present, SL_LABEL_COUNT, NULL, error));
    SL_TRY(allocate_buffer(workspace, &tables->labels,
                           workspace->lattice.row_count * sizeof *tables->labels, NULL, error));
    return allocate_buffer(workspace, &tables->rows,
                           allocate_rows ? sl_lattice_get_table_bytes(&workspace->lattice) : 0,
                           NULL, error);
}

void sl_workspace_close(sl_workspace *workspace) {
    void (*free_memory)(void *) = workspace->on_gpu ? sl_gpu_free : free;
    free_memory(workspace->tables.network.layer_starts);
    free_memory(workspace->tables.network.groups);
    free_memory(workspace->tables.label_present);
    free_memory(workspace->tables.labels);
    free_memory(workspace->tables.rows);
    sl_word_network_free(&workspace->network);
}

sortlab_status sl_workspace_label_rows(sl_workspace *workspace, sl_execution_path path,
                                       sortlab_error *error) {
    assert(workspace->network.until_depth > 0 ||
           (!path.loop_step_count && !path.repeats_until_part));
    if (workspace->is_labeled && path.loop_step_count == workspace->path.loop_step_count &&
        path.first_step_must_not_exchange == workspace->path.first_step_must_not_exchange &&
        path.repeats_until_part == workspace->path.repeats_until_part)
        return SORTLAB_OK;
    workspace->is_labeled = true;
    workspace->path = path;
    memset(workspace->label_present, 0, SL_LABEL_COUNT);
    SL_TRY(copy_memory(workspace, workspace->tables.label_present, workspace->label_present,
                       SL_LABEL_COUNT, error));
    SL_TRY(workspace->kernels->label_rows(&workspace->tables, path, error));
    SL_TRY(copy_memory(workspace, workspace->label_present, workspace->tables.label_present,
                       SL_LABEL_COUNT, error));
    return workspace->label_present[SL_LABEL_STEP_LIMIT] ? SL_REPORT_STEP_LIMIT(error) : SORTLAB_OK;
}

uint32_t sl_workspace_get_last_exchange_step(const sl_workspace *workspace) {
    assert(workspace->is_labeled);
    const uint8_t *last_sorted_label = memrchr(workspace->label_present, 1, SORTLAB_MOST_STEPS + 1);
    const uint8_t *last_unsorted_label =
        memrchr(workspace->label_present + SL_LABEL_UNSORTED, 1, SORTLAB_MOST_STEPS + 1);
    assert(last_sorted_label); /* The all-zeros row is always sorted. */
    const ptrdiff_t last_sorted_step = last_sorted_label - workspace->label_present;
    return (uint32_t)(last_unsorted_label &&
                              last_unsorted_label - workspace->label_present - SL_LABEL_UNSORTED >
                                  last_sorted_step
                          ? last_unsorted_label - workspace->label_present - SL_LABEL_UNSORTED
                          : last_sorted_step);
}

sortlab_status sl_workspace_read_row(const sl_workspace *workspace, uint64_t row,
                                     uint32_t lanes[SL_LATTICE_LANE_COUNT], sortlab_error *error) {
    assert(row * SL_LATTICE_LANE_COUNT * sizeof *lanes <
           sl_lattice_get_table_bytes(&workspace->lattice));
    return copy_memory(workspace, lanes, workspace->tables.rows + row * SL_LATTICE_LANE_COUNT,
                       SL_LATTICE_LANE_COUNT * sizeof *lanes, error);
}
