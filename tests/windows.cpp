#include "costly.hpp"

#include <af/algorithm.h>
#include <af/image.h>
#include <af/ml.h>
#include <af/signal.h>

using namespace af;
using namespace harness;

namespace {

struct Geometry {
    dim4 image, window, step, padding, dilation{1, 1};

    dim_t count(int axis) const {
        return (image[axis] + 2 * padding[axis] - (window[axis] - 1) * dilation[axis] - 1) /
                   step[axis] +
               1;
    }

    /// Visits each tap of each window that lies on a pixel.
    void for_each_tap(const std::function<void(dim_t i, dim_t j, dim_t down, dim_t across,
                                               dim_t row, dim_t column)>& visit) const {
        for_each_place(dim4(window[0], window[1], count(0), count(1)), [&](const Place& at) {
            const dim_t row = at[2] * step[0] + at[0] * dilation[0] - padding[0],
                        column = at[3] * step[1] + at[1] * dilation[1] - padding[1];
            if (row >= 0 && row < image[0] && column >= 0 && column < image[1])
                visit(at[0], at[1], at[2], at[3], row, column);
        });
    }
};

Table zeros(const dim4& dims, dtype type) {
    return {dims, type, [](const Place&) { return 0; }};
}

Complex& element(Table& table, const Place& at) {
    const dim4& dims = table.dims;
    return table.values[at[0] + dims[0] * (at[1] + dims[1] * (at[2] + dims[2] * at[3]))];
}

void check_windows(Random& random, const Geometry& g, dtype type, bool is_column) {
    const dim_t taps = g.window[0] * g.window[1], count = g.count(0) * g.count(1);
    const dim4 dims(is_column ? taps : count, is_column ? count : taps, g.image[2], g.image[3]);
    const Table image = Table::random(random, g.image, type, true),
                matrix = Table::random(random, dims, type, true);
    Table unwrapped = zeros(dims, type), wrapped = zeros(g.image, type);
    g.for_each_tap([&](dim_t i, dim_t j, dim_t down, dim_t across, dim_t row, dim_t column) {
        for (dim_t plane = 0; plane < g.image[2] * g.image[3]; ++plane) {
            const Place pixel{row, column, plane % g.image[2], plane / g.image[2]};
            Place tap{i + j * g.window[0], down + across * g.count(0), pixel[2], pixel[3]};
            if (!is_column) std::swap(tap[0], tap[1]);
            element(unwrapped, tap) = image[pixel];
            element(wrapped, pixel) += matrix[tap];
        }
    });
    SCOPED_TRACE(testing::Message() << g.image << " by " << g.window << " step " << g.step);
    EXPECT_TRUE(matches(unwrap(image.upload(), g.window[0], g.window[1], g.step[0], g.step[1],
                               g.padding[0], g.padding[1], is_column),
                        unwrapped));
    EXPECT_TRUE(matches(af::wrap(matrix.upload(), g.image[0], g.image[1], g.window[0], g.window[1],
                                 g.step[0], g.step[1], g.padding[0], g.padding[1], is_column),
                        wrapped));
}

Shapes images(Random& random) {
    return {dim4(between(random, 4, 40), between(random, 3, 9), between(random, 1, 2))};
}

Shapes matrices(Random& random) {
    return {dim4(16, 15, between(random, 1, 2), between(random, 1, 2))};
}

Shapes layer_operands(Random& random) {
    const dim_t channels = between(random, 1, 3), filters = between(random, 1, 3);
    return {dim4(7, 5, channels, 2), dim4(3, 2, channels, filters), dim4(4, 4, filters, 2)};
}

array gradient_of(const Arrays& x, convGradientType which) {
    return convolve2GradientNN(x[2], x[0], x[1], x[2], dim4(2, 1), dim4(1, 0, 1), dim4(1, 1),
                               which);
}

}  // namespace

