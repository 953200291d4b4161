#include "costly.hpp"

#include <flashover.h>
#include <thread>

using namespace af;
using namespace harness;

namespace {

struct Point {
    double x, y, score;
};

using Points = std::vector<Point>;
using Response = std::function<double(dim_t row, dim_t column)>;

void expect_points(const features& found, const Points& expected, double tolerance = 0) {
    ASSERT_EQ(found.getNumFeatures(), expected.size());
    auto each = [&](double Point::*field) {
        std::vector<double> values;
        for (const Point& point : expected) values.push_back(point.*field);
        return values;
    };
    EXPECT_TRUE(holds(found.getX(), each(&Point::x)));
    EXPECT_TRUE(holds(found.getY(), each(&Point::y)));
    EXPECT_TRUE(holds(found.getScore(), each(&Point::score), tolerance));
    EXPECT_TRUE(holds(found.getSize(), std::vector<double>(expected.size(), 1)));
    EXPECT_TRUE(holds(found.getOrientation(), std::vector<double>(expected.size(), 0)));
}

Response pixels_of(const Table& image) {
    return [&image](dim_t row, dim_t column) { return image[{row, column, 0, 0}].real(); };
}

bool is_peak(const Response& response, dim_t row, dim_t column) {
    for (int near = 0; near < 9; ++near) {
        if (near != 4 &&
            !(response(row, column) > response(row + near % 3 - 1, column + near / 3 - 1)))
            return false;
    }
    return true;
}

/// In the order of the columns.
Points positive_peaks(const dim4& dims, dim_t margin, const Response& response) {
    Points points;
    for (dim_t column = margin; column < dims[1] - margin; ++column)
        for (dim_t row = margin; row < dims[0] - margin; ++row)
            if (response(row, column) > 0 && is_peak(response, row, column))
                points.push_back({double(column), double(row), response(row, column)});
    return points;
}

/// Zero if the pixel is no corner.
double fast_score(const Response& pixel, dim_t row, dim_t column, double threshold, unsigned arc) {
    constexpr std::array rise{0, 1, 2, 3, 3, 3, 2, 1, 0, -1, -2, -3, -3, -3, -2, -1};
    double best = 0;
    bool passes = false;
    for (const double sign : {1, -1}) {
        double total = 0;
        for (unsigned step = 0, run = 0; step < 32; ++step) {
            const double ring = pixel(row + rise[step % 16], column + rise[(step + 4) % 16]);
            const double excess = sign * (ring - pixel(row, column)) - threshold;
            run = excess > 0 ? run + 1 : 0;
            passes = passes || run >= arc;
            if (step < 16 && excess > 0) total += excess;
        }
        best = std::max(best, total);
    }
    return passes ? best : 0;
}

Points fast_points(const Table& image, double threshold, unsigned arc, bool suppress, dim_t edge) {
    const Response pixel = pixels_of(image);
    auto score = [&](dim_t row, dim_t column) {
        return fast_score(pixel, row, column, threshold, arc);
    };
    const dim_t first = edge + (suppress ? 2 : 0), lost = edge + (suppress ? 1 : 0);
    Points points;
    for (dim_t row = first; row < image.dims[0] - lost; ++row)
        for (dim_t column = first; column < image.dims[1] - lost; ++column)
            if (score(row, column) > 0 && (!suppress || is_peak(score, row, column)))
                points.push_back({double(column), double(row), score(row, column)});
    return points;
}

Table noise(Random& random, const dim4& dims, dtype type, dim_t low = 0, dim_t high = 255) {
    return {dims, type,
            [&](const Place&) { return static_cast<double>(between(random, low, high)); }};
}

Shapes picture(Random& random) { return {dim4(between(random, 14, 50), between(random, 14, 30))}; }

array as_one_column(const features& found) {
    return join(0, constant(0, 1), found.getX(), found.getY(), found.getScore());
}

}  // namespace

