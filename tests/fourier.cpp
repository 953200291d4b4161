#include "backends/opencl/fourier.hpp"
#include "costly.hpp"
#include "ops/signal/stockham.hpp"

#include <af/algorithm.h>
#include <af/random.h>
#include <af/signal.h>
#include <numbers>
#include <thread>

using namespace af;
using namespace harness;

namespace {

Complex root(dim_t k, dim_t n) {
    return std::polar(1.0,
                      2 * std::numbers::pi * static_cast<double>(k % n) / static_cast<double>(n));
}

/// The defining sums along one axis, in double precision.
Table summed(const Table& x, int axis, int sign) {
    return {x.dims, c64, [&](Place at) {
                const dim_t k = at[axis], n = x.dims[axis];
                Complex total = 0;
                for (at[axis] = 0; at[axis] < n; ++at[axis])
                    total += x[at] * root(sign * k * at[axis], n);
                return total;
            }};
}

Table transformed(Table x, int rank, int sign) {
    for (int axis = 0; axis < rank; ++axis) x = summed(x, axis, sign);
    return x;
}

bool is_double(dtype type) { return type == f64 || type == c64; }

/// Each value that `actual` has lies within a few roundings of the largest one expected.
testing::AssertionResult is_near(const array& actual, const Table& expected, dtype type) {
    if (actual.type() != type)
        return testing::AssertionFailure() << "its type is " << actual.type();
    double largest = 0, error = 0;
    for (Complex value : expected.values) largest = std::max(largest, std::abs(value));
    const Table found(actual);
    for_each_place(found.dims, [&](const Place& at) {
        const double distance = std::abs(found[at] - expected[at]);
        if (!(distance <= error) && !std::isnan(error)) error = distance;
    });
    if (error <= largest * (is_double(type) ? 1e-14 : 1e-6)) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is off by " << error << " of " << largest;
}

array complex_transform(const array& x, int rank, int sign) {
    if (rank == 1) return (sign < 0 ? fftNorm : ifftNorm)(x, 1, 0);
    if (rank == 2) return (sign < 0 ? fft2Norm : ifft2Norm)(x, 1, 0, 0);
    return (sign < 0 ? fft3Norm : ifft3Norm)(x, 1, 0, 0, 0);
}

struct Case {
    int rank;
    dim4 dims;
    dtype type;
};

const Types transformable{f16, f32, f64, c32, c64};

Shapes small_volumes(Random& random) {
    return {dim4(4 << between(random, 0, 1), 4, 3, between(random, 1, 2))};
}

}  // namespace

TEST_P(Backends, FourierTransformsAreTheirDefiningSums) {
    const std::vector<Case> cases{
        {3, {4, 17, 3, 2}, c32}, {1, {1}, c32},       {1, {1, 5}, f32},     {1, {2}, c64},
        {1, {1024}, c32},        {1, {1001, 3}, c32}, {1, {211, 2}, c64},   {1, {360, 1, 2}, f64},
        {1, {48, 5}, f16},       {2, {70, 64}, c32},  {2, {1, 15, 2}, c32}, {2, {33, 8, 2}, c64},
        {2, {9, 1, 3}, f32},     {2, {3, 130}, f64},  {3, {5, 6, 7}, c64},  {3, {8, 1, 4, 2}, c32}};
    for (int sign = -1; const auto& [rank, dims, type] : cases) {
        if (!sampled()) continue;
        const Table x = Table::random(random, dims, type);
        const array input = x.upload(), result = complex_transform(input, rank, sign);
        EXPECT_EQ(result.dims(), dims);
        EXPECT_TRUE(is_near(result, transformed(x, rank, sign), is_double(type) ? c64 : c32))
            << dims;
        EXPECT_TRUE(matches(input, x));
        sign = -sign;
    }
}

TEST_P(Backends, EveryRadixOfTheEnginesOwnTransform) {
    using flashover::api::get;
    for (dim_t length : {256, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17, 360}) {
        if (!sampled()) continue;
        const Table x = Table::random(random, dim4(3, length, 2), length == 256 ? c64 : c32);
        const array result(flashover::api::make_handle(flashover::ops::fourier_along(
            get(x.upload().get()), 1, flashover::ops::Direction::Forward)));
        EXPECT_TRUE(is_near(result, summed(x, 1, -1), x.type)) << length;
    }
}

