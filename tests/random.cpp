#include "harness/values.hpp"

#include <flashover.h>
#include <cstring>

using namespace af;
using namespace harness;

namespace {

std::array<uint32_t, 4> philox(uint64_t key, uint64_t counter) {
    std::array<uint32_t, 4> x{static_cast<uint32_t>(counter), static_cast<uint32_t>(counter >> 32)};
    auto low = static_cast<uint32_t>(key), high = static_cast<uint32_t>(key >> 32);
    for (int round = 0; round < 10; ++round, low += 0x9E3779B9, high += 0xBB67AE85) {
        const uint64_t first = uint64_t{0xD2511F53} * x[0], second = uint64_t{0xCD9E8D57} * x[2];
        x = {static_cast<uint32_t>(second >> 32) ^ x[1] ^ low, static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32) ^ x[3] ^ high, static_cast<uint32_t>(first)};
    }
    return x;
}

template <typename Integer>
void check_stream(dim_t length) {
    constexpr uint64_t seed = 0x123456789abcdef;
    constexpr dim_t parts = 16 / sizeof(Integer), skipped = (dim_t{1} << 32) - 300;
    setSeed(seed);
    randu(skipped);  // never computed, but its counters are taken
    std::vector<Integer> expected(length);
    for (dim_t i = 0; i < length; ++i) {
        std::array<uint32_t, 4> block = philox(seed, skipped + i - i % (256 * parts) + i % 256);
        if (sizeof(Integer) == 8) block = {block[1], block[0], block[3], block[2]};
        expected[i] = std::bit_cast<std::array<Integer, parts>>(block)[i / 256 % parts];
    }
    const array wanted(length, expected.data());
    EXPECT_TRUE(same(randu(length, wanted.type()), wanted))
        << length << " of " << dtype_traits<Integer>::getName();
}

}  // namespace

TEST_P(Backends, UniformValuesAreArrayFires) {
    setSeed(0);
    EXPECT_TRUE(holds(randu(4), {0.60095352, 0.02775878, 0.98055059, 0.21263224}, 1e-8));
    setSeed(42);
    EXPECT_TRUE(holds(randu(2, 2), {0.38704014, 0.01228136, 0.17413318, 0.27040076}, 1e-8));
    EXPECT_EQ(getSeed(), 42);
    for (dim_t length : {20011, 1500}) {
        for (auto check : {check_stream<unsigned>, check_stream<signed char>,
                           check_stream<unsigned short>, check_stream<long long>})
            if (sampled()) check(length);
    }
}

TEST_P(Backends, FusionDoesNotChangeRandomValues) {
    auto run = [](auto step) {
        setSeed(7);
        const array x = step(randu(130, 77)), y = step(randn(130, 77));
        return (x.T() + y.T())(seq(1, end, 2), span) + count<float>(x * x < 0.3);
    };
    EXPECT_TRUE(same(run(std::identity()), run(stored)));
}

TEST_P(Backends, RandomValuesHaveTheRightMoments) {
    setSeed(1);
    for (dtype type : {f32, f64, f16, c32}) {
        if (!sampled()) continue;
        auto reals = [&](const array& x) { return stored((type == c32 ? imag(x) : x).as(f32)); };
        const array uniform = reals(randu(40000, type)), normal = reals(randn(40000, type));
        EXPECT_GE(min<float>(uniform), 0);
        EXPECT_LT(max<float>(uniform), 1);
        EXPECT_NEAR(mean<float>(uniform), 0.5, 0.01);
        EXPECT_NEAR(mean<float>(normal), 0, 0.02);
        EXPECT_NEAR(mean<float>(normal * normal), 1, 0.03);
        EXPECT_NEAR(mean<float>(abs(normal) < 1), 0.6827, 0.01);
        EXPECT_NEAR(mean<float>(normal(seq(256, end)) * normal(seq(0, end - 256))), 0, 0.02);
    }
}
