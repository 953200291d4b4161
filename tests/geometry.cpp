#include "imaging.hpp"

#include <af/blas.h>
#include <numbers>

using namespace af;
using namespace harness;

namespace {

constexpr float quarter_turn = std::numbers::pi_v<float> / 2;
constexpr std::array methods{AF_INTERP_BILINEAR, AF_INTERP_NEAREST,
                             AF_INTERP_LOWER,    AF_INTERP_BILINEAR_COSINE,
                             AF_INTERP_BICUBIC,  AF_INTERP_BICUBIC_SPLINE};

/// The weight of a pixel that lies `ahead` of the position.
double weight(interpType method, double ahead) {
    const double d = std::abs(ahead), a = method == AF_INTERP_BICUBIC ? -1 : -0.5;
    switch (method) {
    case AF_INTERP_NEAREST: return ahead > -0.5 && ahead <= 0.5 ? 1 : 0;
    case AF_INTERP_LOWER: return ahead > -1 && ahead <= 0 ? 1 : 0;
    case AF_INTERP_BILINEAR: return std::max(1 - d, 0.0);
    case AF_INTERP_BILINEAR_COSINE: return d < 1 ? (1 + std::cos(d * std::numbers::pi)) / 2 : 0;
    default:  // Keys's cubic convolution
        return d < 1   ? ((a + 2) * d - a - 3) * d * d + 1
               : d < 2 ? a * (((d - 5) * d + 8) * d - 4)
                       : 0;
    }
}

double read_at(const Table& image, const Place& at, double i, double j, interpType method) {
    const Place base{static_cast<dim_t>(std::floor(i)), static_cast<dim_t>(std::floor(j)), at[2],
                     at[3]};
    double sum = 0;
    for (int down = -1; down <= 2; ++down)
        for (int right = -1; right <= 2; ++right)
            sum += weight(method, std::floor(i) + down - i) *
                   weight(method, std::floor(j) + right - j) * beside(image, base, down, right);
    return sum;
}

/// The matrices are 3 by 2 or 3 by 3, and take the result's pixels to the image's.
Table warped(const Table& image, const Table& matrices, const dim4& dims, interpType method) {
    return {dims, image.type, [&](const Place& at) {
                auto project = [&](dim_t column) {
                    if (column == matrices.dims.dims[1]) return 1.0;
                    auto entry = [&](dim_t row) {
                        return matrices[{row, column, at[2], at[3]}].real();
                    };
                    return entry(0) * at[0] + entry(1) * at[1] + entry(2);
                };
                const double i = project(0) / project(2), j = project(1) / project(2);
                const double short_by = method == AF_INTERP_NEAREST ? 0.5 : 0;
                const bool is_within = i >= 0 && j >= 0 && i < image.dims.dims[0] - short_by &&
                                       j < image.dims.dims[1] - short_by;
                return is_within ? read_at(image, at, i, j, method) : 0;
            }};
}

array matrix(const std::vector<float>& values) {
    return array(dim4(3, static_cast<dim_t>(values.size() / 3)), values.data());
}

}  // namespace

TEST_P(Backends, ResizeReadsAtTheRatioOfTheSizes) {
    for (interpType method : methods) {
        for (const dim4& dims : {dim4(45, 4, 3), dim4(6, 25, 3)}) {
            if (!sampled()) continue;
            const Table image = Table::random(random, dim4(18, 10, 3), f32);
            const Table expected(dims, f32, [&](const Place& at) {
                return read_at(image, at, 18.0 * at[0] / dims[0], 10.0 * at[1] / dims[1], method);
            });
            EXPECT_TRUE(matches(resize(image.upload(), dims[0], dims[1], method), expected, 3e-5))
                << method;
        }
    }
}

// Neighbouring taps are fetched together, in a way that depends on the size of an element.
TEST_P(Backends, EveryTypeIsBlendedAlike) {
    const array affine = matrix({0.75, 0.25, -2, -0.25, 1.25, 1.5});
    for (dtype type : {u8, s8, s16, u16, f16, s32, f64}) {
        for (interpType method : {AF_INTERP_BILINEAR, AF_INTERP_BICUBIC}) {
            if (!sampled() || (GetParam() != "cpu" && type != u8)) continue;
            // With positions in quarters, every sum is exact.
            const array x = stored(
                (abs(Table::random(random, dim4(37, 9), f32, true).upload()) * 8 + 32).as(type));
            const Table exact = warped(Table(x.as(f64)), Table(affine), x.dims(), method);
            EXPECT_TRUE(same(transform(x, affine, 0, 0, method), exact.upload().as(type)))
                << type << ' ' << method;
        }
    }
}

