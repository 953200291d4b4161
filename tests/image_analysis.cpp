#include "imaging.hpp"

#include <af/algorithm.h>

using namespace af;
using namespace harness;

namespace {

/// Two stripes along axis 1. The first fades from strong to faint, and the second is faint.
Table stripes() {
    return {dim4(40, 48), f32, [](const Place& at) {
                auto stripe = [&](dim_t first) {
                    const dim_t in = at[0] - first;
                    return in == 0 || in == 8 ? 0.5 : in > 0 && in < 8 ? 1 : 0;
                };
                return stripe(6) * std::clamp(280.0 - 8 * at[1], 60.0, 200.0) + stripe(24) * 60;
            }};
}

std::vector<double> rows_set(const array& edges, int column) {
    std::vector<double> rows;
    const Table line(edges(span, column));
    for (size_t row = 0; row < line.values.size(); ++row)
        if (line.values[row] != 0.0) rows.push_back(static_cast<double>(row));
    return rows;
}

}  // namespace

TEST_P(Backends, SummedAreasWidenSmallIntegers) {
    for (const auto& [type, wide] : {std::pair{u8, u32}, std::pair{f32, f32}, std::pair{b8, s32}}) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dim4(19, 6, 1, 2), type, true);
        EXPECT_TRUE(matches(sat(image.upload()), Table(image.dims, wide, [&](const Place& at) {
                                Complex sum = 0;
                                for_each_place(dim4(at[0] + 1, at[1] + 1), [&](const Place& from) {
                                    sum += image[{from[0], from[1], at[2], at[3]}];
                                });
                                return sum;
                            })));
    }
}

TEST_P(Backends, SummedAreasOfFloatsRoundAsTwoScansDo) {
    SKIP_ON_SLOW_BACKENDS();
    const array image = Table::random(random, dim4(53, 67), f32).upload();
    EXPECT_TRUE(same(sat(image), accum(accum(image, 0), 1)));
}

TEST_P(Backends, ANaNSpoilsOnlyTheAreasThatHoldIt) {
    SKIP_ON_SLOW_BACKENDS();
    for (int column = 0; column < 10; ++column) {
        const Table image(dim4(3, 10), f32,
                          [&](const Place& at) { return at[0] == 1 && at[1] == column ? NAN : 1; });
        const Table expected(image.dims, f32, [&](const Place& at) {
            return at[0] >= 1 && at[1] >= column ? NAN : (at[0] + 1.0) * (at[1] + 1.0);
        });
        EXPECT_TRUE(same(sat(image.upload()), expected.upload())) << column;
    }
    EXPECT_TRUE(holds(sat(constant(200, 3, u8)), {200, 400, 600}));
}

TEST_P(Backends, MomentsWeighByPosition) {
    const Table image = Table::random(random, dim4(19, 6, 2), s16);
    const Table expected(dim4(4, 1, 2), f32, [&](const Place& at) {
        Complex sum = 0;
        for_each_place(dim4(19, 6), [&](const Place& from) {
            const auto weight = (at[0] % 2 == 1 ? from[0] : 1) * (at[0] >= 2 ? from[1] : 1);
            sum += image[{from[0], from[1], at[2], 0}] * static_cast<double>(weight);
        });
        return sum;
    });
    EXPECT_TRUE(matches(moments(image.upload()), expected));
    SKIP_ON_SLOW_BACKENDS();
    std::array<double, 3> some{};
    moments(some.data(), image.upload().slice(1),
            static_cast<momentType>(AF_MOMENT_M01 | AF_MOMENT_M11));
    EXPECT_EQ(some, (std::array{expected.values[5].real(), expected.values[7].real(), 0.0}));
    EXPECT_TRUE(holds(moments(array(), AF_MOMENT_M00), {0}));
}

TEST_P(Backends, EqualizingSpreadsTheCumulativeCounts) {
    const array counts(dim4(5), {3U, 1U, 0U, 5U, 2U});
    const array x(dim4(3, 2), {-7.0F, 1.9F, 2.0F, 3.0F, 99.0F, NAN});
    EXPECT_TRUE(holds(histEqual(x, counts), {0, 0.5, 0.5, 3, 4, 0}));
    SKIP_ON_SLOW_BACKENDS();
    EXPECT_TRUE(matches(histEqual(range(dim4(5), 0, u8), counts),
                        Table(array(dim4(5), {0, 0, 0, 3, 4}).as(u8))));
    EXPECT_TRUE(holds(histEqual(constant(0, 1), array(dim4(2), {4U, 0U})), {0}));
}

