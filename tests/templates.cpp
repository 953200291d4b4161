#include "costly.hpp"

#include <flashover.h>
#include <bit>

using namespace af;
using namespace harness;

namespace {

double pixel_or_zero(const Table& image, Place at, dim_t down, dim_t right) {
    at[0] += down;
    at[1] += right;
    const bool is_inside =
        at[0] >= 0 && at[0] < image.dims[0] && at[1] >= 0 && at[1] < image.dims[1];
    return is_inside ? image[at].real() : 0;
}

double compare(const Table& image, const Table& pattern, const Place& at, matchType type) {
    double mean = 0, level = 0, total = 0, energy = 0, own_energy = 0;
    for_each_place(pattern.dims, [&](const Place& tap) {
        mean += pixel_or_zero(image, at, tap[0], tap[1]) / pattern.dims.elements();
        level += pattern[tap].real() / pattern.dims.elements();
    });
    for_each_place(pattern.dims, [&](const Place& tap) {
        double a = pixel_or_zero(image, at, tap[0], tap[1]), b = pattern[tap].real();
        if (type == AF_ZSAD || type == AF_ZSSD || type == AF_ZNCC) a -= mean, b -= level;
        if (type == AF_LSAD || type == AF_LSSD) b *= mean / level;
        energy += a * a;
        own_energy += b * b;
        if (type == AF_SHD)
            total += std::popcount(static_cast<unsigned>(a) ^ static_cast<unsigned>(b));
        else
            total += type <= AF_LSAD   ? std::abs(a - b)
                     : type <= AF_LSSD ? (a - b) * (a - b)
                                       : a * b;
    });
    if (type != AF_NCC && type != AF_ZNCC) return total;
    return energy > 1e-9 ? total / std::sqrt(energy * own_energy) : 0;
}

Shapes image_and_pattern(Random& random) {
    return {dim4(between(random, 2, 40), between(random, 2, 20), between(random, 1, 2)),
            dim4(1 << between(random, 0, 2), 1 << between(random, 1, 2))};
}

using Matrix = std::array<double, 9>;
constexpr Matrix tilted{0.9, -0.3, 40, 0.25, 1.1, -15, 2e-4, -1e-4, 1};

std::array<double, 2> moved(const Matrix& h, double x, double y) {
    const double w = h[6] * x + h[7] * y + h[8];
    return {(h[0] * x + h[1] * y + h[2]) / w, (h[3] * x + h[4] * y + h[5]) / w};
}

/// Rows of x, y and where `tilted` takes them, but for two in every five of the first 100.
array matches_with_strays(Random& random, dim_t count, double noise) {
    std::vector<float> values;
    std::uniform_real_distribution<double> place(0, 600), error(-noise, noise);
    for (dim_t i = 0; i < count; ++i) {
        const double x = place(random), y = place(random);
        auto [to_x, to_y] = moved(tilted, x, y);
        if (i < 100 && i % 5 < 2) to_x += i == 0 ? NAN : 20 + place(random);
        for (double value : {x, y, to_x + error(random), to_y + error(random)})
            values.push_back(static_cast<float>(value));
    }
    return array(4, count, values.data()).T();
}

array fit(const array& rows, int& inliers, af_homography_type method = AF_HOMOGRAPHY_RANSAC,
          dtype type = f32) {
    array matrix;
    homography(matrix, inliers, rows.col(0), rows.col(1), rows.col(2), rows.col(3), method, 3, 1000,
               type);
    return matrix;
}

array fit_to_shifted(const array& points) {
    int inliers = 0;
    return fit(join(1, points, points + 1), inliers);
}

}  // namespace

TEST_P(Backends, TemplateMatchingInEveryMeasureAndBatch) {
    for (const matchType type :
         {AF_SAD, AF_LSAD, AF_SSD, AF_ZNCC, AF_ZSSD, AF_LSSD, AF_NCC, AF_ZSAD, AF_SHD}) {
        for (const auto& [size, taps] :
             {std::pair(dim4(37, 11, 2, 2), dim4(5, 4)), {{4, 6}, {7, 9}}}) {
            if (!sampled()) continue;
            SCOPED_TRACE(testing::Message() << "type " << type << ", template " << taps);
            const dtype stored_type = type == AF_SHD ? u8 : pick(random, Types{f32, f64, u8, s16});
            auto draw = [&](const Place&) {
                return static_cast<double>(between(random, 100, 255));
            };
            const Table image(size, stored_type, draw), pattern(taps, stored_type, draw);
            const Table expected(size, stored_type == f64 ? f64 : f32, [&](const Place& at) {
                return compare(image, pattern, at, type);
            });
            EXPECT_TRUE(
                matches(matchTemplate(image.upload(), pattern.upload(), type), expected, 2e-5));
        }
    }
}

