// gemm, dot products, chains and norms.
#include "backends/opencl/blas.hpp"
#include "host_matrices.hpp"

#include <af/blas.h>
#include <af/device.h>
#include <af/lapack.h>

using namespace af;
using namespace harness;

namespace {

Shapes two_vectors(Random& random) { return Shapes(2, dim4(between(random, 1, 300))); }

array transposed_in_place(array x) {
    transposeInPlace(x, true);
    return x;
}

}  // namespace

PROPERTY(Dot, dot(x[0], x[1], AF_MAT_CONJ), .sums = true, .shapes = two_vectors)
PROPERTY(TransposeInPlace, transposed_in_place(x[0]))

TEST_P(Backends, GemmScalesAndAccumulates) {
    const Table a = Table::random(random, dim4(12, 10, 2), c32, true),
                b = Table::random(random, dim4(12, 11), c32, true),
                before = Table::random(random, dim4(10, 11, 2), c32, true),
                product = adjoint(a) * b;
    const array left = a.upload(), right = b.upload();
    const cfloat alpha(2, 1), beta(0, -3), zero;
    auto gemm = [&](af_array out, const cfloat& kept) {
        return af_gemm(&out, AF_MAT_CTRANS, AF_MAT_NONE, &alpha, left.get(), right.get(), &kept);
    };
    auto expected = [&](Complex kept) {
        return Table(before.dims, c32, [&](const Place& at) {
            return Complex(2, 1) * product[at] + kept * before[at];
        });
    };
    const array original = before.upload();
    const array sum = original.T().T(), ignored = constant(std::nan(""), before.dims, c32);
    ASSERT_EQ(gemm(sum.get(), beta), AF_SUCCESS);
    EXPECT_TRUE(matches(sum, expected({0, -3})));
    EXPECT_TRUE(matches(original, before));
    ASSERT_EQ(gemm(ignored.get(), zero), AF_SUCCESS);
    EXPECT_TRUE(matches(ignored, expected(0)));

    af_array made = nullptr;
    ASSERT_EQ(af_gemm(&made, AF_MAT_CTRANS, AF_MAT_NONE, &alpha, left.get(), right.get(), &beta),
              AF_SUCCESS);
    EXPECT_TRUE(matches(array(made), expected(0)));
    EXPECT_EQ(gemm(array(10, 11, c32).get(), beta), AF_ERR_SIZE);
    EXPECT_EQ(gemm(array(10, 11, 2, f32).get(), beta), AF_ERR_DIFF_TYPE);
    EXPECT_EQ(af_gemm(&made, AF_MAT_CTRANS, AF_MAT_NONE, nullptr, left.get(), right.get(), &beta),
              AF_ERR_ARG);
}

TEST_P(Backends, ProductsOfSignedBytesDoNotWrap) {
    const array x = constant(100, 1, 3, s8);
    EXPECT_TRUE(matches(matmulNT(x, x), matrix_of(1, {30000})));
}

TEST_P(Backends, ProductsThroughClblast) {
    if (GetParam() != "opencl" && GetParam() != "oneapi") GTEST_SKIP() << "CLBlast needs OpenCL";
    if (!has_time()) GTEST_SKIP() << "CLBlast is slow to start here, so only a longer run has it";
    flashover::runtime::Device& device = flashover::api::active_device();
    flashover::backends::opencl::Blas blas(device);
    if (!blas.multiplies(flashover::DType::F32, 1)) GTEST_SKIP() << "CLBlast is not installed";
    // A device that is a CPU would not use it.
    auto* const before = std::exchange(device.linear_algebra, &blas);
    for (dtype type : {f32, c64}) {
        const Table a = Table::random(random, dim4(19, 45, 2), type, true),
                    b = Table::random(random, dim4(19, 37), type, true);
        const array left = a.upload(), right = disguised(b, Disguise::Pitched);
        stored(constant(std::nan(""), 45, 37, 2, type));  // the result reuses this buffer
        const Meter meter;
        EXPECT_TRUE(matches(matmulTN(left, right), converted(transposed(a) * b, type)));
        EXPECT_EQ(meter.launches(), 0);
    }
    device.linear_algebra = before;
}

