#include "backends/cuda/blas.hpp"

#include "backends/cuda/solver.hpp"
#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "base/library.hpp"
#include "base/number.hpp"
#include "runtime/reclaim.hpp"

#include <algorithm>

namespace flashover::backends::cuda {
namespace {

struct Cublas {
    using Gemm = int (*)(void*, int, int, int, int, int, const void*, const void*, int, int64_t,
                         const void*, int, int64_t, const void*, void*, int, int64_t, int);
    using Trsm = int (*)(void*, int, int, int, int, int, int, const void*, const void*, int, void*,
                         int);

    Library library{library_names("cublas"), "cuBLAS, which multiplies matrices under CUDA"};
    int (*create)(void**) = library["cublasCreate_v2"];
    int (*set_stream)(void*, void*) = library["cublasSetStream_v2"];
    int (*set_math_mode)(void*, int) = library["cublasSetMathMode"];
    const char* (*describe)(int) = library["cublasGetStatusString"];

    /// In the order of DType.
    std::array<Gemm, 4> gemm{
        library["cublasSgemmStridedBatched"], library["cublasCgemmStridedBatched"],
        library["cublasDgemmStridedBatched"], library["cublasZgemmStridedBatched"]};
    std::array<Trsm, 4> trsm{library["cublasStrsm_v2"], library["cublasCtrsm_v2"],
                             library["cublasDtrsm_v2"], library["cublasZtrsm_v2"]};

    /// Each matrix has its type after its address, and the sums' type and an algorithm come last.
    int (*mixed_gemm)(void*, int, int, int, int, int, const void*, const void*, int, int, int64_t,
                      const void*, int, int, int64_t, const void*, void*, int, int, int64_t, int,
                      int, int) = library["cublasGemmStridedBatchedEx"];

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

/// Without this mode, cuBLAS may add the parts of a long product of f16 in f16.
constexpr int sums_stay_wide = 16;

/// A real number, as a factor in any type.
struct alignas(16) Factor {
    Factor(DType type, double value) : words{Number(type, value).bits(0), 0} {}
    std::array<uint64_t, 2> words;
};

void run_gemm(void* handle, const runtime::MatrixProduct& product) {
    const auto& [type, rows, columns, depth, batch, left, right, result] = product;
    auto start = [&](const runtime::Matrix& matrix) {
        return static_cast<char*>(matrix.buffer) + matrix.offset * size_of(product.type);
    };
    auto stride = [](const runtime::Matrix& matrix) {
        return static_cast<int>(matrix.column_stride);
    };
    const int left_use = static_cast<int>(left.use), right_use = static_cast<int>(right.use);
    const Factor one(type == DType::F16 ? DType::F32 : type, 1), zero(type, 0);
    constexpr int half = 2, sums_in_f32 = 68, any_algorithm = -1;
    cublas().check(
        type == DType::F16
            ? cublas().mixed_gemm(handle, left_use, right_use, rows, columns, depth, &one,
                                  start(left), half, stride(left), left.batch_stride, start(right),
                                  half, stride(right), right.batch_stride, &zero, start(result),
                                  half, stride(result), result.batch_stride, batch, sums_in_f32,
                                  any_algorithm)
            : cublas().gemm.at(static_cast<size_t>(type))(
                  handle, left_use, right_use, rows, columns, depth, &one, start(left),
                  stride(left), left.batch_stride, start(right), stride(right), right.batch_stride,
                  &zero, start(result), stride(result), result.batch_stride, batch));
}

/// cuSOLVER takes many launches for an iteration, and a call for each matrix of a batch. On small
/// matrices those cost more than the copies.
bool is_better_on_host(const runtime::Factoring& job) {
    using enum runtime::Routine;
    // Older toolkits lack it, and newer ones do much of it on the host.
    if (job.routine == Eigen) return true;
    const bool is_small = std::ranges::all_of(job.operands, [&](const auto& operand) {
        return operand.item_bytes <= 1024 * size_of(job.type);
    });
    return is_small && (job.routine == Svd || job.routine == SymmetricEigen || job.batch >= 16);
}

}  // namespace

void* Blas::enter() {
    void* stream = device_.native().queue;
    if (handle_ == nullptr) {
        void* made = nullptr;
        with_room(device_, [&] { cublas().check(cublas().create(&made)); });
        cublas().check(cublas().set_stream(made, stream));
        cublas().check(cublas().set_math_mode(made, sums_stay_wide));
        handle_ = made;
    }
    return handle_;
}

void Blas::set_math_mode(int mode) {
    if (mode < 0 || mode >= 2 * sums_stay_wide)
        fail(Cause::Argument, "{} is not a cublasMath_t", mode);
    const std::lock_guard lock(mutex_);
    cublas().check(cublas().set_math_mode(enter(), mode | sums_stay_wide));
}

void Blas::multiply(const runtime::MatrixProduct& product) {
    const std::lock_guard lock(mutex_);
    void* const handle = enter();
    with_room(device_, [&] { run_gemm(handle, product); });
}

bool Blas::factorise(const runtime::Factoring& job) {
    if (is_better_on_host(job)) return false;
    const std::lock_guard lock(mutex_);
    if (job.routine != runtime::Routine::SolveTriangle) {
        run_solver(device_, solver_, job);
        return true;
    }
    constexpr int on_left = 0, plain = 0;
    const Factor one(job.type, 1);
    for (int64_t item = 0; item < job.batch; ++item) {
        const auto at = job.addresses(item);
        cublas().check(cublas().trsm.at(static_cast<size_t>(job.type))(
            enter(), on_left, job.is_upper ? 1 : 0, plain, job.is_unit ? 1 : 0, job.rows,
            job.columns, &one, at[1], job.rows, at[0], job.rows));
    }
    return true;
}

}  // namespace flashover::backends::cuda