TEST_P(Backends, UnwrapAndWrapVisitEveryTap) {
    const std::vector<Geometry> cases{
        {{40, 23}, {17, 19}, {1, 1}, {0, 0, 1}},   {{32, 20, 2}, {8, 8}, {4, 4}, {0, 0, 1}},
        {{11, 9, 2, 3}, {3, 3}, {1, 1}, {1, 1}},   {{21, 14}, {5, 4}, {2, 3}, {4, 1}},
        {{16, 12}, {4, 4}, {4, 4}, {0, 0, 1}},     {{20, 9}, {2, 1}, {5, 3}, {0, 2}},
        {{1, 1}, {1, 1}, {1, 1}, {0, 0, 1}},       {{300, 1}, {16, 1}, {8, 1}, {8, 0, 1}},
        {{6, 5}, {6, 2}, {1, 1 << 30}, {0, 0, 1}}, {{2, 3}, {4, 5}, {1, 1}, {3, 1}},
        {{20, 20}, {6, 6}, {1, 1}, {0, 0, 1}}};
    const std::array types{f32, s32, c32, f64, f16, s16, s64};
    for (size_t turn = 0; turn < 2 * cases.size(); ++turn) {
        if (sampled())
            check_windows(random, cases[turn % cases.size()], types[turn % types.size()],
                          turn % 2 == 0);
    }
}

TEST_P(Backends, WindowsOfAnImageThatBypassesTheCache) {
    if (GetParam() != "cpu" && GetParam() != "cuda") GTEST_SKIP() << "too long for this backend";
    // Each pixel away from the rim lies in four windows.
    const array image = stored(iota(dim4(2048, 2048)));
    const Meter meter;
    const array windows = stored(unwrap(image, 8, 8, 4, 4));
    const array sums = stored(af::wrap(windows, 2048, 2048, 8, 8, 4, 4));
    EXPECT_EQ(meter.launches(), 2);
    auto cover = [](int axis) {
        const array index = range(dim4(2048, 2048), axis);
        return 2 - (index < 4 || index >= 2044);
    };
    EXPECT_EQ(count<unsigned>(sums != image * cover(0) * cover(1)), 0U);
}

TEST_P(Backends, WrapKeepsAnInfinityOnItsOwnPixel) {
    const array windows = moddims(array{INFINITY, 1.F, 2.F, 3.F, 4.F, NAN}, 2, 3);
    EXPECT_TRUE(holds(af::wrap(windows, 4, 1, 2, 1, 1, 1), {INFINITY, 3, 7, NAN}));
}

TEST_P(Backends, ALayerAndItsGradientsAreTheirSums) {
    if (GetParam() != "simulated_gpu") {
        SKIP_ON_SLOW_BACKENDS();
    }
    const std::vector<Geometry> cases{{{9, 8, 2, 2}, {3, 2, 2, 3}, {2, 1}, {1, 2}, {2, 3}},
                                      {{20, 17, 4, 3}, {3, 3, 4, 9}, {1, 1}, {1, 1}},
                                      {{13, 12, 1, 1}, {5, 4, 1, 2}, {2, 3}, {0, 0, 1}},
                                      {{7, 7, 3, 2}, {1, 1, 3, 1}, {2, 2}, {2, 0, 1}, {3, 1}},
                                      {{12, 5, 2, 1}, {3, 3, 2, 2}, {3, 9}, {4, 0, 1}, {2, 2}}};
    for (size_t turn = 0; const Geometry& g : cases) {
        const dtype type = std::array{f32, f32, f64, f16, f32}[turn++];
        if (!sampled()) continue;
        const dim4 dims(g.count(0), g.count(1), g.window[3], g.image[3]);
        const Table signal = Table::random(random, g.image, type, true),
                    filter = Table::random(random, g.window, type, true),
                    slope = Table::random(random, dims, type, true);
        Table output = zeros(dims, type), by_signal = zeros(g.image, type),
              by_filter = zeros(g.window, type), by_bias = zeros(dim4(1, 1, dims[2]), type);
        g.for_each_tap([&](dim_t i, dim_t j, dim_t down, dim_t across, dim_t row, dim_t column) {
            for_each_place(dim4(g.image[2], dims[2], dims[3]), [&](const Place& at) {
                const Place pixel{row, column, at[0], at[2]}, result{down, across, at[1], at[2]},
                    tap{g.window[0] - 1 - i, g.window[1] - 1 - j, at[0], at[1]};
                element(output, result) += signal[pixel] * filter[tap];
                element(by_signal, pixel) += slope[result] * filter[tap];
                element(by_filter, tap) += slope[result] * signal[pixel];
            });
        });
        for_each_place(dims, [&](const Place& at) {
            element(by_bias, {0, 0, at[2]}) += slope[at];
        });

        const array x = signal.upload(), w = filter.upload(),
                    y = convolve2NN(x, w, g.step, g.padding, g.dilation);
        auto gradient = [&](convGradientType which) {
            return convolve2GradientNN(slope.upload(), x, w, y, g.step, g.padding, g.dilation,
                                       which);
        };
        EXPECT_TRUE(matches(y, output)) << turn;
        EXPECT_TRUE(matches(gradient(AF_CONV_GRADIENT_DATA), by_signal)) << turn;
        EXPECT_TRUE(matches(gradient(AF_CONV_GRADIENT_FILTER), by_filter)) << turn;
        EXPECT_TRUE(matches(gradient(AF_CONV_GRADIENT_BIAS), by_bias)) << turn;
    }
}

