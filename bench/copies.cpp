// Compares af::copyBox with cudaMemcpy2DAsync, for rows that fill half of their pitch on both
// sides. Prints TSV: row bytes, total KiB, memory, direction, our GB/s, CUDA's GB/s, their ratio.
#ifdef __NVCC__  // without the toolkit, the linter sees nothing

#include "side_by_side.hpp"

#include <af/cuda.h>
#include <cuda_runtime.h>
#include <flashover.h>

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace {

void check(cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void compare(size_t width, size_t total, unsigned char* host, const char* memory) {
    const auto rows = static_cast<dim_t>(total / width), pitch = static_cast<dim_t>(2 * width);
    const cudaStream_t stream = afcu::getStream(af::getDevice());
    af::array ours = af::constant(0, pitch / 4, rows, f32);
    void* device = af::allocV2(2 * total);
    const auto corner = af::pitched(reinterpret_cast<float*>(host), total / 2, pitch / 4);
    for (const bool is_upload : {true, false}) {
        auto copy_box = [&] {
            af::copyBox(is_upload ? af::at(ours) : corner, is_upload ? corner : af::at(ours),
                        pitch / 8, rows);
        };
        // The call waits for the copy, but not for a kernel that unpacks it.
        copy_box();
        const dim_t launches = af::getStatistics().launches;
        copy_box();
        const bool must_wait = is_upload && af::getStatistics().launches > launches;
        const auto [our_time, their_time] = side_by_side(
            0.08,
            [&] {
                copy_box();
                if (must_wait) af::sync();
            },
            [&] {
                check(is_upload ? cudaMemcpy2DAsync(device, pitch, host, pitch, width, rows,
                                                    cudaMemcpyHostToDevice, stream)
                                : cudaMemcpy2DAsync(host, pitch, device, pitch, width, rows,
                                                    cudaMemcpyDeviceToHost, stream));
                check(cudaStreamSynchronize(stream));
            });
        const double gigabytes = static_cast<double>(total) / 1e9;
        std::printf("%zu\t%zu\t%s\t%s\t%.2f\t%.2f\t%.2f\n", width, total >> 10, memory,
                    is_upload ? "up" : "down", gigabytes / our_time, gigabytes / their_time,
                    their_time / our_time);
    }
    af::freeV2(device);
}

}  // namespace

int main() try {
    af::setBackend(AF_BACKEND_CUDA);
    constexpr size_t most = 32 << 20;
    std::vector<unsigned char> pageable(2 * most, 1);
    auto* pinned = af::pinned<unsigned char>(2 * most);
    std::memset(pinned, 1, 2 * most);
    for (size_t total : {size_t{128} << 10, size_t{2} << 20, most}) {
        for (size_t width = 16; width <= 64 << 10; width *= 4) {
            compare(width, total, pinned, "pinned");
            compare(width, total, pageable.data(), "pageable");
        }
    }
    af::freePinned(pinned);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}

#endif
