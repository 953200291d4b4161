// A quarter of the square and its three turns cover every neighbour once. One step of the fold
// takes those four, which are equally far away, and gives a processor four chains of arithmetic to
// overlap.
#include "ir/builder.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/image/smoothing.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::State;
using ir::Value;
using Four = std::array<Value, 4>;

template <typename Change>
Four each_of(Change change) {
    return {change(0), change(1), change(2), change(3)};
}

/// For exponents from -100 to 0. A weight needs only five digits, and none of the special cases.
Four powers_of_two(const Four& x) {
    if (x[0].scalar() == ir::Scalar::F64 || x[0].builder().target().has_native_maths)
        return each_of([&](int i) { return call(ir::Maths::Exp2, x[i]); });
    constexpr double rounder = 0x1.8p23;  // leaves the nearest whole number in the low bits
    const Four shifted = each_of([&](int i) { return x[i] + rounder; });
    const Four fraction = each_of([&](int i) { return x[i] - (shifted[i] - rounder); });
    std::array<double, 6> taylor{1};
    for (int n = 1; n < count_of(taylor); ++n) taylor[n] = taylor[n - 1] * std::numbers::ln2 / n;
    Four sum = each_of([&](int) { return x[0].like(taylor.back()); });
    for (int n = count_of(taylor) - 2; n >= 0; --n)
        sum = each_of([&](int i) { return multiply_add(sum[i], fraction[i], taylor[n]); });
    return each_of([&](int i) {
        const Value exponent = bitcast(shifted[i], ir::Scalar::S32) << 23;
        return bitcast(bitcast(sum[i], ir::Scalar::S32) + exponent, ir::Scalar::F32);
    });
}

/// The state is complex: the sum of weighted differences from the centre, and the sum of weights.
State add_four(const State& sums, Elements x) {
    const Value centre = x[1].real, value_scale = x[2].real, spatial_scale = x[3].real;
    const Value along = convert(x[4].real + 1, centre.scalar()),
                aside = convert(x[5].real, centre.scalar());
    const Value nearness = (along * along + aside * aside) * spatial_scale;
    const Four gaps = each_of([&](int i) { return x[6 + i].real - centre; });
    const Four weights = powers_of_two(each_of([&](int i) {
        return ir::maximum(multiply_add(gaps[i] * gaps[i], value_scale, nearness), -100);
    }));
    Element sum = sums[0];
    for (int i = 0; i < 4; ++i) sum.real = multiply_add(weights[i], gaps[i], sum.real);
    sum.imaginary = sum.imaginary + ((weights[0] + weights[1]) + (weights[2] + weights[3]));
    return {sum};
}

State nothing(ir::Builder& builder, std::span<const DType> types) {
    return {Element::constant(builder, types[0], 0)};
}

}  // namespace

Array bilateral(const Array& image, double spatial_sigma, double value_sigma) {
    static constexpr ir::Reducer merging{"sum", 1, nothing, [](const State& a, Elements b) {
                                             return State{scalar::add(a[0], b[0])};
                                         }};
    static constexpr ir::Reducer weighing{"bilateral", 1, nothing, add_four, &merging};
    // The centre weighs 1. Summing differences from it keeps a flat area exactly as it is.
    static constexpr ir::Function finish{
        "bilateral_mean", 64, [](Elements x, DType type) {
            return Element{type, x[0].real + x[1].real / (x[1].imaginary + 1)};
        }};
    const int64_t radius = checked_radius(spatial_sigma, value_sigma), side = 2 * radius + 1;
    require_real(image);
    check_window({side, side});
    if (image.is_empty() || spatial_sigma == 0 || value_sigma == 0) return image;

    const Neighbours around(image, {side, side}, Edge::Clamp);
    plan::evaluate(around.padded);
    const Array centre = around(0, 0);
    const Axes taps = around.tap_axes();
    auto in_base_two = [&](double sigma) {
        return like(image, gaussian_steepness(sigma) * std::numbers::log2e);
    };
    std::vector<Array> operands{
        plan::constant(image.device(), Number(complex_type(image.type()), 0)),
        centre,
        in_base_two(value_sigma),
        in_base_two(spatial_sigma),
        count_along(centre, taps[0], radius),
        count_along(centre, taps[1], radius + 1)};
    for (int turn = 0; turn < 4; ++turn) {
        const int axis = turn % 2, outward = turn < 2 ? 1 : -1;
        plan::View quarter = plan::View::whole(centre.shape());
        quarter.offsets[axis] = radius + outward;
        quarter.offsets[1 - axis] = radius;
        quarter.add(radius, axis, outward);
        quarter.add(radius + 1, 1 - axis, axis == 0 ? outward : -outward);
        operands.push_back(plan::view(around.padded, quarter));
    }
    const Array sums =
        plan::fold(weighing, operands.back().shape(), taps, {operands.begin(), operands.end()});
    return plan::reshape(combine(finish, image.type(), {centre, sums}), image.shape());
}

}  // namespace flashover::ops
