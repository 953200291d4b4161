#include "backends/opencl/blas.hpp"

#include "backends/opencl/driver.hpp"
#include "base/error.hpp"

namespace flashover::backends::opencl {
namespace {

/// Null if it is not installed.
const Library* clblast() {
    static const auto* const library = []() -> Library* {
        try {
            return new Library({"libclblast.so.1"}, "CLBlast");
        } catch (const Error&) {
            return nullptr;
        }
    }();
    return library;
}

/// Each matrix is a buffer, an offset, and strides between columns and between matrices.
template <typename Factor>
int run_gemm(const char* name, const runtime::MatrixProduct& product, void* queue, Factor one) {
    int (*gemm)(int, int, int, size_t, size_t, size_t, Factor, void*, size_t, size_t, size_t, void*,
                size_t, size_t, size_t, Factor, void*, size_t, size_t, size_t, size_t, void**,
                void**) = (*clblast())[name];
    constexpr int column_major = 102, plain = 111;
    const auto& [type, rows, columns, depth, batch, a, b, c] = product;
    return gemm(column_major, plain + static_cast<int>(a.use), plain + static_cast<int>(b.use),
                rows, columns, depth, one, a.buffer, a.offset, a.column_stride, a.batch_stride,
                b.buffer, b.offset, b.column_stride, b.batch_stride, Factor{}, c.buffer, c.offset,
                c.column_stride, c.batch_stride, batch, &queue, nullptr);
}

}  // namespace

// It would add up f16 in f16, and its kernels index padded copies with 32 bits.
bool Blas::multiplies(DType type, int64_t elements) const {
    return elements <= 1 << 30 && type != DType::F16 && clblast() != nullptr;
}

void Blas::multiply(const runtime::MatrixProduct& product) {
    void* queue = device_.native().queue;
    const DType type = product.type;
    check(type == DType::F32   ? run_gemm("CLBlastSgemmStridedBatched", product, queue, 1.0F)
          : type == DType::F64 ? run_gemm("CLBlastDgemmStridedBatched", product, queue, 1.0)
          : type == DType::C32
              ? run_gemm("CLBlastCgemmStridedBatched", product, queue, cl_float2{{1, 0}})
              : run_gemm("CLBlastZgemmStridedBatched", product, queue, cl_double2{{1, 0}}),
          "multiply matrices with CLBlast");
}

}  // namespace flashover::backends::opencl