TEST_P(Backends, LargeTemplatesMatchExactlyOnABrightImageWithAFlatPart) {
    SKIP_ON_SLOW_BACKENDS();
    const Table image(dim4(33, 33), f32, [&](const Place& at) {
        return 1e4 + static_cast<double>(at[0] == 32 || at[1] == 32 ? between(random, 1, 9) : 0);
    });
    const Table pattern(dim4(32, 32), f32, [&](const Place& at) {
        return image[{at[0] + 1, at[1] + 1}];
    });
    for (const matchType type : {AF_ZNCC, AF_SSD, AF_ZSSD, AF_LSSD, AF_NCC}) {
        if (!sampled()) continue;
        const array found = matchTemplate(image.upload(), pattern.upload(), type);
        const Table expected(dim4(5, 5), f32,
                             [&](const Place& at) { return compare(image, pattern, at, type); });
        EXPECT_TRUE(matches(found(seq(5), seq(5)), expected, 1e-5)) << type;
    }
}

TEST_P(Backends, LongTemplatesAreSummedInParts) {
    SKIP_ON_SLOW_BACKENDS();
    for (const dim4& dims : {dim4(19, 3), dim4(2, 25), dim4(300, 1)}) {
        const Table image = Table::random(random, dim4(dims[0] + 4, dims[1] + 3), f32),
                    pattern = Table::random(random, dims, f32);
        const Table expected(image.dims, f32,
                             [&](const Place& at) { return compare(image, pattern, at, AF_NCC); });
        EXPECT_TRUE(
            matches(matchTemplate(image.upload(), pattern.upload(), AF_NCC), expected, 2e-5));
    }
}

TEST_P(Backends, TemplateMatchingChecksItsArguments) {
    const array image = constant(1, 9, 9);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"u8", "f32"}, [&] { matchTemplate(image, image.as(u8)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"template"}, [&] { matchTemplate(image, array()); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"integers"}, [&] { matchTemplate(image, image, AF_SHD); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"radius -1"}, [&] { dog(image, -1, 2); }));
    EXPECT_TRUE(matchTemplate(array(), image).isempty());
    EXPECT_TRUE(dog(array(), 1, 2).isempty());
}

TEST_P(Backends, DifferenceOfGaussiansMatchesTwoPlainBlurs) {
    const Table image = Table::random(random, dim4(30, 13, 2, 2), u8);
    auto blur = [&](const Place& at, int radius) {
        double total = 0, weights = 0;
        for_each_place(dim4(2 * radius + 1, 2 * radius + 1), [&](const Place& tap) {
            const dim_t down = tap[0] - radius, right = tap[1] - radius;
            const double sigmas = std::hypot(down, right) / ((2 * radius + 1) / 4.0);
            total += std::exp(-sigmas * sigmas / 2) * pixel_or_zero(image, at, down, right);
            weights += std::exp(-sigmas * sigmas / 2);
        });
        return total / weights;
    };
    const Table expected(image.dims, f32,
                         [&](const Place& at) { return blur(at, 1) - blur(at, 3); });
    EXPECT_TRUE(matches(dog(image.upload(), 1, 3), expected, 1e-4));
}

TEST_P(Backends, AKnownHomographyIsRecoveredAmongStrays) {
    for (const auto method : {AF_HOMOGRAPHY_RANSAC, AF_HOMOGRAPHY_LMEDS}) {
        for (const double noise : {0.0, 0.5}) {
            int inliers = 0;
            const dtype type = noise > 0 ? f32 : f64;
            const Table found(fit(matches_with_strays(random, 110, noise), inliers, method, type));
            ASSERT_EQ(found.dims, dim4(3, 3));
            EXPECT_EQ(found.type, type);
            EXPECT_EQ(inliers, 70);
            Matrix matrix;
            std::ranges::transform(found.values, matrix.begin(),
                                   [](Complex z) { return z.real(); });
            EXPECT_EQ(matrix[8], 1);
            for (const double x : {0, 600})
                for (const double y : {0, 600})
                    for (const int axis : {0, 1})
                        EXPECT_NEAR(moved(matrix, x, y)[axis], moved(tilted, x, y)[axis],
                                    1e-3 + 2 * noise);
        }
    }
}

TEST_P(Backends, TooFewOrCollinearMatchesGiveNoHomography) {
    for (const array& rows : {range(dim4(3, 4)), range(dim4(110, 4))}) {
        int inliers = -1;
        EXPECT_TRUE(holds(fit(rows, inliers), std::vector<double>(9)));
        EXPECT_EQ(inliers, 0);
    }
    array matrix;
    int inliers = 0;
    const array five = range(5), six = range(6);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"5", "6"},
                        [&] { homography(matrix, inliers, five, five, six, six); }));
}

PROPERTY(MatchTemplate, matchTemplate(x[0], x[1], AF_SAD), .types = {f32, f64, f16, s8, s32},
         .operands = 2, .sums = true, .shapes = image_and_pattern)
COSTLY_PROPERTY(MatchTemplateLevelled, matchTemplate(x[0], x[1], AF_ZSAD), .types = {f32, f64, s16},
                .operands = 2, .sums = true, .shapes = image_and_pattern)
COSTLY_PROPERTY(DifferenceOfGaussians, dog(x[0], 2, 1), .types = real_types,
                .shapes = image_and_pattern)
COSTLY_PROPERTY(
    Homography, fit_to_shifted(x[0]), .types = {f32, f64},
    .shapes = [](Random& random) { return Shapes{dim4(between(random, 4, 40), 2)}; })
