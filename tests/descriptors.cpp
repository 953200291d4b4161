#include "costly.hpp"

#include <flashover.h>
#include <numbers>

using namespace af;
using namespace harness;

namespace {

constexpr double degree = std::numbers::pi / 180;

/// A turn and a scaling about the middle of a square picture.
struct Pose {
    double side, angle = 0, scale = 1;

    Complex operator()(Complex point) const { return middle() + (point - middle()) * factor(); }
    Complex undo(Complex point) const { return middle() + (point - middle()) / factor(); }
    Complex middle() const { return {side / 2, side / 2}; }
    Complex factor() const { return std::polar(scale, angle); }
};

/// Overlapping boxes with soft edges, which can be drawn in any pose without resampling.
array draw_scene(const Pose& pose) {
    Random random(1);
    std::uniform_real_distribution<double> unit;
    const auto side = static_cast<dim_t>(pose.side);
    std::vector<float> pixels(side * side, 128);
    for (dim_t box = 0; box < side * side / 150; ++box) {
        const Complex centre{unit(random) * pose.side, unit(random) * pose.side};
        const Complex turn = std::polar(1.0, 7 * unit(random));
        const double width = 2 + 9 * unit(random), height = 2 + 9 * unit(random),
                     grey = 255 * unit(random);
        const Complex drawn = pose(centre);
        auto near = [&](double place, double offset) {
            return static_cast<dim_t>(std::clamp(place + offset * pose.scale, 0.0, pose.side));
        };
        for (dim_t x = near(drawn.real(), -18); x < near(drawn.real(), 18); ++x) {
            for (dim_t y = near(drawn.imag(), -18); y < near(drawn.imag(), 18); ++y) {
                const Complex within = (pose.undo({double(x), double(y)}) - centre) * turn;
                const double depth =
                    std::min(width - std::abs(within.real()), height - std::abs(within.imag()));
                float& pixel = pixels[x * side + y];
                pixel += std::clamp(depth * pose.scale + 0.5, 0.0, 1.0) * (grey - pixel);
            }
        }
    }
    return array(side, side, pixels.data());
}

struct Found {
    features points;
    array descriptors;
};

struct Finder {
    std::function<void(Found&, const array&)> find;
    af_match_type metric;
    dtype type;
    dim_t length;
    double angle_unit, reach;  // radians in its unit of angle; how many pixels a point may stray
};

const Finder by_orb{[](Found& out, const array& image) {
                        orb(out.points, out.descriptors, image.as(u8), 20, 300, 1.25F, 3, true);
                    },
                    AF_SHD,
                    u32,
                    8,
                    1,
                    3};
const Finder by_sift{
    [](Found& out, const array& image) { sift(out.points, out.descriptors, image); },
    AF_SSD,
    f32,
    128,
    degree,
    1};
const Finder by_gloh{
    [](Found& out, const array& image) { gloh(out.points, out.descriptors, image); },
    AF_SSD,
    f32,
    272,
    degree,
    1};

Found found_in(const Finder& finder, const array& image) {
    Found found;
    finder.find(found, image);
    EXPECT_EQ(found.descriptors.dims(), dim4(finder.length, found.points.getNumFeatures()));
    EXPECT_EQ(found.descriptors.type(), finder.type);
    return found;
}

/// Most points that stand out in one picture match the same place, size and direction in the other.
void expect_to_survive(const Finder& finder, const Pose& pose, int least) {
    const Found before = found_in(finder, draw_scene({pose.side})),
                after = found_in(finder, draw_scene(pose));
    array places, distances;
    nearestNeighbour(places, distances, before.descriptors, after.descriptors, 0, 2, finder.metric);
    const Table nearest(places), far(distances);
    auto table = [](const features& points) {
        return Table(
            join(1, points.getX(), points.getY(), points.getOrientation(), points.getSize()));
    };
    const Table first = table(before.points), second = table(after.points);
    int distinct = 0, right = 0;
    for (dim_t i = 0; i < first.dims[0]; ++i) {
        if (far[{0, i}].real() > 0.6 * far[{1, i}].real()) continue;
        ++distinct;
        const auto j = static_cast<dim_t>(nearest[{0, i}].real());
        auto was = [&](dim_t field) { return first[{i, field}].real(); };
        auto is = [&](dim_t field) { return second[{j, field}].real(); };
        const double turned = (is(2) - was(2)) * finder.angle_unit - pose.angle;
        right += std::abs(pose({was(0), was(1)}) - Complex(is(0), is(1))) < finder.reach &&
                 std::cos(turned) > std::cos(15 * degree) &&
                 std::abs(std::log(is(3) / was(3) / pose.scale)) < 0.25;
    }
    EXPECT_GE(right, least) << "of " << first.dims[0];
    EXPECT_GE(right, 0.8 * distinct);
}

/// Enlarged noise, which has blobs and corners at several sizes.
array descriptors_of(const Finder& finder, const array& noise) {
    const array picture =
        128 + 30 * lookup(lookup(noise.as(f32), range(60) / 5, 0), range(65) / 5, 1);
    return join(0, constant(0, 1), flat(found_in(finder, picture).descriptors.as(f32)));
}

Shapes coarse(Random&) { return {dim4(12, 13)}; }

}  // namespace