TEST_P(Backends, RealTransformsKeepHalfAndComeBack) {
    const std::vector<Case> cases{
        {2, {16, 4, 3}, f32}, {1, {15, 3}, f32},      {1, {1, 4}, f32},
        {1, {2}, f64},        {1, {100, 5}, f32},     {2, {1, 6}, f64},
        {2, {19, 6}, f64},    {3, {6, 5, 4, 2}, f32}, {3, {7, 1, 3}, f64}};
    for (const auto& [rank, dims, type] : cases) {
        if (!sampled()) continue;
        const Table x = Table::random(random, dims, type);
        const array half = rank == 1   ? fftR2C<1>(x.upload())
                           : rank == 2 ? fftR2C<2>(x.upload())
                                       : fftR2C<3>(x.upload());
        EXPECT_EQ(half.dims(), dim4(dims[0] / 2 + 1, dims[1], dims[2], dims[3]));
        const array back =
            std::array{fftC2R<1>, fftC2R<2>, fftC2R<3>}[rank - 1](half, dims[0] % 2 == 1, 0);
        EXPECT_EQ(back.dims(), dims);
        EXPECT_TRUE(is_near(back, x, type)) << dims;
        EXPECT_TRUE(is_near(half, transformed(x, rank, -1), type == f64 ? c64 : c32)) << dims;
    }
}

TEST_P(Backends, LongTransformsOfTwoImpulses) {
    SKIP_ON_SLOW_BACKENDS();
    for (const auto& [length, type] :
         {std::pair{1 << 17, c32}, {3 * 25 * 1001, c64}, {65537, c64}}) {
        array x = constant(0, length, 2, type);
        x(54321, 0) = 1;
        x(77, 1) = 1;
        const Table expected(x.dims(), c64, [n = length](const Place& at) {
            return root(-at[0] * (at[1] == 0 ? 54321 : 77), n);
        });
        const array spectrum = fft(x);
        EXPECT_TRUE(is_near(spectrum, expected, type)) << length;
        EXPECT_TRUE(is_near(ifft(spectrum), Table(x), type)) << length;
    }
}

TEST_P(Backends, LargeRealTransformsAreTheComplexOnes) {
    SKIP_ON_SLOW_BACKENDS();
    const std::vector<Case> cases{{1, {1 << 18, 2}, f32},
                                  {1, {2 * 255 * 257}, f64},
                                  {1, {2 * 63 * 1155, 2}, f64},
                                  {3, {17, 64, 63}, f32}};
    for (int sign = -1; const auto& [rank, dims, type] : cases) {
        const array x = stored(randu(dims, type) - 0.5);
        auto error = [](const array& a, const array& b) {
            return max<double>(abs(a - b)) / max<double>(abs(b));
        };
        const double allowed = type == f64 ? 1e-14 : 2e-6;
        EXPECT_LT(
            error(complex_transform(x, rank, sign), complex_transform(complex(x), rank, sign)),
            allowed)
            << dims;
        EXPECT_LT(error(fftC2R<1>(fftR2C<1>(x), dims[0] % 2 == 1, 0), x), allowed) << dims;
        sign = -sign;
    }
}

TEST_P(Backends, TransformsThroughVkfft) {
    if (GetParam() != "opencl" && GetParam() != "oneapi") GTEST_SKIP() << "VkFFT needs OpenCL";
    flashover::runtime::Device& device = flashover::api::active_device();
    flashover::backends::opencl::Fourier library(device, 1);
    if (!library.accepts({.lengths = {12, 5}, .batch = 3}))
        GTEST_SKIP() << "the VkFFT plug-in is left out of this build";
    // A device that is a CPU would not use it, and none would for so few elements.
    auto* const before = std::exchange(device.fourier, &library);
    const std::vector<Case> cases{{2, {12, 5, 3}, c32}, {1, {1001, 2}, c32}, {3, {8, 6, 7, 2}, c64},
                                  {1, {1024, 3}, c64},  {2, {70, 64}, c32},  {1, {2}, c32}};
    for (int sign = -1; const auto& [rank, dims, type] : cases) {
        if (!sampled()) continue;
        // Twice, so that one plan meets other buffers, and an input that starts within its own.
        for (const int lead : {0, 4}) {
            const Table x = Table::random(random, dims, type);
            const array padded = stored(join(0, constant(7, lead, type), flat(x.upload())));
            const array input = moddims(padded(seq(lead, end)), dims);
            const Meter meter;
            const array result = stored(complex_transform(input, rank, sign));
            EXPECT_EQ(meter.launches(), 0);
            EXPECT_TRUE(is_near(result, transformed(x, rank, sign), type)) << dims;
            EXPECT_TRUE(matches(input, x));
        }
        sign = -sign;
    }
    if (is_full_run() || device.description.is_accelerator) {
        const Table x = Table::random(random, dim4(12, 5, 3), f32);
        const array half = fftR2C<2>(x.upload());
        EXPECT_TRUE(is_near(half, transformed(x, 2, -1), c32));
        EXPECT_TRUE(is_near(fftC2R<2>(half, false, 0), x, f32));
        // These take several passes, and so a spare buffer.
        for (const dim4& dims : {dim4(1 << 20, 2), dim4(6, 1 << 18), dim4(8192, 512)}) {
            const array noise = stored(randu(dims, c32) - cfloat(0.5, 0.5)), spectrum = fft2(noise);
            EXPECT_LT(max<float>(abs(ifft2(spectrum) - noise)), 2e-6) << dims;
            device.fourier = nullptr;
            EXPECT_LT(max<float>(abs(fft2(noise) - spectrum)), 2e-6 * max<float>(abs(spectrum)));
            device.fourier = &library;
        }
    }
    device.fourier = before;
}

