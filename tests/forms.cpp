// The overloads and C functions that no subject's tests reach, against values worked out by hand.
#include "costly.hpp"

#include <arrayfire.h>

using namespace af;
using namespace harness;

namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

/// What a C function writes to its first argument.
template <typename... Parameters>
array made_by(af_err (*function)(af_array*, Parameters...),
              std::type_identity_t<Parameters>... arguments) {
    af_array out = nullptr;
    throwIfFailed(function(&out, arguments...));
    return array(out);
}

}  // namespace

TEST_P(Backends, ReductionsOfTheWholeStayArrays) {
    SKIP_ON_SLOW_BACKENDS();
    const array x(dim4(2, 2), {3.F, -2.F, 0.F, 5.F}),
        gaps(dim4(2, 2), {3.F, not_a_number, 2.F, 5.F});
    EXPECT_TRUE(holds(product<array>(x + 1), {-24}));
    EXPECT_TRUE(holds(min<array>(x), {-2}));
    EXPECT_TRUE(holds(max<array>(x), {5}));
    EXPECT_TRUE(holds(count<array>(x), {3}));
    EXPECT_TRUE(holds(allTrue<array>(x), {0}));
    EXPECT_TRUE(holds(anyTrue<array>(x), {1}));
    EXPECT_TRUE(holds(sum(gaps, 0, 10), {13, 7}));
    EXPECT_TRUE(holds(product(gaps, 0, 10), {30, 10}));
    EXPECT_TRUE(holds(sum<array>(gaps, 10), {20}));
    EXPECT_TRUE(holds(product<array>(gaps, 10), {300}));
    EXPECT_EQ(product<float>(gaps, 10), 300);
    EXPECT_TRUE(holds(stdev(x, AF_VARIANCE_SAMPLE, 1), {std::sqrt(4.5), std::sqrt(24.5)}, 1e-6));
    EXPECT_TRUE(holds(histogram(x, 2), {2, 2}));
}

TEST_P(Backends, ScalarsOf64BitsAreChosenWhole) {
    SKIP_ON_SLOW_BACKENDS();
    const long long low = INT64_MIN + 1;
    const unsigned long long high = UINT64_MAX - 1;
    const array first = array{1, 0}.as(b8), signs{5LL, 6LL}, sizes{5ULL, 6ULL};
    EXPECT_TRUE(same(select(first, signs, low), array{5LL, low}));
    EXPECT_TRUE(same(select(first, low, signs), array{low, 6LL}));
    EXPECT_TRUE(same(select(first, sizes, high), array{5ULL, high}));
    EXPECT_TRUE(same(select(first, high, sizes), array{high, 6ULL}));
    array changed = sizes;
    replace(changed, first, high);
    EXPECT_TRUE(same(changed, array{5ULL, high}));
    const dim_t two = 2;
    EXPECT_TRUE(same(made_by(af_constant_ulong, high, 1, &two), array{high, high}));
}

TEST_P(Backends, AScalarMayStandOnEitherSide) {
    SKIP_ON_SLOW_BACKENDS();
    const array x{3.F, 8.F}, y{4.F, 5.F};
    EXPECT_TRUE(holds(join(0, min(x, 4.0), min(4.0, x), max(4.0, x)), {3, 4, 3, 4, 4, 8}));
    EXPECT_TRUE(holds(join(0, mod(x, y), mod(x, 5.0), mod(11.0, x)), {3, 3, 3, 3, 2, 3}));
    EXPECT_TRUE(holds(join(0, rem(x, 5.0), rem(11.0, x)), {-2, -2, -1, 3}));
    EXPECT_TRUE(
        holds(join(0, clamp(x, 4.0, 7.0), clamp(x, y, 7.0), clamp(x, 0.0, y), clamp(x, y, y + 1)),
              {4, 7, 4, 7, 3, 5, 4, 6}));
    EXPECT_TRUE(holds(hypot(x, 4.0) + hypot(4.0, x), {10, 2 * std::sqrt(80.0)}, 1e-6));
    EXPECT_TRUE(holds(atan2(x, 3.0), {Pi / 4, std::atan2(8.0, 3.0)}, 1e-6));
    EXPECT_TRUE(holds(atan2(3.0, x), {Pi / 4, std::atan2(3.0, 8.0)}, 1e-6));
    EXPECT_TRUE(holds(root(x, 64.0), {4, std::pow(64, 0.125)}, 1e-6));
    EXPECT_TRUE(holds(tgamma(x), {2, 5040}, 1e-5));
    EXPECT_TRUE(holds(imag(complex(1.0, x)), {3, 8}));
    EXPECT_TRUE(holds(x <= 3, {1, 0}));
    EXPECT_TRUE(holds(array{3, 8} | 5, {7, 13}));
}

