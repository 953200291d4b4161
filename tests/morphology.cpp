#include "imaging.hpp"

#include <af/signal.h>

using namespace af;
using namespace harness;

namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

Table extremes(const Table& image, const Table& mask, bool dilates) {
    return {image.dims, image.type, [&](const Place& at) {
                double best = dilates ? -infinity : infinity;
                for_each_place(mask.dims, [&](const Place& tap) {
                    Place from = at;
                    for (int axis = 0; axis < 3; ++axis)
                        from[axis] += tap[axis] - mask.dims.dims[axis] / 2;
                    if (mask[tap].real() <= 0 || !is_inside(image, from)) return;
                    best = dilates ? std::fmax(best, image[from].real())
                                   : std::fmin(best, image[from].real());
                });
                return best;
            }};
}

Table medians(const Table& image, dim_t rows, dim_t columns, borderType border) {
    return {
        image.dims, image.type, [&](const Place& at) {
            std::vector<double> values;
            for_each_place(dim4(rows, columns), [&](const Place& tap) {
                Place from{at[0] + tap[0] - rows / 2, at[1] + tap[1] - columns / 2, at[2], at[3]};
                for (int axis = 0; axis < 2 && border == AF_PAD_SYM; ++axis) {
                    const dim_t period = std::max<dim_t>(2 * image.dims.dims[axis] - 2, 1);
                    from[axis] = std::abs(from[axis]) % period;
                    from[axis] = std::min(from[axis], period - from[axis]);
                }
                values.push_back(
                    border == AF_PAD_ZERO && !is_inside(image, from) ? 0 : beside(image, from));
            });
            std::ranges::sort(values);
            return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
        }};
}

struct Case {
    dtype type;
    dim4 image, window;
    borderType border = AF_PAD_ZERO;
};

array cross() { return {dim4(3, 3), {0, 1, 0, 1, 1, 1, 0, 1, 0}}; }

}  // namespace

TEST_P(Backends, BoxesOfAnySizeGiveTheirExtremes) {
    const std::vector<Case> cases{{f32, {70, 19, 2}, {7, 7}},   {u8, {90, 9}, {4, 2}},
                                  {s16, {150, 3}, {101, 1}},    {f64, {9, 40}, {1, 30}},
                                  {s64, {5, 4, 1, 2}, {40, 9}}, {f16, {1, 1}, {3, 3}},
                                  {b8, {20, 20}, {2, 3}}};
    for (const auto& [type, dims, window, border] : cases) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, type), box(constant(1, window));
        EXPECT_TRUE(
            matches(maxfilt(image.upload(), window[0], window[1]), extremes(image, box, true)))
            << window;
        EXPECT_TRUE(matches(erode(image.upload(), box.upload()), extremes(image, box, false)))
            << window;
    }
    const array x = constant(-1, 3, 3);
    EXPECT_TRUE(same(minfilt(x, 1LL << 60, 1LL << 60), x));
}

TEST_P(Backends, MasksOfAnyShapeAreNotFlipped) {
    const std::vector<Case> cases{{f32, {40, 9, 2}, {4, 3}},
                                  {u8, {70, 20}, {23, 23}},
                                  {s32, {9, 8, 7, 2}, {3, 2, 3}},
                                  {u16, {5, 4}, {12, 11}}};
    for (const auto& [type, dims, window, border] : cases) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, type);
        const dim4 size = window;
        const Table mask(size, f32, [&](const Place& at) {
            const bool is_centre = at == Place{size[0] / 2, size[1] / 2, size[2] / 2, 0};
            return is_centre || between(random, 0, size[0]) > 0 ? 0.5 : -between(random, 0, 1);
        });
        const bool is_volume = window[2] > 1;
        const array x = image.upload(), m = mask.upload();
        EXPECT_TRUE(matches(is_volume ? dilate3(x, m) : dilate(x, m), extremes(image, mask, true)))
            << window;
        EXPECT_TRUE(matches(is_volume ? erode3(x, m) : erode(x, m), extremes(image, mask, false)))
            << window;
    }
}

TEST_P(Backends, MorphologyIgnoresNaNAndTheOutside) {
    const array x(dim4(5), {-3.0F, NAN, -1.0F, -2.0F, -4.0F});
    EXPECT_TRUE(holds(dilate(x, constant(1, 3)), {-3, -1, -1, -1, -2}));
    SKIP_ON_SLOW_BACKENDS();
    EXPECT_TRUE(holds(erode(x, constant(1, 3)), {-3, -3, -2, -4, -4}));
    EXPECT_TRUE(holds(dilate(x, array(dim4(3), {0, 0, 1})), {-infinity, -1, -2, -4, -infinity}));
    EXPECT_TRUE(holds(minfilt(x, 1, 1), {-3, infinity, -1, -2, -4}));
    EXPECT_TRUE(holds(erode(constant(7, 2, u8), constant(0, 3, 3)), {255, 255}));
}

TEST_P(Backends, SmallFiltersAreOneKernel) {
    const array x = Table::random(random, dim4(70, 19), f32).upload();
    const Meter meter;
    eval(dilate(x, constant(1, 7, 7)));
    eval(medfilt(x, 3, 3));
    EXPECT_EQ(meter.launches(), 2);
}

