/* Links sortlab::gpu, and creates a plan. Also passes without a GPU. */
#include <sortlab/rows_gpu.h>
#include <sortlab/schedule.h>

int main(void) {
    sortlab_network network;
    if (sortlab_schedule_parse(&network, "batcher", (sortlab_schedule_options){.wires = 8}, NULL) !=
        SORTLAB_OK)
        return 1;
    sortlab_gpu_rows_plan *plan = NULL;
    const sortlab_status status =
        sortlab_gpu_rows_plan_create(&plan, &network, (sortlab_rows_spec){0}, NULL);
    return status == SORTLAB_OK ? plan == NULL : status != SORTLAB_NO_GPU;
}
