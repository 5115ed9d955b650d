/* The loop of transport.c on the GPU. The sorts and event kernels are captured once in a CUDA
 * graph. A graph has fixed launch sizes, so terminated particles stay in the last buckets of the
 * bank, and each event kernel reads its bucket's bounds from device memory. */
#include "slab.h"

#include <cuda_runtime.h>
#include <sortlab/counting_gpu.h>
#include <stdlib.h>

enum { BLOCK_THREADS = 256, BLOCK_COUNT = (PARTICLE_COUNT + BLOCK_THREADS - 1) / BLOCK_THREADS };
enum { STEPS_IN_GRAPH = 8 }; /* Even, so that each graph launch leaves the particles in banks[0]. */
enum { MAX_STEPS = 10000, EXIT_SKIPPED = 77 };

static sortlab_error error;

static void exit_with_error(const char *message) {
    fprintf(stderr, "transport_gpu: %s\n", message);
    exit(EXIT_FAILURE);
}

static void check_status(cudaError_t code) {
    if (code != cudaSuccess)
        exit_with_error(cudaGetErrorString(code));
}

static void check_status(sortlab_status status) {
    if (status != SORTLAB_OK)
        exit_with_error(error.message);
}

template <typename T> static T *allocate_on_gpu(size_t count) {
    T *memory = nullptr;
    check_status(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

static __device__ uint64_t get_thread_index() {
    return uint64_t{blockIdx.x} * BLOCK_THREADS + threadIdx.x;
}

static __global__ void init_particles(particle *bank) {
    if (get_thread_index() < PARTICLE_COUNT)
        bank[get_thread_index()] = create_particle(get_thread_index());
}

static __global__ void advance_particles(particle *bank, const uint64_t *bucket_offsets) {
    const uint64_t i = bucket_offsets[FLY] + get_thread_index();
    if (i < bucket_offsets[FLY + 1])
        advance_particle(&bank[i]);
}

static __global__ void collide_particles(particle *bank, const uint64_t *bucket_offsets) {
    const uint64_t i = bucket_offsets[COLLIDE] + get_thread_index();
    if (i < bucket_offsets[COLLIDE + 1])
        collide_particle(&bank[i]);
}

/* The reference also runs on the GPU, whose log may round differently from the host's. */
static __global__ void simulate_histories(uint64_t *event_counts) {
    if (get_thread_index() < PARTICLE_COUNT)
        atomicAdd((unsigned long long *)&event_counts[simulate_history(get_thread_index())], 1ULL);
}

static cudaGraphExec_t capture_steps(const sortlab_sort_spec &spec, particle *const banks[2],
                                     cudaStream_t stream) {
    check_status(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    for (int step = 0; step < STEPS_IN_GRAPH; step++) {
        particle *const sorted = banks[1 - step % 2];
        check_status(sortlab_gpu_sort_async(&spec, banks[step % 2], sorted, stream, &error));
        advance_particles<<<BLOCK_COUNT, BLOCK_THREADS, 0, stream>>>(sorted, spec.offsets);
        collide_particles<<<BLOCK_COUNT, BLOCK_THREADS, 0, stream>>>(sorted, spec.offsets);
    }
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t executable = nullptr;
    check_status(cudaStreamEndCapture(stream, &graph));
    check_status(cudaGraphInstantiateWithFlags(&executable, graph, 0));
    check_status(cudaGraphDestroy(graph));
    return executable;
}

static void copy_to_host(void *destination, const void *source, size_t byte_count,
                         cudaStream_t stream) {
    check_status(cudaMemcpyAsync(destination, source, byte_count, cudaMemcpyDeviceToHost, stream));
    check_status(cudaStreamSynchronize(stream));
}

int main() {
    int device_count = 0;
    const cudaError_t device_status = cudaGetDeviceCount(&device_count);
    if (device_status != cudaSuccess) {
        printf("Skipped, with no GPU: %s\n", cudaGetErrorString(device_status));
        return EXIT_SKIPPED;
    }
    cudaStream_t stream = nullptr;
    check_status(cudaStreamCreate(&stream));

    const sortlab_key_range event_range = {0, EVENT_COUNT - 1};
    sortlab_sort_spec spec = {};
    spec.count = PARTICLE_COUNT;
    spec.record_size = sizeof(particle);
    spec.key_type = SORTLAB_KEY_I32;
    spec.key_offset = offsetof(particle, event);
    spec.range = &event_range;
    spec.offsets = allocate_on_gpu<uint64_t>(EVENT_COUNT + 1);
    spec.bad_index = allocate_on_gpu<uint64_t>(1);
    check_status(sortlab_gpu_scratch_size(&spec, SORTLAB_SORT, &spec.scratch_size, &error));
    spec.scratch = allocate_on_gpu<char>(spec.scratch_size);
    particle *const banks[2] = {allocate_on_gpu<particle>(PARTICLE_COUNT),
                                allocate_on_gpu<particle>(PARTICLE_COUNT)};
    init_particles<<<BLOCK_COUNT, BLOCK_THREADS, 0, stream>>>(banks[0]);
    check_status(cudaGetLastError());

    cudaGraphExec_t graph = capture_steps(spec, banks, stream);
    uint64_t bucket_offsets[EVENT_COUNT + 1], bad_index = 0;
    int step_count = 0;
    do {
        check_status(cudaGraphLaunch(graph, stream));
        step_count += STEPS_IN_GRAPH;
        copy_to_host(bucket_offsets, spec.offsets, sizeof bucket_offsets, stream);
        copy_to_host(&bad_index, spec.bad_index, sizeof bad_index, stream);
        if (bad_index != SORTLAB_NO_BAD_INDEX)
            exit_with_error("a particle has an unknown event");
    } while (bucket_offsets[FIRST_TERMINAL_EVENT] > 0 && step_count < MAX_STEPS);

    uint64_t event_counts[EVENT_COUNT], expected[EVENT_COUNT],
        *device_expected = allocate_on_gpu<uint64_t>(EVENT_COUNT);
    for (int event = 0; event < EVENT_COUNT; event++)
        event_counts[event] = bucket_offsets[event + 1] - bucket_offsets[event];
    check_status(cudaMemsetAsync(device_expected, 0, sizeof expected, stream));
    simulate_histories<<<BLOCK_COUNT, BLOCK_THREADS, 0, stream>>>(device_expected);
    check_status(cudaGetLastError());
    copy_to_host(expected, device_expected, sizeof expected, stream);

    check_status(cudaGraphExecDestroy(graph));
    check_status(cudaStreamDestroy(stream));
    void *const buffers[] = {spec.offsets, spec.bad_index, spec.scratch,
                             banks[0],     banks[1],       device_expected};
    for (void *buffer : buffers)
        check_status(cudaFree(buffer));
    return report_results(step_count, event_counts, expected) ? EXIT_SUCCESS : EXIT_FAILURE;
}