TEST_P(Backends, FourierLengthsScalesAndTheFormsInPlace) {
    const array x{1.F, 2.F, 3.F, 4.F, 5.F};
    EXPECT_TRUE(holds(real(fft(x, 4)), {10, -2, -2, -2}, 1e-6));
    EXPECT_TRUE(holds(imag(fftNorm(x.rows(0, 1), 0.5, 4)), {0, -1, 0, 1}, 1e-6));
    EXPECT_TRUE(holds(real(ifft(x, 4)), {2.5, -0.5, -0.5, -0.5}, 1e-6));
    EXPECT_EQ(fft2(constant(1, 5, 3), 4, 0).dims(), dim4(4, 3));
    EXPECT_EQ(fft2(x, 4, 4).dims(), dim4(4, 4));

    const Table table = Table::random(random, dim4(4, 4), c32);
    const array original = table.upload();
    array changed = original;
    fft2InPlace(changed);
    EXPECT_TRUE(same(changed, dft(original)));
    EXPECT_TRUE(is_near(idft(changed, 1.0 / 16, dim4(4, 4)), table, c32));
    ifft2InPlace(changed);
    EXPECT_TRUE(is_near(changed, table, c32));
    EXPECT_TRUE(matches(original, table));
}

TEST_P(Backends, TheTransformOfSeventeenBySeventeenOnes) {
    SKIP_ON_SLOW_BACKENDS();
    const Table expected(dim4(17, 17), c32,
                         [](const Place& at) { return at == Place{} ? 289 : 0; });
    EXPECT_TRUE(is_near(fft2(constant(1, 17, 17)), expected, c32));
}

TEST_P(Backends, FourierChecksItsArguments) {
    array x = constant(1, 8);
    EXPECT_TRUE(fft3(array()).isempty());
    EXPECT_TRUE(fftC2R<1>(fftR2C<1>(array())).isempty());
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"s32"}, [&] { fft(x.as(s32)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"2 axes"}, [&] { fft2(x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"-3"}, [&] { fft(x, -3); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"f32"}, [&] { fftInPlace(x); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"f32"}, [&] { fftC2R<1>(x); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [&] { fftR2C<1>(x.as(c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"0 elements"}, [&] { fftC2R<1>(constant(1, 1, c32)); }));
}

TEST_P(Backends, ThreadsShareASmallCacheOfPlans) {
    flashover::runtime::Device& device = flashover::api::active_device();
    if (device.fourier == nullptr) GTEST_SKIP() << "the device has no FFT library, and so no plans";
    for (size_t plans : {0, 2, 32}) {
        setFFTPlanCacheSize(plans);
        std::vector<std::jthread> threads;
        for (int thread = 0; thread < 4; ++thread) {
            threads.emplace_back([&] {
                const Using same_device(device);
                for (int length = 2; length < 8; ++length) {
                    const Table x(dim4(length), c32, [](const Place& at) { return at[0] + 1; });
                    EXPECT_TRUE(is_near(fft(x.upload()), summed(x, 0, -1), c32));
                }
            });
        }
    }
}

// Transforms of length 4 are exact on whole numbers, so that a library equals the interpreter.
PROPERTY(Fourier, fft2(x[0], 4, 4) + 0, .types = transformable, .sums = true,
         .shapes = small_volumes)
COSTLY_PROPERTY(RealFourier, fftC2R<2>(fftR2C<2>(x[0], dim4(4, 4))) + 0, .types = float_types,
                .sums = true, .shapes = small_volumes)
