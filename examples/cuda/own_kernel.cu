// A CUDA kernel of your own works on an array, between two lazy expressions.
#include <af/cuda.h>
#include <arrayfire.h>

#include <cstdio>

/// Replaces each number by the steps that its Collatz sequence takes to reach 1.
__global__ void count_steps(unsigned* numbers, int count) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    unsigned steps = 0;
    for (unsigned long long n = numbers[i]; n > 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    numbers[i] = steps;
}

int main() try {
    if ((af::getAvailableBackends() & AF_BACKEND_CUDA) == 0) {
        std::puts("Skipped: there is no CUDA device.");
        return 77;
    }
    af::setBackend(AF_BACKEND_CUDA);
    const int count = 10000;
    af::array numbers = af::range(af::dim4(count), 0, u32) + 1U;
    const af::array total_before = af::sum(numbers);  // still lazy, and keeps the old values

    // device() evaluates and locks. On Flashover's stream, the kernel needs no synchronisation.
    cudaSetDevice(afcu::getNativeId(af::getDevice()));
    count_steps<<<(count + 255) / 256, 256, 0, afcu::getStream(af::getDevice())>>>(
        numbers.device<unsigned>(), count);
    numbers.unlock();
    if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess) {
        std::fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }

    unsigned terms = 0, place = 0;
    af::max(&terms, &place, numbers + 1U);
    const unsigned total = total_before.scalar<unsigned>();
    std::printf("Of the numbers that sum to %u, %u has the longest sequence: %u terms.\n", total,
                place + 1, terms);
    return total == 50005000 && place + 1 == 6171 && terms == 262 ? 0 : 1;
} catch (const af::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
