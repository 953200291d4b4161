#include "harness/values.hpp"

#include <af/algorithm.h>
#include <af/random.h>
#include <af/statistics.h>
#include <bit>

using namespace af;
using namespace harness;

namespace {

using Block = std::array<uint32_t, 2>;

Block threefry(uint64_t key, uint64_t counter, int rounds = 16) {
    const auto [low, high] = std::bit_cast<Block>(key);
    const std::array keys{low, high, low ^ high ^ 0x1BD11BDA};
    Block x = std::bit_cast<Block>(counter);
    for (int round = 0;; ++round) {
        if (const int s = round / 4; round % 4 == 0)
            x = {x[0] + keys[s % 3], x[1] + keys[(s + 1) % 3] + s};
        if (round == rounds) return x;
        x[0] += x[1];
        x[1] = std::rotl(x[1], std::array{13, 15, 26, 6, 17, 29, 16, 24}[round % 8]) ^ x[0];
    }
}

template <typename Item>
void check_threefry() {
    using Bits = std::conditional_t<std::is_same_v<Item, float>, uint32_t, Item>;
    constexpr uint64_t seed = 0x123456789abcdef;
    constexpr dim_t parts = 8 / sizeof(Item), skipped = (dim_t{1} << 32) - 20, length = 301;
    randomEngine engine(AF_RANDOM_ENGINE_THREEFRY, seed);
    randu(skipped, f32, engine);  // never computed, but its counters are taken
    std::vector<Item> expected(length);
    for (dim_t i = 0; i < length; ++i) {
        Block block = threefry(seed, skipped + i / parts);
        if (sizeof(Item) == 8) std::swap(block[0], block[1]);
        const Bits bits = std::bit_cast<std::array<Bits, parts>>(block)[i % parts];
        if constexpr (std::is_same_v<Item, float>)
            expected[i] = 1 - std::fma(static_cast<float>(bits), 0x1p-32F, 0x1p-33F);
        else
            expected[i] = bits;
    }
    const array wanted(length, expected.data());
    EXPECT_TRUE(same(randu(length, wanted.type(), engine), wanted))
        << dtype_traits<Item>::getName();
}

}  // namespace

TEST_P(Backends, ThreefryFollowsItsDefinition) {
    // The authors' known answer for 20 rounds, which checks the plain loop.
    ASSERT_EQ(threefry(0, 0, 20), (Block{0x6b200159, 0x99ba4efe}));
    for (auto check : {check_threefry<float>, check_threefry<unsigned>, check_threefry<signed char>,
                       check_threefry<unsigned short>, check_threefry<long long>})
        if (sampled()) check();
}

TEST_P(Backends, TheMersenneEngineIsTheStandardOne) {
    randomEngine engine(AF_RANDOM_ENGINE_MERSENNE, 5489);
    randu(9999, u64, engine);
    // The C++ standard gives the 10,000th value of mt19937_64 from this seed.
    EXPECT_EQ(randu(1, u64, engine).scalar<unsigned long long>(), 9981545732273789042ULL);

    // Long enough to be drawn in several pieces.
    engine.setSeed(7);
    std::vector<uint64_t> expected(300001), found(expected.size());
    std::ranges::generate(expected, std::mt19937_64(7));
    randu(std::ssize(found), u64, engine).host(found.data());
    EXPECT_TRUE(found == expected);
}

TEST_P(Backends, EveryEngineHasTheRightMoments) {
    for (randomEngineType kind : {AF_RANDOM_ENGINE_THREEFRY, AF_RANDOM_ENGINE_MERSENNE}) {
        for (dtype type : {f32, f64, f16, c32}) {
            if (!sampled()) continue;
            randomEngine engine(kind, 3);
            auto reals = [&](const array& x) {
                return stored((type == c32 ? imag(x) : x).as(f32));
            };
            const array uniform = reals(randu(10000, type, engine)),
                        normal = reals(randn(10000, type, engine));
            EXPECT_TRUE(allTrue<bool>(uniform >= 0 && uniform < 1));
            EXPECT_NEAR(mean<float>(uniform), 0.5, 0.015);
            EXPECT_NEAR(mean<float>(normal), 0, 0.04);
            EXPECT_NEAR(mean<float>(normal * normal), 1, 0.06);
            EXPECT_NEAR(mean<float>(abs(normal) < 1), 0.6827, 0.02);
        }
    }
}

TEST(RandomEngines, CopiesOfAnEngineShareItsStream) {
    for (randomEngineType kind :
         {AF_RANDOM_ENGINE_PHILOX, AF_RANDOM_ENGINE_THREEFRY, AF_RANDOM_ENGINE_MERSENNE}) {
        randomEngine engine(kind, 11), copy;
        copy = engine;
        const array first = randu(8, f32, engine), second = randu(8, f32, copy);
        EXPECT_FALSE(same(first, second));

        setDefaultRandomEngineType(kind);
        getDefaultRandomEngine().setSeed(11);
        EXPECT_EQ(getSeed(), 11);
        EXPECT_EQ(getDefaultRandomEngine().getType(), kind);
        EXPECT_TRUE(same(randu(8), first));
        EXPECT_TRUE(same(randu(8), second));
        setDefaultRandomEngineType(AF_RANDOM_ENGINE_DEFAULT);

        copy.setType(AF_RANDOM_ENGINE_THREEFRY);
        EXPECT_EQ(engine.getType(), kind);
    }
}

TEST(Errors, OfRandomEngines) {
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"af_create_random_engine", "7"},
                        [] { randomEngine(static_cast<randomEngineType>(7)).getSeed(); }));
    unsigned long long seed = 0;
    EXPECT_EQ(af_random_engine_get_seed(&seed, array(1).get()), AF_ERR_ARG);
    af_random_engine lent = nullptr;
    ASSERT_EQ(af_get_default_random_engine(&lent), AF_SUCCESS);
    EXPECT_EQ(af_release_random_engine(lent), AF_SUCCESS);
    EXPECT_EQ(af_get_seed(&seed), AF_SUCCESS);
}