TEST_P(Backends, OrbSurvivesARotationAndAScaling) {
    SKIP_ON_SLOW_BACKENDS();
    expect_to_survive(by_orb, {200, 50 * degree, 1.25}, 25);
}

TEST_P(Backends, SiftAndGlohSurviveARotationAndAScaling) {
    SKIP_ON_SLOW_BACKENDS();
    for (const Finder& finder : {by_sift, by_gloh})
        expect_to_survive(finder, {128, 140 * degree, 1.4}, 25);
}

TEST_P(Backends, SiftFindsTheCentreAndSizeOfABlob) {
    SKIP_ON_SLOW_BACKENDS();
    const dim4 size(128, 128);
    const array radius = hypot(range(size, 1) - 70.3, range(size, 0) - 50.6);
    const Found found = found_in(by_sift, 200 * exp(-radius * radius / (2 * 3 * 3)));
    const size_t count = found.points.getNumFeatures();
    ASSERT_GT(count, 0);
    EXPECT_TRUE(holds(found.points.getX(), std::vector(count, 70.3), 2e-3));
    EXPECT_TRUE(holds(found.points.getY(), std::vector(count, 50.6), 2e-3));
    // A difference of Gaussians is named after the narrower one.
    EXPECT_TRUE(
        holds(found.points.getSize(), std::vector(count, 2 * 3 / std::exp2(1.0 / 6)), 0.05));
    EXPECT_TRUE(holds(sqrt(sum(pow(found.descriptors, 2), 0)), std::vector(count, 512.0), 0.01));
}

TEST_P(Backends, DescribersCheckTheirArgumentsAndMayFindNothing) {
    Found out;
    const array image = constant(1, 6, 6);
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"scale factor"},
                        [&] { orb(out.points, out.descriptors, image, 20, 400, 1); }));
    EXPECT_TRUE(
        refuses(AF_ERR_ARG, {"0 layers"}, [&] { sift(out.points, out.descriptors, image, 0); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"grey"},
                        [&] { gloh(out.points, out.descriptors, tile(image, 1, 1, 3)); }));
    for (const Finder& finder : {by_orb, by_sift, by_gloh})
        for (const array& nothing : {array(), image})
            EXPECT_TRUE(found_in(finder, nothing).descriptors.isempty());
}

TEST_P(Backends, PropertyDescribers) {
    if (!runs_every_test()) GTEST_SKIP() << "interpreting them takes too long but in a longer run";
    for (const Finder& finder : {by_orb, by_sift, by_gloh})
        check_once(
            random, {.types = {f32, s8}, .ulps = 1e6, .shapes = coarse},
            [&](const Arrays& x) { return descriptors_of(finder, x[0]); }, 0);
}
