#include "ops/signal/sample.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"

#include <cmath>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;

/// The operands are the elements, and then `Weights` more.
template <int Weights, Value (*Curve)(std::span<const Value>, Elements)>
Element on_parts(Elements x, DType type) {
    auto part = [&](int which) {
        SmallVector<Value> values;
        for (const Element& element : x.first(x.size() - Weights))
            values.push_back(ir::cast(element, type).part(which));
        return Curve({values.data(), values.size()}, x.last(Weights));
    };
    return {type, part(0), is_complex(type) ? part(1) : Value()};
}

Value finite_line(std::span<const Value> y, Elements weights) {
    return multiply_add(y[1] - y[0], weights[0].real, y[0]);
}

/// An element is read exactly, even beside an infinity or a NaN.
Value line(std::span<const Value> y, Elements weights) {
    const Value t = weights[0].real;
    return select(equal(y[0], y[1]) | equal(t, 0), y[0],
                  select(equal(t, 1), y[1], (1 - t) * y[0] + t * y[1]));
}

/// Weighs the differences from the second element, so that a flat stretch stays exactly as it is.
Value cubic(std::span<const Value> y, Elements weights) {
    Value sum = (y[0] - y[1]) * weights[0].real;
    for (int tap : {3, 2}) sum = multiply_add(y[tap] - y[1], weights[tap - 1].real, sum);
    return select(equal(weights[1].real, 0), y[1], y[1] + sum);
}

/// Of Hermite's cubic. The operands are the fraction, and how much of the difference of its
/// neighbours an element's slope is.
template <int Tap>
constexpr Function cubic_weight{"cubic_weight", 5, [](Elements x, DType type) {
                                    const Value t = x[0].real, rest = 1 - t;
                                    const Value bulge = x[1].real * t * rest;
                                    if (Tap == 2)
                                        return Element{type, t * t * (3 - 2 * t) + bulge * rest};
                                    return Element{type, -bulge * (Tap == 0 ? rest : t)};
                                }};

/// The step is compiled in, so that a processor can fetch neighbours together.
template <int Step>
constexpr Function stepped{"stepped", 1, [](Elements x, DType type) {
                               return Element{type, x[0].real + Step};
                           }};

/// The cubic around any position from -1 to the length stays within this much padding.
constexpr int64_t room_before = 2, room_after = 3;

/// What one axis reads.
struct Taps {
    SmallVector<Array> indices, weights;
};

/// The element at or before each position, and the fraction of the way to the next. A line never
/// starts at the last element, so that its two ends are always neighbours.
struct Cell {
    Array first, fraction;

    Cell(const Array& position, int64_t length, Interpolation how) {
        // A NaN becomes the lower limit.
        static constexpr Function within{
            "clamped_position", 2, [](Elements x, DType type) {
                return Element{type, ir::minimum(ir::maximum(x[0].real, x[1].real), x[2].real)};
            }};
        // The operands are a position, the last index, and the fraction beyond that.
        static constexpr Function floor{"cell", 3, [](Elements x, DType type) {
                                            return Element{type, ir::minimum(whole(x), x[1].real)};
                                        }};
        static constexpr Function rest{
            "fraction", 4, [](Elements x, DType type) {
                const Value part = x[0].real - call(ir::Maths::Floor, x[0].real);
                return ir::cast({x[0].type, select(whole(x) > x[1].real, x[2].real, part)}, type);
            }};
        const bool is_cubic = how > Interpolation::Cosine,
                   is_line = !is_cubic && how > Interpolation::Lower;
        const Array exact = cast(position, real_type(complex_type(position.type())));
        const Array low = like(exact, is_cubic ? -1 : 0), high = like(exact, 2.0 * length);
        Array near = combine(within, exact.type(), {exact, low, high});
        // Adding a whole half would round the float just under a half up.
        if (how == Interpolation::Nearest)
            near = add(near, like(near, is_double(near.type()) ? 0.5 - 0x1p-54 : 0.5 - 0x1p-25));
        const Array last = plan::constant(
            near.device(), Number::integer(length < 1 << 29 ? DType::S32 : DType::S64,
                                           is_cubic ? length : length - (is_line ? 2 : 1)));
        const Array beyond = like(near, is_line ? 1 : 0);
        first = combine(floor, last.type(), {near, last});
        fraction = combine(rest, near.type(), {near, last, beyond});
    }

    static Value whole(Elements x) {
        return convert(call(ir::Maths::Floor, x[0].real), x[1].real.scalar());
    }
};

SmallVector<Array> weights_for(const Array& fraction, Interpolation how) {
    if (how <= Interpolation::Lower) return {};
    if (how == Interpolation::Linear) return {fraction};
    if (how == Interpolation::Cosine) {
        const Array sine =
            call(ir::Maths::Sin, multiply(fraction, like(fraction, std::numbers::pi / 2)));
        return {multiply(sine, sine)};
    }
    const Array slope = like(fraction, how == Interpolation::Cubic ? 1 : 0.5);
    SmallVector<Array> weights;
    for (const Function* weight : {&cubic_weight<0>, &cubic_weight<2>, &cubic_weight<3>})
        weights.push_back(combine(*weight, fraction.type(), {fraction, slope}));
    return weights;
}

