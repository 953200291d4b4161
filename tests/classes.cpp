// The small types, the array's remaining members, and the utilities.
#include "harness/values.hpp"

#include <af/macros.h>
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