TEST_P(Backends, PixelsAreReadExactlyBesideAnInfinity) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = tile(array(dim4(4), {0.1F, INFINITY, NAN, 0.3F}), 5, 3);
    for (interpType method : {AF_INTERP_BILINEAR, AF_INTERP_BICUBIC_SPLINE})
        EXPECT_TRUE(same(resize(2, x, method)(seq(0, end, 2), seq(0, end, 2)), x)) << method;
}

TEST_P(Backends, LargeResizesHaveNoSeams) {
    SKIP_ON_SLOW_BACKENDS();
    const array line = Table::random(random, dim4(1, 2400), f32).upload(),
                x = stored(tile(line, 2000).copy());
    for (const auto& [columns, method] : {std::pair{3333, AF_INTERP_BICUBIC},
                                          {3333, AF_INTERP_BILINEAR},
                                          {1777, AF_INTERP_BICUBIC}})
        EXPECT_TRUE(
            same(resize(x, 2001, columns, method).row(end), resize(line, 1, columns, method)))
            << columns << ' ' << method;
}

TEST_P(Backends, ResizedIntegersTruncateAndSaturate) {
    SKIP_ON_SLOW_BACKENDS();
    const array step = array(dim4(4), {0, 0, 255, 255}).as(u8);
    EXPECT_TRUE(holds(resize(step, 8, 1, AF_INTERP_BICUBIC), {0, 0, 0, 127, 255, 255, 255, 255}));
    EXPECT_TRUE(holds(resize(2, 1, array(dim4(2), {INT_MAX - 2, INT_MAX}), AF_INTERP_BILINEAR),
                      {INT_MAX - 2, INT_MAX - 1, INT_MAX, INT_MAX}));
    const array one = constant(cfloat(1, 2), dim4(1), c32);
    EXPECT_TRUE(same(resize(3, one, AF_INTERP_BILINEAR), tile(one, 3, 3)));
}

TEST_P(Backends, TransformsFollowTheirMatrices) {
    // Sixteenths are exact, so that no pixel falls on the other side of an edge.
    const array affine = matrix({0.75, 0.3125, -2, -0.25, 1.125, 1.5});
    const array pair = join(3, affine, matrix({0.5, 0, 1, 0, 2, -3}));
    const Table image = Table::random(random, dim4(19, 11, 3), f32);
    for (interpType method : methods) {
        if (!sampled()) continue;
        EXPECT_TRUE(matches(transform(image.upload(), pair, 21, 9, method),
                            warped(image, Table(pair), dim4(21, 9, 3, 2), method), 1e-5))
            << method;
    }
    SKIP_ON_SLOW_BACKENDS();
    const array perspective = matrix({1.1F, 0.21F, 0.33F, 0.13F, 0.9F, 0.71F, 0.011F, 0.023F, 1});
    EXPECT_TRUE(matches(transform(image.upload(), perspective, 0, 0, AF_INTERP_BILINEAR),
                        warped(image, Table(perspective), image.dims, AF_INTERP_BILINEAR), 1e-4));
    EXPECT_TRUE(same(transform(image.upload(), matrix({0, 0, 0, 0, 0, 0, 0, 0, 0})),
                     constant(0, image.dims)));
}

TEST_P(Backends, ForwardMatricesAreInverted) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = Table::random(random, dim4(12, 9), f32).upload();
    const array expected = stored(transform(x, matrix({0.5, -0.5, 1, 0, 1, -3})));
    EXPECT_TRUE(
        same(transform(x, matrix({2, 1, 1, 0, 1, 3}), 0, 0, AF_INTERP_NEAREST, false), expected));
    EXPECT_TRUE(
        same(transform(x, matrix({4, 2, 2, 0, 2, 6, 0, 0, 2}), 0, 0, AF_INTERP_NEAREST, false),
             expected));
    EXPECT_TRUE(holds(transformCoordinates(matrix({4, 2, 2, 0, 2, 6, 0, 0, 2}), 10, 20),
                      {1, 11, 51, 41, 3, 13, 13, 3}));

    array out = constant(0, 12, 9);
    af_array handle = out.get();
    ASSERT_EQ(af_transform_v2(&handle, x.get(), matrix({1, 0, 0, 0, 1, 0}).get(), 0, 0,
                              AF_INTERP_LOWER, true),
              AF_SUCCESS);
    EXPECT_TRUE(same(out, x));
}

