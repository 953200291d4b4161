#include "imaging.hpp"

#include <af/algorithm.h>
#include <af/signal.h>

using namespace af;
using namespace harness;

namespace {

double square(double x) { return x * x; }

Complex shifted_mean(const Table& image, const Place& start, dim_t radius, double tolerance,
                     int steps, dim_t channels) {
    const dim_t first = channels == 1 ? start[2] : 0;
    dim_t i = start[0], j = start[1];
    auto color_at = [&](dim_t row, dim_t column) {
        std::array<double, 3> color{};
        for (dim_t k = 0; k < channels; ++k)
            color[k] = image[{row, column, first + k, start[3]}].real();
        return color;
    };
    auto distance = [](const auto& a, const auto& b) {
        return square(a[0] - b[0]) + square(a[1] - b[1]) + square(a[2] - b[2]);
    };
    std::array color = color_at(i, j);
    for (bool is_settled = false; steps-- > 0 && !is_settled;) {
        std::array<double, 3> mean{};
        dim_t count = 0, rows = 0, columns = 0;
        for_each_place(dim4(2 * radius + 1, 2 * radius + 1), [&](const Place& tap) {
            const dim_t x = i + tap[0] - radius, y = j + tap[1] - radius;
            if (!is_inside(image, {x, y, 0, 0}) ||
                distance(color_at(x, y), color) > square(tolerance))
                return;
            std::ranges::transform(mean, color_at(x, y), mean.begin(), std::plus());
            count += 1, rows += x, columns += y;
        });
        if (count == 0) break;
        for (double& part : mean)
            part = image.type == f64 ? part / count : std::trunc(part / count);
        const dim_t moved = std::abs(rows / count - i) + std::abs(columns / count - j);
        is_settled = moved == 0 || moved + distance(mean, color) <= 1;
        i = rows / count, j = columns / count, color = mean;
    }
    return color[start[2] - first];
}

/// A step of 100, with noise of up to 4.
array noisy_step(Random& random) {
    return Table::random(random, dim4(24, 10), f32).upload() + 100 * (range(dim4(24, 10)) >= 12);
}

double roughness(const array& x) { return sum<double>(abs(x.cols(1, 9) - x.cols(0, 8))); }

/// A bright square on a level ground, and a lopsided blur.
array scene() {
    array x = constant(1, 21, 18);
    x(seq(7, 12), seq(6, 9)) = 5;
    return x;
}
array blur() { return {dim4(3, 2), {0.05F, 0.1F, 0.0F, 0.05F, 0.6F, 0.2F}}; }
array blurred(const array& x) { return convolve2(x - 1, blur()) + 1; }

}  // namespace

TEST_P(Backends, BilateralWeighsByDistanceAndDifference) {
    const std::vector<std::tuple<dtype, dim4, float>> cases{
        {f32, {19, 6, 2}, 1.5F}, {u8, {40, 5}, 0.8F}, {f64, {3, 1, 1, 2}, 3.0F}};
    for (const auto& [type, dims, given] : cases) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, type);
        const double sigma = given, spread = type == u8 ? 30 : 2;
        const auto radius = static_cast<dim_t>(1.5 * sigma);
        const Table expected(dims, type == f64 ? f64 : f32, [&](const Place& at) {
            double sum = 0, total = 0;
            for_each_place(dim4(2 * radius + 1, 2 * radius + 1), [&](const Place& tap) {
                const dim_t down = tap[0] - radius, right = tap[1] - radius;
                const double value = beside(image, at, down, right);
                const double weight = std::exp(-(down * down + right * right) / square(sigma) / 2 -
                                               square((value - image[at].real()) / spread) / 2);
                sum += weight * value, total += weight;
            });
            return sum / total;
        });
        EXPECT_TRUE(matches(bilateral(image.upload(), given, spread), expected, 1e-5)) << type;
    }
}

TEST_P(Backends, MeanShiftClimbsToAMode) {
    for (const auto& [type, channels] : {std::pair{u8, 3}, std::pair{f64, 1}, std::pair{s16, 1}}) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dim4(9, 7, 3, 2), type);
        const float tolerance = type == u8 ? 50 : 2;
        const dim_t together = channels;
        const Table expected(image.dims, type, [&](const Place& at) {
            return shifted_mean(image, at, 2, tolerance, 4, together);
        });
        EXPECT_TRUE(
            matches(meanShift(image.upload(), 1.5, tolerance, 4, channels == 3), expected, 1e-12))
            << type;
    }
}

TEST_P(Backends, DiffusionWithNoResistanceIsTheHeatEquation) {
    const Table image = Table::random(random, dim4(19, 6, 2), f32);
    const Table expected(image.dims, f32, [&](const Place& at) {
        return 0.5 * image[at] + 0.125 * (beside(image, at, 1) + beside(image, at, -1) +
                                          beside(image, at, 0, 1) + beside(image, at, 0, -1));
    });
    EXPECT_TRUE(matches(anisotropicDiffusion(image.upload(), 0.125, 1e6, 1), expected, 1e-5));
}