TEST_P(Backends, ALayerUnwrapsAFewImagesAtATime) {
    if (GetParam() != "cpu") GTEST_SKIP() << "a GPU's groups of images are too large for a test";
    // Each image is one number, and each tap is 1.
    const dim4 one(1, 1), none(0, 0, 1), dims(64, 64, 4, 9);
    const array x = stored(range(dims, 3)), w = constant(1, 8, 8, 4, 2);
    const Meter meter;
    const array y = stored(convolve2NN(x, w, one, none, one)), ones = constant(1, y.dims());
    EXPECT_LT(meter.extra_bytes(), 12 << 20);
    EXPECT_TRUE(same(y, 256 * range(dim4(57, 57, 2, 9), 3)));
    EXPECT_TRUE(same(convolve2GradientNN(ones, x, w, y, one, none, one, AF_CONV_GRADIENT_FILTER),
                     constant(57 * 57 * 36, w.dims())));
    const array slopes = convolve2GradientNN(y, x, w, y, one, none, one, AF_CONV_GRADIENT_DATA);
    EXPECT_TRUE(same(slopes(20, 30, span, span), 256 * 128 * range(dim4(1, 1, 4, 9), 3)));
}

TEST_P(Backends, ImpossibleWindowsAreRefused) {
    const array x = constant(1, 6, 5), w = constant(1, 3, 3);
    const dim4 one(1, 1), none(0, 0, 1);
    constexpr dim_t huge = INT64_MAX;
    EXPECT_TRUE(unwrap(array(), 2, 2, 1, 1).isempty());
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"7 taps", "6 elements"}, [&] { unwrap(x, 7, 2, 1, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"step 0"}, [&] { unwrap(x, 2, 2, 1, 0); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"padding -1"}, [&] { unwrap(x, 2, 2, 1, 1, -1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"padded"}, [&] { unwrap(x, 2, 2, 1, 1, huge); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"6 5"}, [&] { af::wrap(x, 4, 4, 2, 3, 1, 1); }));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"3 taps"}, [&] { convolve2NN(x, w, one, none, dim4(huge, 1)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"channels"},
                        [&] { convolve2NN(x, tile(w, 1, 1, 2), one, none, one); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"s32"}, [&] { convolve2NN(x.as(s32), w, one, none, one); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"gradient", "4 3"}, [&] {
        convolve2GradientNN(x, x, w, constant(0, 4, 3), one, none, one, AF_CONV_GRADIENT_DATA);
    }));
}

PROPERTY(Unwrap, unwrap(x[0], 4, 3, 2, 1, x[0].dims(0) % 2, 0, x[0].dims(1) % 2 == 0),
         .shapes = images)
PROPERTY(Wrap, af::wrap(x[0], 10, 8, 4, 4, 2, 2, 1, 0), .sums = true, .shapes = matrices)
COSTLY_PROPERTY(Layer, convolve2NN(x[0], x[1], dim4(2, 1), dim4(1, 0, 1), dim4(1, 2)) + 0,
                .types = float_types, .sums = true, .shapes = layer_operands)
COSTLY_PROPERTY(LayerGradients,
                join(0, flat(gradient_of(x, AF_CONV_GRADIENT_DATA)),
                     flat(gradient_of(x, AF_CONV_GRADIENT_FILTER))) +
                    0,
                .types = float_types, .sums = true, .shapes = layer_operands)