struct Reading {
    Interpolation how;
    DType real;       // of the weights
    bool is_padded;   // by the room for a cubic
    int64_t results;  // how many elements are read with these taps
};

Taps find_taps(const Array& position, int64_t length, const Reading& reading) {
    static constexpr Function clamped_sum{
        "clamped_sum", 3, [](Elements in, DType type) {
            return Element{type, ir::minimum(ir::maximum(in[0].real + in[1].real, 0), in[2].real)};
        }};
    const Interpolation how = length == 1 ? Interpolation::Lower : reading.how;
    const Cell cell(position, length, how);
    const Array& first = cell.first;
    Taps taps{{}, weights_for(cast(cell.fraction, reading.real), how)};
    // Left to the planner, each tap would get a table of its own.
    if (how > Interpolation::Lower && position.elements() < reading.results) {
        std::vector<Array> tables(taps.weights.begin(), taps.weights.end());
        tables.push_back(first);
        plan::evaluate(tables);
    }
    if (how <= Interpolation::Cosine) {
        taps.indices.push_back(first);
        if (how > Interpolation::Lower)
            taps.indices.push_back(combine(stepped<1>, first.type(), {first}));
    } else if (reading.is_padded) {
        for (const Function* step : {&stepped<1>, &stepped<2>, &stepped<3>, &stepped<4>})
            taps.indices.push_back(combine(*step, first.type(), {first}));
    } else {
        const Array last =
            plan::constant(first.device(), Number::integer(first.type(), length - 1));
        for (int step = -1; step <= 2; ++step) {
            const Array offset = like(first, step);
            taps.indices.push_back(combine(clamped_sum, first.type(), {first, offset, last}));
        }
    }
    return taps;
}

/// A copy with room for cubics saves more than it costs where they lie along memory, and read most
/// of the array.
bool is_worth_padding(const Array& x, const Axes& axes, const Shape& shape, Interpolation how) {
    return how > Interpolation::Cosine && axes[0] == 0 && std::ranges::max(axes) < 3 &&
           4 * elements(shape) >= x.elements();
}

Array padded_for_cubics(const Array& x, const Axes& axes) {
    Shape before(std::ranges::max(axes) + 1), after = before;
    for (int axis : axes) {
        before[axis] = room_before;
        after[axis] = room_after;
    }
    return plan::stored(plan::pad(x, before, after, Border::Clamp));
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

DType blended_type(const Array& x) {
    if (is_floating(x.type())) return x.type() == DType::F16 ? DType::F32 : x.type();
    return size_of(x.type()) >= 4 && x.device().target.has_doubles ? DType::F64 : DType::F32;
}

Array sample(const Array& x, const Axes& axes, const plan::Operands& positions, Interpolation how) {
    static constexpr Function of_integers{"linear", 3, on_parts<1, finite_line>},
        of_floats{"linear", 6, on_parts<1, line>}, of_four{"cubic", 8, on_parts<3, cubic>};
    const Shape shape = sampled_shape(x, axes, positions);
    const DType type = how > Interpolation::Lower ? blended_type(x) : x.type();
    if (elements(shape) == 0) return zeros(x.device(), type, shape);
    if (x.is_empty())
        fail(Cause::Size, "the empty shape {} has nothing to sample", to_string(x.shape()));

    const Reading reading{how, real_type(blended_type(x)), is_worth_padding(x, axes, shape, how),
                          elements(shape)};
    const Array source = reading.is_padded ? padded_for_cubics(x, axes) : x;
    SmallVector<Taps> taps;
    for (int place = 0; place < count_of(axes); ++place)
        taps.push_back(find_taps(positions[place], x.extent(axes[place]), reading));
    const Function& curve = how > Interpolation::Cosine ? of_four
                            : is_floating(x.type())     ? of_floats
                                                        : of_integers;
    SmallVector<Array> indices(axes.size());
    auto blend = [&](auto& self, int place) -> Array {
        if (place < 0) return plan::gather(source, axes, {indices.begin(), indices.end()}, shape);
        SmallVector<Array> values;
        for (const Array& index : taps[place].indices) {
            indices[place] = index;
            values.push_back(self(self, place - 1));
        }
        if (values.size() == 1) return values[0];
        values.insert(values.end(), taps[place].weights.begin(), taps[place].weights.end());
        return combine(curve, type, {values.begin(), values.end()});
    };
    return cast(blend(blend, count_of(axes) - 1), type);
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
    return select(is_inside, cast(sample(x, axes, {places.begin(), places.end()}, how), x.type()),
                  like(x, outside));
}

}  // namespace flashover::ops