TEST_P(Backends, DiffusionSmoothsNoiseAndKeepsEdges) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = stored(noisy_step(random)), flat = stored(constant(3, 24, 10));
    for (const auto& [flux, equation] : {std::pair{AF_FLUX_EXPONENTIAL, AF_DIFFUSION_GRAD},
                                         std::pair{AF_FLUX_QUADRATIC, AF_DIFFUSION_GRAD},
                                         std::pair{AF_FLUX_DEFAULT, AF_DIFFUSION_MCDE}}) {
        const array smooth = anisotropicDiffusion(x, 0.125, 0.3F, 12, flux, equation);
        EXPECT_LT(roughness(smooth), roughness(x) / 3) << flux;
        EXPECT_GT(min<float>(smooth.row(12) - smooth.row(11)), 75) << flux;
        // What leaves one pixel enters another.
        if (equation == AF_DIFFUSION_GRAD) {
            EXPECT_NEAR(sum<double>(smooth), sum<double>(x), 0.01);
        }
        EXPECT_TRUE(same(anisotropicDiffusion(flat, 0.125, 0.3F, 2, flux, equation), flat));
    }
}

TEST_P(Backends, DeconvolutionRecoversTheScene) {
    SKIP_ON_SLOW_BACKENDS();
    const array x = stored(scene()), seen = stored(blurred(x));
    auto error = [&](const array& estimate) { return max<float>(abs(estimate - x)); };
    ASSERT_GT(error(seen), 1);
    EXPECT_LT(error(inverseDeconv(seen, blur(), 1e-6F, AF_INVERSE_DECONV_TIKHONOV)), 1e-3);
    EXPECT_LT(error(iterativeDeconv(seen, blur(), 4'000'000'000, 1, AF_ITERATIVE_DECONV_LANDWEBER)),
              1e-3);
    EXPECT_LT(error(iterativeDeconv(seen, blur(), 150, 1, AF_ITERATIVE_DECONV_RICHARDSONLUCY)),
              0.05);
    const array black = constant(0, x.dims());
    EXPECT_TRUE(holds(
        max(abs(flat(iterativeDeconv(black, blur(), 2, 1, AF_ITERATIVE_DECONV_RICHARDSONLUCY)))),
        {0}));
    // A blur of 1 leaves only the penalty.
    EXPECT_TRUE(matches(inverseDeconv(x, constant(1, 1), 0.25, AF_INVERSE_DECONV_DEFAULT),
                        Table(x / 1.25), 1e-5));
}

TEST_P(Backends, LandweberTakesGradientSteps) {
    SKIP_ON_SLOW_BACKENDS();
    const array seen = stored(blurred(scene())), kernel = join(1, blur(), constant(0, 3));
    array estimate = seen - 1;
    for (int step = 0; step < 3; ++step) {
        const array residual = stored(seen - 1 - convolve2(estimate, kernel));
        estimate = stored(estimate + 1.5 * convolve2(residual, flip(flip(kernel, 0), 1)));
    }
    EXPECT_TRUE(matches(iterativeDeconv(seen, blur(), 3, 1.5, AF_ITERATIVE_DECONV_DEFAULT),
                        Table(estimate + 1), 1e-4));
}

TEST_P(Backends, RestorationRefusesWhatHasNoMeaning) {
    const array x = constant(1, 4, 4, 2);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"spatial sigma"}, [&] { bilateral(x, NAN, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"window"}, [&] { bilateral(x, 1e30F, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"three"}, [&] { meanShift(x, 1, 1, 1, true); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"conductance"}, [&] { anisotropicDiffusion(x, 1, 0, 1); }));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"gamma"}, [&] { inverseDeconv(x, x, 0, AF_INVERSE_DECONV_DEFAULT); }));
    EXPECT_TRUE(bilateral(array(), 1, 1).isempty());
    EXPECT_TRUE(meanShift(array(), 1, 1, 1).isempty());
}

COSTLY_PROPERTY(Bilateral, bilateral(abs(x[0]) + 9, 1.5, 2), .types = real_types, .ulps = 8,
                .shapes = small_image<2>)
COSTLY_PROPERTY(MeanShift, meanShift(x[0], 1, 3, 2, true), .types = real_types,
                .shapes = small_image<3>)
COSTLY_PROPERTY(Diffusion, anisotropicDiffusion(x[0], 0.1F, 1, 1, AF_FLUX_QUADRATIC),
                .types = {f32, s16}, .sums = true, .shapes = small_image<1>)
COSTLY_PROPERTY(Deconvolution, inverseDeconv(x[0], blur(), 0.1F, AF_INVERSE_DECONV_DEFAULT) + 64,
                .types = {f32}, .ulps = 16, .shapes = small_image<1>)
COSTLY_PROPERTY(Landweber, iterativeDeconv(x[0], blur(), 3, 1, AF_ITERATIVE_DECONV_LANDWEBER) + 64,
                .types = {f32}, .ulps = 16, .shapes = small_image<1>)
COSTLY_PROPERTY(RichardsonLucy,
                iterativeDeconv(abs(x[0]) + 9, blur(), 2, 1, AF_ITERATIVE_DECONV_RICHARDSONLUCY),
                .types = {f32}, .ulps = 64, .shapes = small_image<1>)