TEST_P(Backends, ShapesComeAsNumbersOrAsADim4) {
    SKIP_ON_SLOW_BACKENDS();
    const std::array<dim_t, 2> extents{3, 2};
    array x = moddims(range(6), 2, extents.data());
    EXPECT_EQ(x.dims(), dim4(2, extents.data()));
    EXPECT_EQ(array(x, 1, 2, 3).dims(), dim4(1, 2, 3));
    EXPECT_TRUE(holds(x.rows(1, 2), {1, 2, 4, 5}));
    EXPECT_TRUE(holds(x.cols(1, 1), {3, 4, 5}));
    EXPECT_TRUE(holds(array(x, 1, 2, 3).slices(1, 2), {2, 3, 4, 5}));
    EXPECT_TRUE(holds(identity(2), {1, 0}));
    EXPECT_TRUE(holds(identity(1, 2, 2), {1, 0, 1, 0}));
    EXPECT_TRUE(holds(identity(2, 1, 1, 2), {1, 0, 1, 0}));
    EXPECT_EQ(randu(1, 2, 3, 4).dims(), dim4(1, 2, 3, 4));
    EXPECT_EQ(randn(1, 2, 3).dims(), dim4(1, 2, 3));
    EXPECT_EQ(randn(1, 2, 3, 4).dims(), dim4(1, 2, 3, 4));
    EXPECT_TRUE(x.row(0).isrow() && array(x(0)).isscalar() && x.issingle() &&
                array(x.row(0)).isrow());
    EXPECT_FALSE(x.isrow() || x.isscalar() || x.as(s32).issingle());
    // The columns of x are 0 1 2 and 3 4 5.
    EXPECT_TRUE(holds(matmulTN(x, x), {5, 14, 14, 50}));
    EXPECT_TRUE(holds(matmulTT(x, x.col(0).T()), {5, 14}));
}

TEST_P(Backends, EveryRankOfTransformHasEveryForm) {
    SKIP_ON_SLOW_BACKENDS();
    // An impulse and a constant are each other's transforms, along the axes that are transformed.
    const dim4 dims(4, 2, 2);
    const array ones = stored(constant(1, dims, c32));
    auto impulses = [&](int period, float height) {
        return complex(height * (iota(dims, 1, s32) % period == 0).as(f32));
    };
    auto after = [&](void (*transform)(array&, double)) {
        array changed = ones;
        transform(changed, 1);
        return changed;
    };
    auto equal = [](const array& a, const array& b) { return matches(a, Table(b), 1e-6); };
    EXPECT_TRUE(equal(after(ifftInPlace), impulses(4, 1)));
    EXPECT_TRUE(equal(ifft2(ones), impulses(8, 1)));
    EXPECT_TRUE(equal(ifft3(ones), impulses(16, 1)));
    EXPECT_TRUE(equal(after(ifft3InPlace), impulses(16, 1)));
    for (const array& sums : {after(fft3InPlace), dft(ones, dims), idft(ones), idft(ones, dims)})
        EXPECT_TRUE(equal(sums, impulses(16, 16)));

    const array pair{1.F, 2.F}, taps{1.F, 10.F};
    EXPECT_TRUE(holds(fftConvolve1(pair, taps, AF_CONV_EXPAND), {1, 12, 20}, 1e-5));
    EXPECT_TRUE(holds(fftConvolve2(pair.T(), taps.T(), AF_CONV_EXPAND), {1, 12, 20}, 1e-5));
    EXPECT_TRUE(holds(fftConvolve3(moddims(pair, 1, 1, 2), moddims(taps, 1, 1, 2), AF_CONV_EXPAND),
                      {1, 12, 20}, 1e-5));
}

