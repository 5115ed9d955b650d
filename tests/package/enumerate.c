/* Links sortlab::enumerate, and counts the steps of a scheme. */
#include <sortlab/schedule.h>
#include <sortlab/steps.h>

int main(void) {
    sortlab_network network;
    const sortlab_steps_job job = {.network = &network, .letters = 3};
    sortlab_steps result;
    return sortlab_schedule_parse(&network, "linear", (sortlab_schedule_options){.wires = 4},
                                  NULL) != SORTLAB_OK ||
           sortlab_steps_count(&job, 1, NULL, &result, NULL) != SORTLAB_OK ||
           mpz_cmp_d(result.inputs, 3 * 3 * 3 * 3) != 0 || result.max_steps != 4;
}