TEST_P(Backends, MediansOfSmallWindows) {
    const std::vector<Case> cases{{f32, {70, 19}, {5, 5}},
                                  {u8, {150, 9, 2}, {3, 3}, AF_PAD_SYM},
                                  {s16, {9, 12}, {2, 4}, AF_PAD_CLAMP_TO_EDGE},
                                  {f64, {3, 2, 1, 2}, {7, 5}, AF_PAD_SYM},
                                  {s32, {9, 7}, {11, 2}},
                                  {f32, {9, 12}, {1, 6}},
                                  {u64, {1, 9}, {3, 3}, AF_PAD_SYM},
                                  {f16, {12, 3}, {9, 1}},
                                  {u8, {12, 9}, {9, 7}, AF_PAD_SYM}};
    for (const auto& [type, dims, window, border] : cases) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, type);
        EXPECT_TRUE(matches(medfilt(image.upload(), window[0], window[1], border),
                            medians(image, window[0], window[1], border)))
            << window;
    }
}

TEST_P(Backends, MediansOfLargeWindows) {
    // By counting, and then by sorting tiles.
    const std::vector<Case> cases{
        {u8, {20, 6}, {13, 11}, AF_PAD_SYM},           {f16, {20, 7, 2}, {12, 11}, AF_PAD_SYM},
        {s8, {12, 5}, {17, 17}, AF_PAD_CLAMP_TO_EDGE}, {s64, {45, 11}, {26, 25}},
        {f32, {15, 25, 1, 2}, {11, 17}, AF_PAD_SYM},   {f64, {1500, 2}, {701, 1}}};
    for (const auto& [type, dims, window, border] : cases) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, type);
        EXPECT_TRUE(matches(medfilt2(image.upload(), window[0], window[1], border),
                            medians(image, window[0], window[1], border)))
            << window;
    }
}

TEST_P(Backends, MediansOfBytesInLargeWindows) {
    SKIP_ON_SLOW_BACKENDS();
    const std::vector<Case> cases{{u8, {21, 71, 2}, {19, 15}, AF_PAD_SYM},
                                  {s8, {9, 64}, {2, 130}, AF_PAD_CLAMP_TO_EDGE},
                                  {u8, {1, 65}, {257, 257}, AF_PAD_CLAMP_TO_EDGE}};
    for (const auto& [type, dims, window, border] : cases) {
        if (window.elements() > 1000 && !is_full_run()) continue;
        const Table image(dims, type, [&, type = type](const Place&) {
            return static_cast<double>(between(random, 0, 255) - (type == s8 ? 128 : 0));
        });
        EXPECT_TRUE(matches(medfilt2(image.upload(), window[0], window[1], border),
                            medians(image, window[0], window[1], border)))
            << window;
    }
}

TEST_P(Backends, MediansOfSignals) {
    const array x(dim4(5), {5.0F, NAN, 1.0F, 9.0F, 2.0F});
    EXPECT_TRUE(holds(medfilt1(x), {5, 5, 9, 2, 2}));
    EXPECT_TRUE(same(medfilt(x), medfilt1(x)));
    SKIP_ON_SLOW_BACKENDS();
    const std::array<char, 3> bytes{7, 40, 29};
    const array flags(3, bytes.data());
    EXPECT_TRUE(holds(medfilt1(flags), {7, 29, 29}));
    EXPECT_TRUE(holds(dilate(flags, array(dim4(3), {1, 0, 1})), {40, 29, 40}));
    EXPECT_TRUE(holds(medfilt(iota(dim4(5, 3)), 5, 3)(2, 1), {7}));
    EXPECT_TRUE(
        holds(medfilt1(array(dim4(3), {INT_MAX, INT_MAX, INT_MIN}), 2), {INT_MAX / 2, INT_MAX, 0}));
}

TEST_P(Backends, RankFiltersRefuseImpossibleWindows) {
    const array x = constant(1, 4, 4);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"window", "-1"}, [&] { medfilt1(x, -1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"window"}, [&] { medfilt(x, 1LL << 40, 1LL << 40); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"border"}, [&] { medfilt(x, 3, 3, AF_PAD_PERIODIC); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"window"}, [&] { maxfilt(x, 0, 3); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"mask"}, [&] { dilate(x, constant(1, 3, 3, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"mask"}, [&] { erode(x, array()); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [&] { medfilt(x.as(c32)); }));
    EXPECT_TRUE(dilate(array(), x).isempty());
    EXPECT_TRUE(medfilt(array()).isempty());
}

PROPERTY(Dilate, dilate(x[0], cross()), .types = real_types, .shapes = small_image<2>)
COSTLY_PROPERTY(Erode, erode(x[0], cross()), .types = real_types, .shapes = small_image<2>)
COSTLY_PROPERTY(Dilate3, dilate3(x[0], tile(cross(), 1, 1, 2)), .types = real_types,
                .shapes = small_image<3>)
COSTLY_PROPERTY(Erode3, erode3(x[0], constant(1, 3, 2, 3)), .types = real_types,
                .shapes = small_image<4>)
COSTLY_PROPERTY(MinAndMaxFilters, maxfilt(minfilt(x[0], 14, 3), 2, 5), .types = real_types)
COSTLY_PROPERTY(MedianFilter, medfilt(x[0], 3, 3, AF_PAD_SYM), .types = real_types,
                .shapes = small_image<2>)
COSTLY_PROPERTY(LongMedianFilter, medfilt1(x[0], 700), .types = {f32, s64},
                .shapes = small_image<1>)
