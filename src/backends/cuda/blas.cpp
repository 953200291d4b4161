#include "backends/cuda/blas.hpp"

#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "base/number.hpp"
#include "runtime/library.hpp"

namespace flashover::backends::cuda {
namespace {

struct Cublas {
    using Gemm = int (*)(void*, int, int, int, int, int, const void*, const void*, int, int64_t,
                         const void*, int, int64_t, const void*, void*, int, int64_t, int);

    runtime::Library library{library_names("cublas"),
                             "cuBLAS, which multiplies matrices under CUDA"};
    int (*create)(void**) = library["cublasCreate_v2"];
    int (*set_stream)(void*, void*) = library["cublasSetStream_v2"];
    const char* (*describe)(int) = library["cublasGetStatusString"];

    /// In the order of DType.
    std::array<Gemm, 4> gemm{
        library["cublasSgemmStridedBatched"], library["cublasCgemmStridedBatched"],
        library["cublasDgemmStridedBatched"], library["cublasZgemmStridedBatched"]};

    void check(int status) const {
        constexpr int allocation_failed = 3;
        if (status != 0)
            fail(status == allocation_failed ? Cause::Memory : Cause::Driver, "cuBLAS: {}",
                 describe(status));
    }
};

const Cublas& cublas() {
    static const auto* const only = new Cublas;
    return *only;
}

}  // namespace

void Blas::multiply(const runtime::MatrixProduct& product) {
    void* stream = device_.native().queue;
    const std::lock_guard lock(mutex_);
    if (handle_ == nullptr) {
        cublas().check(cublas().create(&handle_));
        cublas().check(cublas().set_stream(handle_, stream));
    }
    const auto& [type, rows, columns, depth, batch, left, right, result] = product;
    auto start = [&](const runtime::Matrix& matrix) {
        return static_cast<char*>(matrix.buffer) + matrix.offset * size_of(product.type);
    };
    auto stride = [](const runtime::Matrix& matrix) {
        return static_cast<int>(matrix.column_stride);
    };
    alignas(16) const std::array<uint64_t, 2> one{Number(type, 1).bits(0), 0}, zero{};
    cublas().check(cublas().gemm.at(static_cast<size_t>(type))(
        handle_, static_cast<int>(left.use), static_cast<int>(right.use), rows, columns, depth,
        &one, start(left), stride(left), left.batch_stride, start(right), stride(right),
        right.batch_stride, &zero, start(result), stride(result), result.batch_stride, batch));
}

}  // namespace flashover::backends::cuda