TEST_P(Backends, TheSecondVersionsMakeAnOutputThatIsNull) {
    SKIP_ON_SLOW_BACKENDS();
    const array x(dim4(2, 2), {0.F, 4.F, 8.F, 12.F}), quarter{0.25F}, half{0.5F};
    EXPECT_TRUE(holds(
        made_by(af_approx1_uniform_v2, x.get(), half.get(), 0, 0, 2, AF_INTERP_LINEAR, 0), {1, 9}));
    EXPECT_TRUE(holds(
        made_by(af_approx2_v2, x.get(), quarter.get(), half.get(), AF_INTERP_LINEAR, 0), {5}));
    EXPECT_TRUE(holds(made_by(af_approx2_uniform_v2, x.get(), quarter.get(), 0, 0, 0.5, half.get(),
                              1, 0, 2, AF_INTERP_LINEAR, 0),
                      {4}));
    EXPECT_TRUE(holds(made_by(af_wrap_v2, x.get(), 3, 1, 2, 1, 1, 1, 0, 0, true), {0, 12, 12}));
}

TEST(Forms, OfSparseArraysAndEngines) {
    const array matrix = sparse(2, 3, array{1.5F}, array{1}, array{2}, AF_STORAGE_COO);
    af_array values = nullptr, rows = nullptr, columns = nullptr;
    storage format = AF_STORAGE_DENSE;
    ASSERT_EQ(af_sparse_get_info(&values, &rows, &columns, &format, matrix.get()), AF_SUCCESS);
    EXPECT_TRUE(holds(array(values), {1.5}));
    EXPECT_TRUE(holds(array(rows), {1}));
    EXPECT_TRUE(holds(array(columns), {2}));
    EXPECT_EQ(format, AF_STORAGE_COO);

    randomEngine first(AF_RANDOM_ENGINE_THREEFRY, 7), copy = first;
    copy.setSeed(8);
    af_random_engine handle = nullptr;
    ASSERT_EQ(af_retain_random_engine(&handle, first.get()), AF_SUCCESS);
    EXPECT_EQ(randomEngine(handle).getSeed(), 8);
}

TEST(Forms, OnTheHost) {
    const cdouble z(3, -4);
    EXPECT_EQ(std::tuple(real(z), imag(z), abs(z), imag(conj(z))), std::tuple(3, -4, 5, 4));
    EXPECT_EQ(std::pair(real(cfloat(1, 2)), imag(cfloat(1, 2))), std::pair(1.F, 2.F));

    std::vector<af::index> indices(2, af::index());
    indices.push_back(seq(1, 3));
    EXPECT_TRUE(indices[1].isspan());
    EXPECT_EQ(indices[2].get().idx.seq.end, 3);

    gforSet(true);
    EXPECT_TRUE(gforGet());
    EXPECT_FALSE(gforToggle());

    int major = 0, minor = 0, patch = -1, holders = 0;
    EXPECT_EQ(af_get_version(&major, &minor, &patch), AF_SUCCESS);
    EXPECT_EQ(std::tuple(major, minor, patch), std::tuple(3, 10, 0));
    EXPECT_STRNE(af_get_revision(), "");
    EXPECT_EQ(af_set_enable_stacktrace(0), AF_SUCCESS);

    const array x{1.5F};
    const std::vector<array> copies(2, x);
    EXPECT_EQ(af_get_data_ref_count(&holders, x.get()), AF_SUCCESS);
    EXPECT_EQ(holders, 3);
    bool is_real = false;
    EXPECT_TRUE(af_is_real(&is_real, x.get()) == AF_SUCCESS && is_real);

    char* text = nullptr;
    toString(&text, "x", x, 4);
    const std::string expected = text;
    freeHost(text);
    EXPECT_NE(expected.find("1.5000"), std::string::npos);
    testing::internal::CaptureStdout();
    print("x", x);
    print("x", x, 4);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), expected + expected);
    testing::internal::CaptureStdout();
    EXPECT_EQ(af_print_array(x.get()), AF_SUCCESS);
    EXPECT_NE(testing::internal::GetCapturedStdout().find("1.5000"), std::string::npos);
}