TEST_P(Backends, FastMatchesTheSegmentTestOnNonSquareImages) {
    struct Case {
        dtype type;
        dim_t low, high;
        float threshold;
        unsigned arc, edge;
    };
    const std::vector<Case> cases{
        {u8, 0, 255, 20, 9, 3},   {s8, -128, 127, 60.5F, 9, 3},     {u8, 0, 3, 0.5F, 12, 4},
        {f32, 0, 255, 20, 10, 3}, {s16, -32768, 32767, 9e3, 11, 3}, {u16, 0, 65535, 10, 16, 5},
        {f64, -9, 9, 2, 9, 3},    {u32, 0, 255, 20, 13, 3},         {b8, 0, 1, 0.5F, 9, 3},
        {u8, 0, 255, 300, 9, 3}};
    for (const auto& [type, low, high, threshold, arc, edge] : cases) {
        if (!sampled()) continue;
        SCOPED_TRACE(testing::Message() << "arc " << arc << ", threshold " << threshold);
        Table image = noise(random, arc % 2 == 1 ? dim4(77, 23) : dim4(21, 70), type, low, high);
        if (type == f32)
            for (size_t place = 0; place < image.values.size(); place += 29)
                image.values[place] = NAN;
        for (const bool suppress : {true, false}) {
            const Points expected = fast_points(image, threshold, arc, suppress, edge);
            EXPECT_EQ(expected.empty(), threshold == 300);
            expect_points(fast(image.upload(), threshold, arc, suppress, 1, edge), expected);
        }
    }
}

TEST_P(Backends, FastKeepsTheFirstOfTooManyAndNeverReadsPastTheEdge) {
    const Table image = noise(random, dim4(77, 23), u8);
    Points expected = fast_points(image, 20, 9, false, 3);
    expected.resize(18);
    expect_points(fast(image.upload(), 20, 9, false, 0.01F, 0), expected);
}

TEST_P(Backends, SusanFindsThePeaksOfTheShortfallInArea) {
    for (const int radius : {3, 5}) {
        if (!sampled()) continue;
        Table image = noise(random, dim4(35, 22), radius == 3 ? f32 : u8);
        if (radius == 3) image.values[400] = NAN;
        const Response pixel = pixels_of(image);
        Points expected = positive_peaks(image.dims, radius + 1, [&](dim_t row, dim_t column) {
            double area = 0;
            for (int down = -radius; down <= radius; ++down) {
                for (int right = -radius; right <= radius; ++right) {
                    const double gap = pixel(row + down, column + right) - pixel(row, column);
                    if (std::hypot(down, right) < radius) area += std::exp(-std::pow(gap / 64, 6));
                }
            }
            return std::fmax(4.0 * radius * radius - area, 0);
        });
        for (Point& point : expected) std::swap(point.x, point.y);
        EXPECT_GT(expected.size(), 5);
        expect_points(susan(image.upload(), radius, 64, 4 * radius * radius, 1, radius), expected,
                      1e-5);
    }
}

TEST_P(Backends, HarrisFindsThePeaksOfTheCornerResponse) {
    for (const auto& [sigma, block, side] : {std::tuple(1.0F, 0, 5), {0.0F, 3, 3}, {0.0F, 4, 4}}) {
        if (!sampled()) continue;
        const Table image = noise(random, dim4(40, 27), side == 3 ? f64 : f32);
        const Response pixel = pixels_of(image);
        auto response = [&, sigma = sigma, side = side](dim_t row, dim_t column) {
            double downs = 0, acrosses = 0, mixed = 0, total = 0;
            for_each_place(dim4(side, side), [&](const Place& tap) {
                const dim_t i = tap[0] - (side - 1) / 2, j = tap[1] - (side - 1) / 2;
                const double weight = sigma > 0 ? std::exp(-0.5 * (i * i + j * j)) : 1;
                const double down = pixel(row + i + 1, column + j) - pixel(row + i - 1, column + j);
                const double across =
                    pixel(row + i, column + j + 1) - pixel(row + i, column + j - 1);
                downs += weight * down * down;
                acrosses += weight * across * across;
                mixed += weight * down * across;
                total += 4 * weight;
            });
            return (downs * acrosses - mixed * mixed - 0.04 * std::pow(downs + acrosses, 2)) /
                   total / total;
        };
        Points expected = positive_peaks(image.dims, side / 2 + 2, response);
        std::erase_if(expected, [](const Point& point) { return point.score < 6e6; });
        ASSERT_GT(expected.size(), 5);
        expect_points(harris(image.upload(), 0, 6e6, sigma, block), expected, 1e-5);
        std::ranges::sort(expected, std::greater(), &Point::score);
        expected.resize(5);
        expect_points(harris(image.upload(), 5, 0, sigma, block), expected, 1e-5);
    }
}

