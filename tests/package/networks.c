/* Links sortlab::networks, and proves a network. */
#include <sortlab/schedule.h>
#include <sortlab/verify.h>

int main(void) {
    sortlab_network network;
    sortlab_proof proof;
    uint8_t counterexample[8];
    return sortlab_schedule_parse(&network, "batcher", (sortlab_schedule_options){.wires = 8},
                                  NULL) != SORTLAB_OK ||
           sortlab_verify(&network, (sortlab_verify_options){.method = SORTLAB_SAT}, &proof,
                          counterexample, NULL) != SORTLAB_OK ||
           proof.verdict != SORTLAB_PROVED;
}