TEST_P(Backends, CannyKeepsFaintEdgesThatTouchStrongOnes) {
    SKIP_ON_SLOW_BACKENDS();
    using Rows = std::vector<double>;
    const array x = stripes().upload();
    for (bool is_fast : {false, true}) {
        const array edges = canny(x, AF_CANNY_THRESHOLD_MANUAL, 0.1F, 0.6F, 3, is_fast);
        EXPECT_EQ(edges.type(), b8);
        EXPECT_EQ(rows_set(edges, 38), (Rows{6, 14}));
    }
    EXPECT_EQ(rows_set(canny(x, AF_CANNY_THRESHOLD_MANUAL, 0.1F, 0.2F), 38), (Rows{6, 14, 24, 32}));
    EXPECT_EQ(rows_set(canny(x, AF_CANNY_THRESHOLD_MANUAL, 0.5F, 0.6F), 38), Rows{});
    // Otsu's level lies above the noise. Each plane has its own, at any scale.
    const array noisy = stored(x + Table::random(random, x.dims(), f32).upload());
    const array both = canny(join(2, noisy, noisy / 256), AF_CANNY_THRESHOLD_AUTO_OTSU, 0.9F, 0);
    for (int plane : {0, 1}) {
        EXPECT_TRUE(allTrue<bool>(both(6, seq(4, 12), plane))) << plane;
        EXPECT_FALSE(anyTrue<bool>(both(seq(17, 21), span, plane))) << plane;
    }
    EXPECT_FALSE(anyTrue<bool>(canny(constant(0, 9, 9), AF_CANNY_THRESHOLD_AUTO_OTSU, 0.5F, 0)));
}

TEST_P(Backends, CannyFindsASharpStepOnce) {
    SKIP_ON_SLOW_BACKENDS();
    array x = constant(0, 30, 40);
    x(seq(8, 21), seq(8, 31)) = 200;
    const array edges = canny(x, AF_CANNY_THRESHOLD_MANUAL, 0.1F, 0.6F);
    EXPECT_TRUE(allTrue<bool>(count(edges(span, seq(12, 27)), 0) == 2));
    EXPECT_TRUE(allTrue<bool>(count(edges(seq(12, 17), span), 1) == 2));
}

TEST_P(Backends, ConfidentRegionsGrowFromTheirSeeds) {
    SKIP_ON_SLOW_BACKENDS();
    // Two bright bands with a dark one between, all with a fine pattern.
    const dim4 dims(30, 12);
    const array rows = range(dims), is_bright = rows < 10 || rows >= 20;
    const array x = stored((100 * is_bright + iota(dims) % 7).as(u8));
    const std::array<unsigned, 2> down{0, 25}, right{0, 6};
    EXPECT_TRUE(
        same(confidenceCC(x, 1, down.data(), right.data(), 2, 3, 4, 9), (9 * (rows < 10)).as(u8)));
    EXPECT_TRUE(
        same(confidenceCC(x, array(dim4(2, 2), {0U, 25U, 0U, 6U}), 2, 3, 4, 1), is_bright.as(u8)));
    // With no spread, only pixels equal to the seed join it, and here those touch at corners.
    const array board = ((rows + range(dims, 1)) % 2).as(f32);
    EXPECT_TRUE(same(confidenceCC(board, 1, &down[1], &right[1], 0, 3, 4, 1), board));
}

TEST_P(Backends, ImageAnalysisRefusesWhatHasNoMeaning) {
    const array x = constant(1, 6, 6), seeds(dim4(1, 2), {2U, 6U});
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"seed", "6"}, [&] { confidenceCC(x, seeds, 1, 1, 1, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"histogram"}, [&] { histEqual(x, x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"moments"}, [&] { moments(x, static_cast<momentType>(0)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"5 by 5"},
                        [&] { canny(x.row(0), AF_CANNY_THRESHOLD_MANUAL, 0, 1); }));
    EXPECT_TRUE(sat(array()).isempty());
}

COSTLY_PROPERTY(SummedAreas, sat(x[0]), .types = real_types, .sums = true, .shapes = small_image<2>)
COSTLY_PROPERTY(Moments, moments(x[0]), .types = {f32, f64, s16}, .sums = true,
                .shapes = small_image<2>)
COSTLY_PROPERTY(Equalize, histEqual(x[0], array(dim4(4), {3U, 1U, 5U, 2U})), .types = real_types)
COSTLY_PROPERTY(Canny, canny(x[0], AF_CANNY_THRESHOLD_MANUAL, 0.2F, 0.7F), .types = {f32, u8},
                .shapes = small_image<1>)
COSTLY_PROPERTY(ConfidentRegion,
                confidenceCC(x[0](span, span, 0, 0), array(dim4(1, 2), {2U, 3U}), 1, 1, 1, 5),
                .types = {f32, s16}, .sums = true, .shapes = small_image<1>)
