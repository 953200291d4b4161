// The small types, the array's remaining members, and the utilities.
#include "harness/values.hpp"

#include <af/algorithm.h>
#include <af/compatible.h>
#include <af/image.h>
#include <af/macros.h>
#include <af/sparse.h>
#include <af/timing.h>
#include <thread>

using namespace af;
using namespace harness;

// Programs built with ArrayFire's own headers rely on these.
static_assert(sizeof(array) == 8 && sizeof(array::array_proxy) == 8 && sizeof(af::index) == 32);
static_assert(sizeof(seq) == 40 && sizeof(dim4) == 32 && sizeof(half) == 2 && sizeof(timer) == 16);
static_assert(!std::is_trivially_copyable_v<seq> && !std::is_trivially_copyable_v<dim4>);

TEST(Classes, ComplexNumbersOnTheHost) {
    const cfloat a(3, 4);
    const cdouble b(1, -2);
    EXPECT_EQ(a + b, cdouble(4, 2));
    EXPECT_EQ(a * conj(a), cfloat(25));
    EXPECT_EQ(5.0 / b, cdouble(1, 2));
    EXPECT_NE(a - 1.0, a);
    EXPECT_EQ(abs(a), 5);
    std::stringstream text;
    cdouble read;
    text << b;
    EXPECT_EQ(text.str(), "(1, -2)");
    text >> read;
    EXPECT_EQ(read, b);
}

TEST(Classes, RangesKnowTheirLengths) {
    EXPECT_EQ(seqElements({9, 1, -3}), 3);
    EXPECT_EQ(calcDim({1, -2, 2}, 10), 4);
    EXPECT_EQ(calcDim(af_span, 10), 10);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"calcDim", "10"}, [] { calcDim({0, 10, 1}, 10); }));
    EXPECT_TRUE(array(seq(0.0)).isempty());
    EXPECT_EQ(array(seq(0, 0.3, 0.1)).elements(), 4);
    EXPECT_TRUE(af::index().isspan());
    EXPECT_FALSE(af::index(array{1}).isspan());
}

TEST(Classes, AHalfShowsItsFields) {
    const auto value = constant(-1.5, 1, f16).scalar<half>();
    EXPECT_EQ((std::array<int, 3>{value.sign, value.exponent, value.fraction}),
              (std::array{1, 15, 512}));
    EXPECT_TRUE(holds(constant(value, 2), {-1.5, -1.5}));
}

TEST(Classes, AnUpdateWithAScalarKeepsTheType) {
    array x = constant(250, 2, u8);
    x += 10;
    x(1) *= 2.0;
    EXPECT_EQ(x.type(), u8);
    EXPECT_TRUE(holds(x, {4, 8}));
    EXPECT_EQ((x - 4).nonzeros(), 1);
    EXPECT_TRUE(holds(exampleFunction(x, AF_ID), {8, 16}));
}

TEST_P(Backends, FractionalPowersOfLargeIntegersAreExact) {
    auto expect = [](const array& actual, const array& expected) {
        EXPECT_TRUE(same(actual, expected));
    };
    constexpr long long k = 3037000499, c = 2097151;  // the last square and cube of an s64
    expect(pow(array{k * k, k * k - 1, (1LL << 52) - 1, 0LL, -4LL}, 0.5),
           array{k, k - 1, (1LL << 26) - 1, 0LL, 0LL});
    if (sampled())
        expect(pow(array{c * c * c, c * c * c - 1, 1000LL}, 1.0 / 3), array{c, c - 1, 10LL});
    if (sampled()) expect(pow(array{1LL << 36, c * c, 2LL}, 1.5), array{1LL << 54, c * c * c, 2LL});
    if (sampled()) expect(pow(array{~0ULL}, 0.5), array{(1ULL << 32) - 1});
    if (sampled())
        expect(pow(0.1, array{-18LL, -2LL, 0LL, 1LL}),
               array{1000000000000000000LL, 100LL, 1LL, 0LL});
    if (sampled()) expect(pow(array{10, 100}, 1.01) + pow(2.5, array{2, 3}), array{16, 119});
}

