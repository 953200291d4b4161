#include "api/c/handles.hpp"
#include "imaging.hpp"
#include "ops/graphics/drawings.hpp"

using namespace af;
using namespace harness;

namespace {

/// The bytes that a window would show.
array as_drawn(const array& image) {
    const auto pixels = flashover::graphics::picture(flashover::api::get(image.get()));
    return array(dim4(pixels.channels, pixels.width, pixels.height), pixels.row(0));
}

}  // namespace

TEST_P(Backends, SobelMirrorsAndGradIsOneSided) {
    for (const dim4& dims : {dim4(70, 37, 2), dim4(2, 5), dim4(1, 4), dim4(1)}) {
        if (!sampled()) continue;
        const Table image = Table::random(random, dims, f32, true);
        for (int axis : {0, 1}) {
            array dx, dy;
            sobel(dx, dy, image.upload());
            EXPECT_TRUE(matches(
                axis == 0 ? dx : dy, Table(dims, f32, [&](const Place& at) {
                    Complex total = 0;
                    for_each_place(dim4(3, 3), [&](const Place& tap) {
                        Place near = at;
                        for (int i : {0, 1})
                            near[i] = std::abs(dims[i] - 1 -
                                               std::abs(dims[i] - 1 - (at[i] + tap[i] - 1)));
                        total += image[near] * static_cast<double>((tap[axis] - 1) *
                                                                   (tap[1 - axis] == 1 ? 2 : 1));
                    });
                    return total;
                })));
            grad(dx, dy, image.upload());
            EXPECT_TRUE(matches(axis == 0 ? dx : dy, Table(dims, f32, [&](const Place& at) {
                                    Place before = at, after = at;
                                    before[axis] = std::max<dim_t>(at[axis] - 1, 0);
                                    after[axis] = std::min(at[axis] + 1, dims[axis] - 1);
                                    return (image[after] - image[before]) /
                                           std::max(static_cast<double>(after[axis] - before[axis]),
                                                    1.0);
                                })));
        }
    }
}

TEST_P(Backends, SobelWidensBytesAndGivesTheGradientsLength) {
    const array step = array(dim4(3, 2), {0, 0, 0, 255, 255, 255}).as(u8).T();
    array dx, dy;
    sobel(dx, dy, join(0, step.row(0), step));
    EXPECT_EQ(dx.type(), s32);
    EXPECT_TRUE(holds(dx.col(1), {0, 1020, 0}));
    const array ramp = 3 * range(dim4(3, 3), 0) - 4 * range(dim4(3, 3), 1);
    EXPECT_TRUE(holds(sobel(ramp)(1, 1), {40}));
    EXPECT_TRUE(holds(sobel(ramp, 3, true)(1, 1), {56}));
}

TEST_P(Backends, GrayAndGaussian) {
    EXPECT_TRUE(
        holds(rgb2gray(array(dim4(1, 1, 3), {100, 10, 1})), {21.26 + 7.152 + 0.0722}, 1e-6));
    const double side = std::exp(-0.5), total = 2 * (1 + 2 * side);
    EXPECT_TRUE(holds(
        gaussianKernel(3, 2, 1.0),
        {side / total, 1 / total, side / total, side / total, 1 / total, side / total}, 1e-7));
    EXPECT_TRUE(holds(gaussianKernel(2, 1, 1e-3), {0.5, 0.5}));
}

COSTLY_PROPERTY(SobelLength, sobel(x[0], 3, true), .types = {f32, u8, s16},
                .shapes = small_image<2>)
COSTLY_PROPERTY(Picture, as_drawn(x[0](span, span, span, 0)), .types = real_types,
                .shapes = small_image<3>)