TEST_P(Backends, InPlaceResultsReachExposedMemory) {
    if (GetParam() != "cpu") GTEST_SKIP() << "only the CPU's memory can be read directly";
    array x = matrix_of(2, {4, 0, 2, 2}).upload();
    void* address = nullptr;
    ASSERT_EQ(af_get_device_ptr(&address, x.get()), AF_SUCCESS);
    auto seen = [&] {
        return std::vector(static_cast<float*>(address), static_cast<float*>(address) + 4);
    };
    transposeInPlace(x);
    EXPECT_EQ(seen(), (std::vector<float>{4, 2, 0, 2}));
    EXPECT_EQ(choleskyInPlace(x, false), 0);
    EXPECT_EQ(seen(), (std::vector<float>{2, 1, 0, 1}));
    array pivot;
    luInPlace(pivot, x);
    EXPECT_EQ(seen(), (std::vector<float>{2, 0.5, 0, 1}));

    const array other(2, 2), turned = x.T();
    ASSERT_EQ(af_write_array(other.get(), address, x.bytes(), afDevice), AF_SUCCESS);
    static_cast<float*>(address)[1] = 9;
    EXPECT_TRUE(holds(other, {2, 0.5, 0, 1}));
    EXPECT_TRUE(holds(turned, {2, 0, 0.5, 1}));
    EXPECT_EQ(af_unlock_array(x.get()), AF_SUCCESS);
}

TEST_P(Backends, DotProducts) {
    for (dtype type : floating_types()) {
        if (!sampled()) continue;
        const Table a = Table::random(random, dim4(70), type, true),
                    b = Table::random(random, dim4(70), type, true), expected = adjoint(a) * b;
        EXPECT_TRUE(
            matches(dot(a.upload(), b.upload().T(), AF_MAT_CONJ), converted(expected, type)));
        const auto found = dot<cdouble>(a.upload(), b.upload(), AF_MAT_CONJ);
        EXPECT_EQ(Complex(found.real, found.imag), expected.values[0]);
    }
    EXPECT_EQ(dot<float>(constant(1, 4096, f16), constant(1, 4096, f16)), 4096);
    EXPECT_EQ(dot<double>(array(), array()), 0);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"3", "4"}, [] { dot(array(3), array(4)); }));
    EXPECT_TRUE(refuses(AF_ERR_BATCH, {"[3 2 1 1]"}, [] { dot(array(3, 2), array(3, 2)); }));
}

TEST_P(Backends, ChainsTakeTheCheapestOrder) {
    const Table column = Table::random(random, dim4(500), f32, true), row = transposed(column);
    const array tall = column.upload(), wide = row.upload();
    const Meter meter;
    EXPECT_TRUE(near(Table(matmul(tall, wide, tall)), column * (row * column), 1e-6));
    EXPECT_TRUE(near(Table(matmul(wide, tall, wide, tall)), (row * column) * (row * column), 1e-6));
    EXPECT_LT(meter.extra_bytes(), 500 * 500);
}

TEST_P(Backends, Norms) {
    const std::vector<std::tuple<normType, double, double, double>> cases{
        {AF_NORM_EUCLID, 1, 1, 13},
        {AF_NORM_VECTOR_1, 1, 1, 19},
        {AF_NORM_VECTOR_INF, 1, 1, 12},
        {AF_NORM_VECTOR_P, 3, 1, std::cbrt(1819.0)},
        {AF_NORM_VECTOR_P, 0, 1, 3},
        {AF_NORM_VECTOR_P, -HUGE_VAL, 1, 0},
        {AF_NORM_MATRIX_1, 1, 1, 12},
        {AF_NORM_MATRIX_INF, 1, 1, 16},
        {AF_NORM_MATRIX_2, 1, 1, std::sqrt((169 + std::sqrt(169.0 * 169 - 4 * 36 * 36)) / 2)},
        {AF_NORM_MATRIX_L_PQ, 2, 1, 17}};
    for (dtype type : floating_types()) {
        const array x = matrix_of(2, {3, -4, 0, 12}, type).upload();
        for (const auto& [kind, p, q, expected] : cases) {
            if (!sampled()) continue;
            EXPECT_NEAR(norm(x, kind, p, q), expected, 1e-5) << type << " " << kind;
        }
    }
    for (double scale : {1e30, 1e-30})
        EXPECT_NEAR(norm(matrix_of(2, {3 * scale, 4 * scale}).upload()) / scale, 5, 1e-5);
    EXPECT_TRUE(std::isnan(norm(matrix_of(2, {1, std::nan("")}).upload(), AF_NORM_VECTOR_INF)));
    EXPECT_EQ(norm(array()), 0);
    EXPECT_EQ(norm(matrix_of(2, {3, -4}, s32).upload()), 5);
    EXPECT_TRUE(
        refuses(AF_ERR_BATCH, {"[2 2 2 1]"}, [] { norm(array(2, 2, 2), AF_NORM_MATRIX_1); }));
}

TEST(Norm, OfMoreElementsThanThirtyOneBitsCount) {
    if (!is_full_run()) GTEST_SKIP() << "it takes 2.2e9 elements, so only a full run has it";
    EXPECT_NEAR(norm(constant(1, dim4(2200000000))), 46904.16, 0.05);
}
