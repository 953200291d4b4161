#include "backends/opencl/blas.hpp"

#include "backends/opencl/memory_object.hpp"
#include "runtime/optional_library.hpp"
#include "runtime/reclaim.hpp"

namespace flashover::backends::opencl {
namespace {

struct Clblast {
    Library library{{"libclblast.so.1"}, "CLBlast"};
};

const Clblast* clblast() { return runtime::load_if_installed<Clblast>(); }

/// Each matrix is a buffer, an offset, and strides between columns and between matrices.
template <typename Factor>
int run_gemm(const char* name, const runtime::MatrixProduct& product, void* queue, Factor one) {
    int (*gemm)(int, int, int, size_t, size_t, size_t, Factor, void*, size_t, size_t, size_t, void*,
                size_t, size_t, size_t, Factor, void*, size_t, size_t, size_t, size_t, void**,
                void**) = clblast()->library[name];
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

void Blas::multiply(const runtime::MatrixProduct& wanted) {
    void* queue = device_.native().queue;
    runtime::MatrixProduct product = wanted;
    const DType type = product.type;
    auto lend = [&](runtime::Matrix& matrix, int64_t rows, int64_t columns, MemoryObject::Use use) {
        if (matrix.use != runtime::Matrix::Use::Plain) std::swap(rows, columns);
        const int64_t end = matrix.offset + (product.batch - 1) * matrix.batch_stride +
                            (columns - 1) * matrix.column_stride + rows;
        MemoryObject object(device_, matrix.buffer, end * size_of(type), use);
        matrix.buffer = object.get();
        return object;
    };
    using enum MemoryObject::Use;
    const MemoryObject left = lend(product.left, product.rows, product.depth, Input),
                       right = lend(product.right, product.depth, product.columns, Input),
                       result = lend(product.result, product.rows, product.columns, Output);
    // It allocates padded copies of the matrices.
    with_room(device_, [&] {
        check(type == DType::F32   ? run_gemm("CLBlastSgemmStridedBatched", product, queue, 1.0F)
              : type == DType::F64 ? run_gemm("CLBlastDgemmStridedBatched", product, queue, 1.0)
              : type == DType::C32
                  ? run_gemm("CLBlastCgemmStridedBatched", product, queue, cl_float2{{1, 0}})
                  : run_gemm("CLBlastZgemmStridedBatched", product, queue, cl_double2{{1, 0}}),
              "multiply matrices with CLBlast");
    });
    result.publish();
}

}  // namespace flashover::backends::opencl
