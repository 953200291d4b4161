#include "harness/property.hpp"

#include <af/signal.h>
#include <numbers>

using namespace af;
using namespace harness;

namespace {

/// The share of an element at `distance` from the position, from the method's kernel.
double weight(interpType method, double distance) {
    const double d = std::abs(distance), slope = method == AF_INTERP_CUBIC ? -1 : -0.5;
    if (method == AF_INTERP_NEAREST) return distance >= -0.5 && distance < 0.5 ? 1 : 0;
    if (method == AF_INTERP_LOWER) return distance >= 0 && distance < 1 ? 1 : 0;
    if (method == AF_INTERP_LINEAR) return std::max(1 - d, 0.0);
    if (method == AF_INTERP_LINEAR_COSINE)
        return d < 1 ? (1 + std::cos(std::numbers::pi * d)) / 2 : 0;
    if (d <= 1) return ((slope + 2) * d - slope - 3) * d * d + 1;
    return d < 2 ? slope * (((d - 5) * d + 8) * d - 4) : 0;
}

constexpr float outside = -77;

/// `places` holds a position for each axis that is interpolated.
Complex interpolated(const Table& x, interpType method, Place at,
                     std::span<const std::pair<int, double>> places) {
    for (const auto& [axis, position] : places)
        if (position < 0 || position > static_cast<double>(x.dims[axis] - 1)) return outside;
    if (places.empty()) return x[at];
    const auto [axis, position] = places[0];
    Complex total = 0;
    for (dim_t i = -2; i < x.dims[axis] + 2; ++i) {
        at[axis] = std::clamp<dim_t>(i, 0, x.dims[axis] - 1);
        total += weight(method, position - static_cast<double>(i)) *
                 interpolated(x, method, at, places.subspan(1));
    }
    return total;
}

/// Eighths, so that both ends, whole numbers and halves all occur.
Table positions_in(Random& random, const dim4& dims, dtype values, dim_t length) {
    return {dims, values == c32 ? f32 : values, [&](const Place&) {
                return static_cast<double>(between(random, -3, 8 * length - 5)) / 8;
            }};
}

const std::array methods{AF_INTERP_CUBIC_SPLINE, AF_INTERP_NEAREST, AF_INTERP_LOWER,
                         AF_INTERP_LINEAR,       AF_INTERP_CUBIC,   AF_INTERP_LINEAR_COSINE};

Shapes values_and_positions(Random& random) {
    const dim_t batch = between(random, 1, 2);
    const dim4 points(between(random, 1, 40), between(random, 1, 5), between(random, 1, batch));
    return {dim4(between(random, 1, 6), points[1], batch), points, points};
}

}  // namespace

TEST_P(Backends, Approx1FollowsEachKernelAlongEachAxis) {
    for (int turn = 0; turn < 12; ++turn) {
        if (!sampled()) continue;
        const interpType method = methods[turn % 6];
        const int axis = turn % 4;
        const Table x = Table::random(random, dim4(7, 5, turn < 8 ? 3 : 1, 2),
                                      std::array{f32, f64, c32, f16, f32}[turn % 5]);
        dim4 points = turn < 6 ? dim4(1) : x.dims, dims = x.dims;
        points[axis] = dims[axis] = 37;
        const Table places = positions_in(random, points, x.type, x.dims[axis]);
        const Table expected(dims, x.type, [&](const Place& at) {
            return interpolated(x, method, at, {{{axis, places[at].real()}}});
        });
        EXPECT_TRUE(
            matches(approx1(x.upload(), 3 - 2 * places.upload(), axis, 3, -2, method, outside),
                    expected, x.type == f16 ? 2e-3 : 1e-5))
            << turn;
    }
}

TEST_P(Backends, Approx2FollowsEachKernel) {
    for (int turn = 0; turn < 6; ++turn) {
        if (!sampled()) continue;
        const int one = turn % 2 == 0 ? 0 : 2, other = turn % 2 == 0 ? 1 : 0;
        const Table x = Table::random(random, dim4(6, 5, 4), turn == 3 ? c32 : f32);
        dim4 points = turn < 3 ? dim4(1) : x.dims, dims = x.dims;
        points[one] = dims[one] = 19;
        points[other] = dims[other] = 3;
        const Table first = positions_in(random, points, x.type, x.dims[one]),
                    second = positions_in(random, points, x.type, x.dims[other]);
        const Table expected(dims, x.type, [&](const Place& at) {
            return interpolated(x, methods[turn], at,
                                {{{one, first[at].real()}, {other, second[at].real()}}});
        });
        EXPECT_TRUE(matches(approx2(x.upload(), first.upload(), one, 0, 1, second.upload() / 2 + 1,
                                    other, 1, 0.5, methods[turn], outside),
                            expected, 2e-5))
            << turn;
    }
}

TEST_P(Backends, ApproxWithValuesThatAreNotFinite) {
    const array x{1.F, INFINITY, 3.F}, positions{0.F, 0.5F, 2.F, NAN, INFINITY, -INFINITY, 3e30F};
    EXPECT_TRUE(holds(approx1(x, positions, AF_INTERP_LINEAR, 9), {1, INFINITY, 3, 9, 9, 9, 9}));
}

TEST_P(Backends, ApproxChecksItsArguments) {
    const array x = constant(1, 4, 3), at = constant(0, 5);
    EXPECT_TRUE(approx1(array(), at).isempty());
    EXPECT_TRUE(approx1(x, array()).isempty());
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"5 2", "4 3"}, [&] { approx1(x, constant(0, 5, 2)); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"batch"}, [&] { approx1(at, x); }));
    EXPECT_TRUE(refuses(AF_ERR_SIZE, {"different"}, [&] { approx2(x, at, x); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"precision"}, [&] { approx1(x, at.as(f64)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"s32"}, [&] { approx1(x, at.as(s32)); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"two axes"}, [&] { approx1(x, at, AF_INTERP_BICUBIC); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"steps of 0"}, [&] { approx1(x, at, 0, 0, 0); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"axis 4"}, [&] { approx1(x, at, 4, 0, 1); }));
    EXPECT_TRUE(refuses(AF_ERR_ARG, {"twice"}, [&] { approx2(x, at, 0, 0, 1, at, 0, 0, 1); }));
}

TEST_P(Backends, ApproxIntoAnArrayLeavesItsCopiesAlone) {
    const array x{1.F, 3.F}, at{0.5F, 1.F}, target = constant(7, 2), copy = flat(target);
    af_array out = target.get(), wrong = at.get();
    ASSERT_EQ(af_approx1_v2(&out, x.get(), at.get(), AF_INTERP_LINEAR, 0), AF_SUCCESS);
    EXPECT_EQ(out, target.get());
    EXPECT_TRUE(holds(target, {2, 3}));
    EXPECT_TRUE(holds(copy, {7, 7}));
    EXPECT_EQ(af_approx1_v2(&wrong, x.get(), constant(0, 3).get(), AF_INTERP_LINEAR, 0),
              AF_ERR_SIZE);
}

PROPERTY(Approx1, approx1(x[0], x[1], AF_INTERP_CUBIC, 5), .types = float_types,
         .shapes = values_and_positions)
PROPERTY(Approx2, approx2(x[0], x[1], x[2]), .types = float_types, .shapes = values_and_positions)