TEST_P(Backends, HarrisFindsTheTopOfAFlatPeakAsDoublesDo) {
    SKIP_ON_SLOW_BACKENDS();
    if (!flashover::api::active_device().target.has_doubles) GTEST_SKIP() << "it has no doubles";
    const array image = noise(random, dim4(120, 90), f32).upload();
    const features found = harris(image, 500, 0, 5), exact = harris(image.as(f64), 500, 0, 5);
    ASSERT_GT(found.getNumFeatures(), 0);
    EXPECT_TRUE(same(as_one_column(found), as_one_column(exact)));
}

TEST_P(Backends, CornerFindersCheckTheirArguments) {
    const array image = constant(1, 20, 20);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"arc length 8"}, [&] { fast(image, 20, 8); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"threshold", "nan"}, [&] { fast(image, NAN); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"ratio 2"}, [&] { fast(image, 20, 9, true, 2); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"edge of 10"}, [&] { fast(image, 20, 9, true, 1, 10); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"grey"}, [&] { fast(tile(image, 1, 1, 3)); }));
    EXPECT_TRUE(refuses(AF_ERR_TYPE, {"c32"}, [&] { harris(image.as(c32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"sigma 0"}, [&] { harris(image, 9, 0, 0); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"radius 4"}, [&] { susan(image, 4); }));
    for (const array& nothing : {array(), array(image.rows(0, 3))})
        for (const features& found : {fast(nothing), susan(nothing), harris(nothing)})
            EXPECT_EQ(found.getX().dims(), dim4(0));
}

TEST_P(Backends, FeaturesAreValuesThatLendTheirArrays) {
    const features three(3);
    features other;
    EXPECT_EQ(features(other).getNumFeatures(), 0);
    other = three;
    array x = other.getX();
    x(0) = 7;
    EXPECT_TRUE(holds(other.getX(), {0, 0, 0}));

    af_features set = nullptr;
    af_array lent = nullptr;
    dim_t count = 0;
    ASSERT_EQ(af_retain_features(&set, three.get()), AF_SUCCESS);
    ASSERT_EQ(af_get_features_size(&lent, set), AF_SUCCESS);
    EXPECT_EQ(af_get_elements(&count, lent), AF_SUCCESS);
    EXPECT_EQ(af_get_features_num(&count, lent), AF_ERR_ARG);
    EXPECT_EQ(af_release_features(set), AF_SUCCESS);
    EXPECT_EQ(af_get_elements(&count, lent), AF_ERR_ARG);
    EXPECT_EQ(af_release_features(set), AF_ERR_ARG);
    EXPECT_EQ(af_create_features(&set, -1), AF_ERR_SIZE);

    std::vector<features> copies(200);
    {
        std::vector<std::jthread> threads;
        for (features& copy : copies) threads.emplace_back([&] { copy = three; });
    }
    for (const features& copy : copies) EXPECT_EQ(copy.getNumFeatures(), 3);
}

PROPERTY(Fast, as_one_column(fast(x[0], 1, 9, true, 1)), .types = real_types, .shapes = picture)
COSTLY_PROPERTY(Harris, as_one_column(harris(x[0], 500, 0, 0, 4, 0.0625F)),
                .types = {f32, f64, s16}, .sums = true, .shapes = picture)
// So narrow a likeness only counts equal pixels, which is exact.
PROPERTY(Susan, as_one_column(susan(x[0], 3, 0.01F, 10, 1)), .types = real_types, .sums = true,
         .shapes = picture)