TEST_P(Backends, ALockedArrayKeepsItsAddressThroughWrites) {
    array x = range(4);
    const float* memory = x.device<float>();
    EXPECT_TRUE(x.isLocked());
    EXPECT_GE(x.allocated(), x.bytes());
    x(array{3}) = 9;
    x(x < 1) = 7;
    x(x > 8) += 1;
    replace(x, x != 2, 5.0);
    EXPECT_EQ(x.device<void>(), memory);

    const auto* fresh = static_cast<const float*>(allocV2(x.bytes()));
    array owner(2, 2, fresh, afDevice);
    owner(span) = x;
    EXPECT_TRUE(holds(owner, {7, 1, 5, 10}));
    EXPECT_EQ(owner.device<float>(), fresh);
    owner.unlock();
    x.unlock();
    EXPECT_FALSE(x.isLocked());
}

TEST(Utilities, ASparseArrayPrintsItsParts) {
    const array matrix = sparse(2, 1000000000, array{1.5F}, array{1}, array{7}, AF_STORAGE_COO);
    EXPECT_TRUE(matrix.issparse());
    EXPECT_FALSE(array(1).issparse());
    const std::unique_ptr<const char, decltype(&freeHost)> text(toString("m", matrix, 1), freeHost);
    EXPECT_STREQ(text.get(),
                 "m\nStorage Format : AF_STORAGE_COO\n[2 1000000000 1 1]\n"
                 "m: Values\n[1 1 1 1]\n    1.5 \nm: RowIdx\n[1 1 1 1]\n      1 \n"
                 "m: ColIdx\n[1 1 1 1]\n      7 \n");
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

TEST(Utilities, OlderNamesCallTheirSuccessors) {
    const array x = {3, 0, 3, 2}, y = {2, 5}, image = iota(dim4(2, 2, 3)) / 12;
    EXPECT_EQ(devicecount(), getDeviceCount());
    EXPECT_EQ(deviceget(), getDevice());
    EXPECT_FALSE(alltrue<bool>(x));
    EXPECT_TRUE(anytrue<bool>(x));
    EXPECT_EQ(mul<int>(y), 10);
    EXPECT_TRUE(holds(mul(y) + alltrue(x) + anytrue(x), {11}));
    EXPECT_TRUE(holds(setunique(x), {0, 2, 3}));
    EXPECT_TRUE(holds(setunion(x, y), {0, 2, 3, 5}));
    EXPECT_TRUE(holds(setintersect(x, y), {2}));
    EXPECT_TRUE(holds(filter(x, array{0, 2, 0}), {6, 0, 6, 4}));
    EXPECT_TRUE(same(gaussiankernel(3, 2, 1, 2), gaussianKernel(3, 2, 1, 2)));
    EXPECT_TRUE(same(colorspace(image, AF_GRAY, AF_RGB), rgb2gray(image)));
}

TEST(Utilities, AShortJitLengthEvaluatesSooner) {
    auto launches_within = [](int length) {
        setMaxJitLen(length);
        EXPECT_EQ(getMaxJitLen(), length);
        array x = {1.F};
        const Meter meter;
        for (int step = 0; step < 20; ++step) x = x + x;
        const dim_t launches = meter.launches();
        EXPECT_EQ(x.scalar<float>(), 1 << 20);
        return launches;
    };
    const int usual = getMaxJitLen();
    EXPECT_GT(launches_within(4), 2);
    EXPECT_EQ(launches_within(usual), 0);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_set_max_jit_len", "0"}, [] { setMaxJitLen(0); }));

    setManualEvalFlag(true);
    EXPECT_TRUE(getManualEvalFlag());
    setManualEvalFlag(false);
}

TEST(Utilities, ClocksSeeAtLeastASleep) {
    constexpr auto nap = [] { std::this_thread::sleep_for(std::chrono::milliseconds(3)); };
    const timer first = timer::start();
    EXPECT_GE(timeit(nap), 0.0029);
    const double latest = timer::stop();
    EXPECT_GE(latest, 0.02);
    EXPECT_GE(timer::stop(first), latest);
}

TEST(Utilities, MessagesSayWhereTheyCameFrom) {
    testing::internal::CaptureStdout();
    AF_MSG("%d apples", 3);
    AF_MEM_INFO("100%");
    const std::string text = testing::internal::GetCapturedStdout();
    for (const char* part : {"classes.cpp:", ": 3 apples\n", "100%: ", "bytes used"})
        EXPECT_NE(text.find(part), std::string::npos) << part;
}
