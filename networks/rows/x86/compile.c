/* The compiler's driver: decides whether a network can be compiled, and owns the executable memory,
 * which is never writable and executable at once (W^X). */
#include "networks/rows/x86/compile.h"

#include "networks/rows/x86/encoder.h"

#include <sys/mman.h>

static bool is_compilable(const sortlab_network *network, unsigned key_size, sl_isa isa_level) {
    return isa_level >= (key_size == 8 ? SL_ISA_AVX512 : SL_ISA_AVX2) &&
           network->wires * key_size >= SL_X86_CHUNK_BYTES &&
           network->size <= SL_MAX_COMPILED_COMPARATORS && network->depth <= SL_MAX_COMPILED_DEPTH;
}

static sl_compiled_network compile_program(const sl_tile_program *program, sl_tile_shape shape) {
    const size_t code_size = sl_get_max_code_size(program);
    void *code = mmap(NULL, code_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (code == MAP_FAILED)
        return (sl_compiled_network){0};
    sl_compiled_network compiled = {(sl_tile_function *)code, code_size};
    if (!sl_emit_tile_function(code, program, shape) ||
        mprotect(code, code_size, PROT_READ | PROT_EXEC) != 0)
        sl_compiled_network_free(&compiled);
    return compiled;
}

sl_compiled_network sl_compile_network(const sortlab_network *network, unsigned key_size,
                                       sl_isa isa_level) {
    sl_compiled_network compiled = {0};
    if (!is_compilable(network, key_size, isa_level))
        return compiled;
    const sl_tile_shape shape = {network->wires, key_size, isa_level == SL_ISA_AVX512 ? 64 : 32};
    sl_tile_program program;
    if (sl_build_tile_program(&program, network, SL_X86_CHUNK_BYTES / key_size))
        compiled = compile_program(&program, shape);
    sl_tile_program_free(&program);
    return compiled;
}

void sl_compiled_network_free(sl_compiled_network *compiled) {
    if (compiled->run_tile)
        munmap((void *)compiled->run_tile, compiled->code_size);
    *compiled = (sl_compiled_network){0};
}
