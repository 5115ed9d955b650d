/* Describes the machine from /proc/cpuinfo, OpenMP and the CUDA runtime. */
#include "compare/report/machine.h"

#include "compare/build.h"
#include "gpu/runtime/device.h"
#include "sortlab/version.h"
#include "support/isa.h"
#include "support/memory.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Returns the value of the first /proc/cpuinfo line that starts with `name`, or NULL. */
static json_t *read_cpuinfo_field(const char *name) {
    FILE *file = fopen("/proc/cpuinfo", "re");
    json_t *value = NULL;
    char line[256];
    while (file && !value && fgets(line, sizeof line, file)) {
        const char *colon = strstr(line, ": ");
        if (colon && strncmp(line, name, strlen(name)) == 0)
            value = json_stringn(colon + 2, strcspn(colon + 2, "\n"));
    }
    if (file)
        fclose(file);
    return value;
}

static json_t *describe_gpu(void) {
    sl_gpu_info gpu;
    sortlab_error error;
    if (sl_gpu_get_info(&gpu, &error) != SORTLAB_OK)
        return json_pack("{sn ss}", "gpu", "no_gpu_reason", error.message);
    return json_pack(
        "{ss si si sI sI so}", "gpu", gpu.name, "gpu_capability", gpu.compute_capability,
        "gpu_multiprocessors", gpu.multiprocessor_count, "gpu_memory_bytes",
        (json_int_t)gpu.total_bytes, "gpu_cache_bytes", (json_int_t)gpu.l2_cache_bytes, "cuda",
        json_sprintf("%d.%d", gpu.runtime_version / 1000, gpu.runtime_version % 1000 / 10));
}

json_t *sl_describe_machine(bool include_gpu) {
#ifdef __OPTIMIZE__
    const bool is_optimized = true;
#else
    const bool is_optimized = false;
#endif
    json_t *machine = json_pack(
        "{so* so* si si ss sI sI ss ss sb}", "cpu", read_cpuinfo_field("model name"), "cpu_mhz",
        read_cpuinfo_field("cpu MHz"), "logical_cores", omp_get_num_procs(), "threads",
        omp_get_max_threads(), "instruction_set", sl_get_isa_name(sl_get_isa_level()),
        "cache_bytes", (json_int_t)sysconf(_SC_LEVEL3_CACHE_SIZE), "memory_bytes",
        (json_int_t)sl_get_installed_memory(), "sortlab", SORTLAB_VERSION_STRING, "compiler",
        SL_COMPILER, "optimised", is_optimized);
    if (include_gpu)
        json_object_update_new(machine, describe_gpu());
    return machine;
}
