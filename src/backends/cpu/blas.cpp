#include "backends/cpu/blas.hpp"

#include "runtime/library.hpp"
#include "runtime/thread_pool.hpp"

#include <complex>

namespace flashover::backends::cpu {
namespace {

/// Complex routines take their scale factors by address.
template <typename Scale>
using Gemm = void (*)(int, int, int, int, int, int, Scale, const void*, int, const void*, int,
                      Scale, void*, int);

struct OpenBlas {
    runtime::Library library{{"libopenblas.so.0"},
                             "OpenBLAS, which multiplies matrices on the CPU"};
    Gemm<float> f32 = library["cblas_sgemm"];
    Gemm<double> f64 = library["cblas_dgemm"];
    Gemm<const void*> c32 = library["cblas_cgemm"], c64 = library["cblas_zgemm"];
    void (*set_threads)(int) = library["openblas_set_num_threads"];
};

}  // namespace

void Blas::multiply(const runtime::MatrixProduct& product) {
    static const auto* const blas = new OpenBlas;
    blas->set_threads(runtime::thread_count());
    auto run = [&](auto gemm, auto one, auto zero) {
        constexpr int column_major = 102, plain = 111;
        auto use = [](const runtime::Matrix& matrix) {
            return plain + static_cast<int>(matrix.use);
        };
        auto stride = [](const runtime::Matrix& matrix) {
            return static_cast<int>(matrix.column_stride);
        };
        for (int item = 0; item < product.batch; ++item) {
            auto start = [&](const runtime::Matrix& matrix) {
                return static_cast<char*>(matrix.buffer) +
                       (matrix.offset + item * matrix.batch_stride) * size_of(product.type);
            };
            gemm(column_major, use(product.left), use(product.right), product.rows, product.columns,
                 product.depth, one, start(product.left), stride(product.left),
                 start(product.right), stride(product.right), zero, start(product.result),
                 stride(product.result));
        }
    };
    const std::complex<float> single_one = 1;
    const std::complex<double> double_one = 1, zero = 0;
    if (product.type == DType::F32)
        run(blas->f32, 1.0F, 0.0F);
    else if (product.type == DType::F64)
        run(blas->f64, 1.0, 0.0);
    else if (product.type == DType::C32)
        run(blas->c32, &single_one, &zero);
    else
        run(blas->c64, &double_one, &zero);
}

}  // namespace flashover::backends::cpu
