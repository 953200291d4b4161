// Compares Flashover with direct calls of CUDA's libraries, as libraries.cpp does on the CPU.
#include "side_by_side.hpp"
#include "workload.hpp"

#include <af/cuda.h>
#include <cublas_v2.h>
#include <cufft.h>
#include <cusolverDn.h>
#include <cub/device/device_radix_sort.cuh>

#include <stdexcept>

namespace {

/// Every library's status is zero on success.
void check(int status) {
    if (status != 0) throw std::runtime_error("a call failed with " + std::to_string(status));
}

void compare(const char* job, const Run& ours, const Run& theirs) {
    auto waiting = [](const Run& run) {
        return [&run] {
            run();
            af::sync();
        };
    };
    print_times(job, side_by_side(0.3, waiting(ours), waiting(theirs)));
}

/// A copy of an array, for a library alone.
template <typename Element>
struct Memory {
    explicit Memory(const af::array& like) : owner(like.copy()), first(owner.device<Element>()) {}
    ~Memory() { owner.unlock(); }
    operator Element*() const { return first; }

    af::array owner;
    Element* first;
};

void compare_products(int side, cudaStream_t stream) {
    const af::array a = noise(af::dim4(side, side)), b = noise(a.dims());
    const Memory<float> left(a), right(b), product(a);
    cublasHandle_t handle = nullptr;
    check(cublasCreate(&handle));
    check(cublasSetStream(handle, stream));
    const float one = 1, zero = 0;
    compare(
        "matmul", [&] { matmul(a, b).eval(); },
        [&] {
            check(cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, left, side,
                              right, side, &zero, product, side));
        });
    check(cublasDestroy(handle));
}

void compare_factors(int side, cudaStream_t stream) {
    const af::array a = noise(af::dim4(side, side));
    const Memory<float> matrix(a), factors(a);
    cusolverDnHandle_t handle = nullptr;
    int length = 0;
    check(cusolverDnCreate(&handle));
    check(cusolverDnSetStream(handle, stream));
    check(cusolverDnSgetrf_bufferSize(handle, side, side, factors, side, &length));
    const Memory<float> work(af::array(length + 1));
    const Memory<int> swaps(af::array(side, s32)), status(af::array(1, s32));
    compare(
        "lu",
        [&] {
            af::array packed = a, pivots;
            luInPlace(pivots, packed);
            eval(packed, pivots);
        },
        [&] {
            check(cudaMemcpyAsync(factors, matrix, a.bytes(), cudaMemcpyDeviceToDevice, stream));
            check(cusolverDnSgetrf(handle, side, side, factors, side, work, swaps, status));
        });
    check(cusolverDnDestroy(handle));
}

void compare_transforms(int side, cudaStream_t stream) {
    const af::array x = noise(af::dim4(side, side), c32);
    const Memory<af::cfloat> signal(x), spectrum(x);
    cufftHandle plan = 0;
    check(cufftPlan2d(&plan, side, side, CUFFT_C2C));
    check(cufftSetStream(plan, stream));
    compare(
        "fft2", [&] { fft2(x).eval(); },
        [&] {
            check(cufftExecC2C(plan, reinterpret_cast<cufftComplex*>(signal.first),
                               reinterpret_cast<cufftComplex*>(spectrum.first), CUFFT_FORWARD));
        });
    check(cufftDestroy(plan));
}

void compare_sorts(int length, cudaStream_t stream) {
    const af::array x = noise(af::dim4(length));
    const Memory<float> keys(x), sorted(x);
    size_t bytes = 0;
    auto sort_in = [&](void* scratch) {
        check(cub::DeviceRadixSort::SortKeys(scratch, bytes, keys.first, sorted.first, length, 0,
                                             32, stream));
    };
    sort_in(nullptr);
    const Memory<unsigned char> scratch(af::array(static_cast<dim_t>(bytes), u8));
    compare(
        "sort", [&] { sort(x).eval(); }, [&] { sort_in(scratch.first); });
}

}  // namespace

int main() try {
    af::setBackend(AF_BACKEND_CUDA);
    const cudaStream_t stream = afcu::getStream(af::getDevice());
    compare_products(8192, stream);
    compare_factors(4096, stream);
    compare_transforms(8192, stream);
    compare_sorts(1 << 26, stream);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
