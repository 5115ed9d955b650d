/* sortlab-mpi: `sortlab steps` on the ranks of an MPI job.
 *
 * Rank 0 parses the arguments and plans the jobs while the other ranks (workers) wait, so that an
 * argument error or the help is printed once. Its first reduction starts the workers. */
#include "cli/commands/steps/steps.h"
#include "cli/framework/messages.h"
#include "cli/framework/startup.h"
#include "support/arithmetic.h"

#include <mpi.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static sortlab_team communicator;
static bool are_workers_waiting;

/* Collective. Returns rank 0's `should_run` on every rank. */
static bool broadcast_should_run(int should_run) {
    are_workers_waiting = false;
    MPI_Bcast(&should_run, 1, MPI_INT, 0, MPI_COMM_WORLD);
    return should_run;
}

static void sum_over_ranks(void *context, uint64_t *values, size_t count) {
    (void)context;
    if (are_workers_waiting)
        broadcast_should_run(true);
    MPI_Allreduce(MPI_IN_PLACE, values, (int)count, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
}

/* Exit handler. Once the workers have started, a rank that exits early must abort the job, or the
 * others would block in a collective. */
static void finalize_mpi(void) {
    int is_finalized = 0;
    MPI_Finalized(&is_finalized);
    if (are_workers_waiting) {
        broadcast_should_run(false);
        MPI_Finalize();
    } else if (!is_finalized) {
        MPI_Abort(MPI_COMM_WORLD, CLI_EXIT_ERROR);
    }
}

/* Also divides the node's cores among its ranks, unless OMP_NUM_THREADS is set. */
static sortlab_team create_communicator(void) {
    int rank = 0, rank_count = 0, local_rank = 0, local_rank_count = 0;
    MPI_Comm node_communicator;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &rank_count);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node_communicator);
    MPI_Comm_rank(node_communicator, &local_rank);
    MPI_Comm_size(node_communicator, &local_rank_count);
    MPI_Comm_free(&node_communicator);
    if (!getenv("OMP_NUM_THREADS")) {
        const uint64_t cores_per_rank =
            (uint64_t)(sysconf(_SC_NPROCESSORS_ONLN) / local_rank_count);
        omp_set_num_threads((int)sl_min((uint64_t)omp_get_num_procs(), sl_max(cores_per_rank, 1)));
    }
    return (sortlab_team){(unsigned)rank,       (unsigned)rank_count,
                          (unsigned)local_rank, (unsigned)local_rank_count,
                          sum_over_ranks,       NULL};
}

static int execute_distributed_steps(int argc, char **argv) {
    return cli_execute_steps_on_rank(argc, argv, communicator);
}

int main(int argc, char **argv) {
    int thread_support = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &thread_support);
    communicator = create_communicator();
    are_workers_waiting = communicator.rank == 0;
    atexit(finalize_mpi);
    int status = CLI_EXIT_SUCCESS;
    if (communicator.rank == 0 || broadcast_should_run(false)) {
        cli_init_program();
        if (argc < 2 || strcmp(argv[1], "steps") != 0)
            cli_fail("sortlab-mpi has one command: mpirun -n 4 sortlab-mpi steps ring -n 32");
        status = cli_run_command("sortlab-mpi", execute_distributed_steps, argc, argv);
    }
    if (!are_workers_waiting)
        MPI_Finalize();
    return status;
}