TEST_P(Backends, TranslateScaleAndSkewAreTransforms) {
    SKIP_ON_SLOW_BACKENDS();
    const Table image = Table::random(random, dim4(12, 9, 2), f32);
    const array x = image.upload();
    constexpr interpType method = AF_INTERP_BILINEAR;
    auto by = [&](const std::vector<float>& values, dim_t rows = 12, dim_t columns = 9) {
        return warped(image, Table(matrix(values)), dim4(rows, columns, 2), method);
    };
    EXPECT_TRUE(matches(translate(x, 2.25, -3, 0, 0, method), by({1, 0, 2.25, 0, 1, -3}), 1e-5));
    EXPECT_TRUE(matches(scale(x, 2, 0.5, 0, 0, method), by({0.5, 0, 0, 0, 2, 0}, 24, 4), 1e-5));
    EXPECT_TRUE(matches(scale(x, 2, 0.5, 12, 9, method), by({0.5, 0, 0, 0, 2, 0}), 1e-5));
    const float slope = std::tan(0.3F);
    EXPECT_TRUE(matches(skew(x, 0.3F, 0, 0, 0, true, method), by({1, slope, 0, 0, 1, 0}), 1e-4));
    EXPECT_TRUE(matches(skew(x, 0.3F, 0, 0, 0, false, method), by({1, 0, 0, slope, 1, 0}), 1e-4));
}

TEST_P(Backends, RotationTurnsAboutTheCentre) {
    const array x = Table::random(random, dim4(8, 5), u8).upload();
    EXPECT_TRUE(same(rotate(x, quarter_turn, false), flip(transpose(x), 0)));
    SKIP_ON_SLOW_BACKENDS();
    EXPECT_TRUE(same(rotate(x, 2 * quarter_turn, true, AF_INTERP_BICUBIC), flip(flip(x, 0), 1)));
    // A ramp is its own interpolation, and shows where each pixel came from. For a small image, the
    // matrix has three decimals: here 0.955, 0.296 and -1.003.
    EXPECT_TRUE(
        holds(rotate(range(dim4(9, 9)), 0.3F, true, AF_INTERP_BILINEAR)(5, 2), {4.364}, 1e-5));
    const array ramp = range(dim4(21, 4001), 0);
    for (float angle : {0.0004F, -0.003F})
        EXPECT_TRUE(holds(rotate(ramp, angle, true, AF_INTERP_BILINEAR)(10, 3900),
                          {10 + 1900 * std::sin(angle)}, 1e-5));
}

TEST_P(Backends, GeometryRefusesWhatHasNoMeaning) {
    const array x = constant(1, 4, 4, 2);
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"0 by 3"}, [&] { resize(x, 0, 3); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"factor"}, [&] { resize(NAN, x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"factors"}, [&] { scale(x, -1, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"3 by 2"}, [&] { transform(x, constant(1, 2, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"batches"}, [&] { transform(x, constant(1, 3, 2, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"angle"}, [&] { rotate(x, INFINITY); }));
    EXPECT_TRUE(rotate(array(), 1).isempty());
}

COSTLY_PROPERTY(Resize, resize(x[0], 23, 9, AF_INTERP_BILINEAR), .shapes = small_image<3>)
COSTLY_PROPERTY(ResizeByCubics, resize(x[0], 29, 17, AF_INTERP_BICUBIC), .shapes = small_image<1>)
COSTLY_PROPERTY(Scale, scale(x[0], 1.5, 0.75, 0, 0, AF_INTERP_BILINEAR), .shapes = small_image<1>)
COSTLY_PROPERTY(Skew, skew(x[0], 0.2F, 0.1F), .shapes = small_image<1>)
COSTLY_PROPERTY(
    Corners, transformCoordinates(x[0], 10, 20), .types = {f32, f64},
    .shapes = [](Random&) { return Shapes{dim4(3, 3)}; })
COSTLY_PROPERTY(Rotate, rotate(x[0], 0.7F, false, AF_INTERP_BILINEAR), .shapes = small_image<3>)
COSTLY_PROPERTY(Translate, translate(x[0], 2, -1), .shapes = small_image<1>)
COSTLY_PROPERTY(Transform, transform(x[0], matrix({1, 0.2F, 0, 0, 1, 1, 0.01F, 0, 1})),
                .shapes = small_image<2>)
