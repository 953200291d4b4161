// Shapes and values that take paths of their own through the schedules.
#include "harness/values.hpp"

#include <cmath>

using namespace harness;
using namespace af;

TEST_P(Backends, ShortAxesAreWovenIntoVectors) {
    for (dtype type : {f32, u8, c32, f64}) {
        for (dim_t side = 2; side <= 4; ++side) {
            if (!sampled()) continue;
            const Table planes = Table::random(random, dim4(101, side), type, true);
            const Table pixels(dim4(side, 101), type, [&](Place at) {
                return planes[{at[1], at[0], 0, 0}];
            });
            EXPECT_TRUE(matches(planes.upload().T(), pixels));
            EXPECT_TRUE(matches(flip(pixels.upload(), 1), Table(pixels.dims, type, [&](Place at) {
                                    return pixels[{at[0], 100 - at[1], 0, 0}];
                                })));
            const Table tiny = Table::random(random, dim4(side, 3, 70), type, true);
            EXPECT_TRUE(matches(tiny.upload().T(), Table(dim4(3, side, 70), type, [&](Place at) {
                                    return tiny[{at[1], at[0], at[2], 0}];
                                })));
        }
    }
}

TEST_P(Backends, TilesOfDifferentPeriodsMeetInOneKernel) {
    for (const auto& [a, b] : {std::pair(dim4(9, 2), dim4(18, 3)),
                               {dim4(18, 3), dim4(12, 2)},
                               {dim4(3, 6), dim4(36, 2)}}) {
        if (!sampled()) continue;
        const Table first = Table::random(random, a, s32), second = Table::random(random, b, s32);
        auto repeated = [](const Table& table) {
            return tile(table.upload(), 36 / table.dims[0], 6 / table.dims[1]);
        };
        auto sum_at = [&](Place at) {
            return first[{at[0] % a[0], at[1] % a[1], 0, 0}] +
                   second[{at[0] % b[0], at[1] % b[1], 0, 0}] + Complex(at[0] + 36.0 * at[1]);
        };
        const array total = repeated(first) + repeated(second) + iota(dim4(36, 6), dim4(1), s32);
        EXPECT_TRUE(matches(total, Table(dim4(36, 6), s32, sum_at)));
    }
}

TEST_P(Backends, LongColumnsAreWrittenThroughIndices) {
    for (dtype type : {u8, f32, c64}) {
        if (!sampled()) continue;
        const Table before = Table::random(random, dim4(16403, 5), type);
        const Table values = Table::random(random, dim4(16400, 4), type);
        array x = before.upload();
        x(seq(2, end - 1), array{3, 0, 3, 1}) = values.upload();
        EXPECT_TRUE(matches(x, Table(before.dims, type, [&](Place at) {
                                const dim_t from = std::array{1, 3, -1, 2, -1}[at[1]];
                                const bool is_kept = from < 0 || at[0] < 2 || at[0] > 16401;
                                return is_kept ? before[at] : values[{at[0] - 2, from, 0, 0}];
                            })));
    }
}

TEST_P(Backends, RemaindersOfFloatsAreExact) {
    auto check = [&]<typename Real>(Real) {
        std::vector<Real> a, b, truncated, nearest;
        for (int i = 0; i < 4096; ++i) {
            // Whole vectors share a size of quotient, from tiny to far past the last exact one.
            b.push_back(static_cast<Real>(between(random, 1, 2000)) / (i % 3 == 0 ? -7 : 8));
            const auto times =
                std::ldexp(static_cast<Real>(between(random, -999, 999)), i / 64 - 14);
            a.push_back(b.back() * (i % 2 == 0 ? times : std::round(times)));
            truncated.push_back(std::fmod(a.back(), b.back()));
            nearest.push_back(std::remainder(a.back(), b.back()));
        }
        auto upload = [](const std::vector<Real>& values) { return array(4096, values.data()); };
        EXPECT_TRUE(same(upload(a) % upload(b), upload(truncated)));
        EXPECT_TRUE(same(rem(upload(a), upload(b)), upload(nearest)));
    };
    check(0.0F);
    if (isDoubleAvailable(getDevice())) check(0.0);
}
