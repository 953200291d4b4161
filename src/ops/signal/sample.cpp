#include "ops/signal/sample.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"

#include <cmath>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;

/// The last operand is the fraction of the way from the first of the two middle values to the next.
template <Value (*Curve)(std::span<const Value>, Value)>
Element on_parts(Elements x, DType type) {
    auto part = [&](int which) {
        SmallVector<Value> values;
        for (const Element& element : x.first(x.size() - 1)) values.push_back(element.part(which));
        // An element is read exactly, even beside an infinity or a NaN.
        const Value fraction = x.back().real;
        return select(equal(fraction, 0), values[values.size() / 2 - 1],
                      Curve({values.data(), values.size()}, fraction));
    };
    return {type, part(0), is_complex(type) ? part(1) : Value()};
}

Value line(std::span<const Value> y, Value t) {
    return select(equal(y[0], y[1]), y[0], (1 - t) * y[0] + t * y[1]);
}

/// Hermite's cubic, whose slopes are the differences of the neighbours over `Run`.
template <int Run>
Value cubic(std::span<const Value> y, Value t) {
    const Value rise = y[2] - y[1], first = (y[2] - y[0]) * (1.0 / Run),
                second = (y[3] - y[1]) * (1.0 / Run), third = first + second - 2 * rise;
    return y[1] + t * (first + t * (rise - first - third + t * third));
}

const Function& curve_for(Interpolation how) {
    static constexpr Function linear{"linear", 6, on_parts<line>},
        steep{"cubic", 15, on_parts<cubic<1>>}, spline{"spline", 15, on_parts<cubic<2>>};
    return how == Interpolation::Cubic ? steep : how == Interpolation::Spline ? spline : linear;
}

/// What one axis reads.
struct Taps {
    SmallVector<Array> indices;
    Array fraction;
};

Taps find_taps(const Array& x, int axis, const Array& position, Interpolation how) {
    static constexpr Function clamped_sum{
        "clamped_sum", 3, [](Elements in, DType type) {
            return Element{type, ir::minimum(ir::maximum(in[0].real + in[1].real, 0), in[2].real)};
        }};
    const int64_t length = x.extent(axis);
    const Array exact = cast(position, real_type(complex_type(position.type())));
    const Array near =
        minimum(maximum(exact, like(exact, -2)), like(exact, static_cast<double>(length + 1)));
    const Array whole =
        how == Interpolation::Nearest ? round_away(near) : call(ir::Maths::Floor, near);
    const Array base = cast(whole, length < 1 << 30 ? DType::S32 : DType::S64);
    const Array last = plan::constant(x.device(), Number::integer(base.type(), length - 1));

    Taps taps;
    const int count = how <= Interpolation::Lower ? 1 : how <= Interpolation::Cosine ? 2 : 4;
    for (int tap = 0; tap < count; ++tap) {
        const Array offset = like(base, count == 4 ? tap - 1 : tap);
        taps.indices.push_back(combine(clamped_sum, base.type(), {base, offset, last}));
    }
    if (count == 1) return taps;
    taps.fraction = cast(subtract(near, whole), real_type(x.type()));
    if (how == Interpolation::Cosine) {
        const Array sine = call(ir::Maths::Sin,
                                multiply(taps.fraction, like(taps.fraction, std::numbers::pi / 2)));
        taps.fraction = multiply(sine, sine);
    }
    return taps;
}

Shape sampled_shape(const Array& x, const Axes& axes, const plan::Operands& positions) {
    Shape shape = x.shape();
    for (int axis : axes) {
        check_axis(axis, x.rank());
        if (std::ranges::count(axes, axis) > 1)
            fail(Cause::Argument, "the axis {} is interpolated along twice", axis);
        shape[axis] = 1;
    }
    for (const Array& position : positions) {
        plan::require_same_device(x, position);
        if (!is_floating(position.type()) || is_complex(position.type()))
            fail(Cause::Argument, "positions are real and floating, not {}", name(position.type()));
        const std::optional<Shape> both = broadcast_shapes(shape, position.shape());
        if (!both)
            fail(Cause::Size, "positions of shape {} do not fit values of shape {}",
                 to_string(position.shape()), to_string(x.shape()));
        shape = *both;
    }
    return shape;
}

}  // namespace

Array sample(const Array& x, const Axes& axes, const plan::Operands& positions, Interpolation how) {
    const Shape shape = sampled_shape(x, axes, positions);
    if (x.is_empty() && elements(shape) > 0)
        fail(Cause::Size, "the empty shape {} has nothing to sample", to_string(x.shape()));
    const bool blends = how > Interpolation::Lower;
    if (blends && !is_floating(x.type()))
        fail(Cause::Type, "only floating values can be blended, not {}", name(x.type()));
    if (blends && x.type() == DType::F16)
        return cast(sample(cast(x, DType::F32), axes, positions, how), DType::F16);

    SmallVector<Taps> taps;
    for (int place = 0; place < count_of(axes); ++place)
        taps.push_back(find_taps(x, axes[place], positions[place], how));
    SmallVector<Array> indices(axes.size());
    auto blend = [&](auto& self, int place) -> Array {
        if (place < 0) return plan::gather(x, axes, {indices.begin(), indices.end()}, shape);
        SmallVector<Array> values;
        for (const Array& index : taps[place].indices) {
            indices[place] = index;
            values.push_back(self(self, place - 1));
        }
        if (!blends) return values[0];
        values.push_back(taps[place].fraction);
        return combine(curve_for(how), x.type(), {values.begin(), values.end()});
    };
    return blend(blend, count_of(axes) - 1);
}

Array interpolate(const Array& x, const SmallVector<Grid>& grids, const plan::Operands& positions,
                  Interpolation how, double outside) {
    Axes axes;
    for (const Grid& grid : grids) axes.push_back(grid.axis);
    sampled_shape(x, axes, positions);

    SmallVector<Array> places;
    Array is_inside;
    for (int which = 0; which < count_of(grids); ++which) {
        const auto [axis, start, step] = grids[which];
        if (step == 0 || !std::isfinite(step) || !std::isfinite(start))
            fail(Cause::Argument, "a grid cannot start at {} and go in steps of {}", start, step);
        const Array& position = positions[which];
        Array place = cast(position, real_type(complex_type(position.type())));
        if (start != 0 || step != 1)
            place = divide(subtract(place, like(place, start)), like(place, step));
        // Adding the one to the position forgives a rounding error at the far end.
        const Array within =
            logical_and(less_equal(like(place, 0), place),
                        less_equal(add(place, like(place, 1)),
                                   like(place, static_cast<double>(x.extent(axis)))));
        is_inside = which == 0 ? within : logical_and(is_inside, within);
        places.push_back(place);
    }
    return select(is_inside, sample(x, axes, {places.begin(), places.end()}, how),
                  like(x, outside));
}

}  // namespace flashover::ops
