#include "ops/shape/indexing.hpp"
#include "ops/scan/scan.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/scattering.hpp"
#include "plan/collective.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

Element reflect_wide(ir::Elements in, DType type) {
    const Value index = in[0].real, length = in[1].real;
    const Value rest = select(index < 0, index ^ -1, index) % length;
    return {type, select(index >= length, length - 1 - rest, rest)};
}

/// Vectors have no integer division, so this multiplies by (2^32 - 1) / length, which gives a
/// quotient that is at most 1 short.
Element reflect_narrow(ir::Elements in, DType type) {
    const Value index = in[0].real, length = in[1].real;
    const Value distance =
        convert(in[0].type == DType::S32 ? index ^ (index >> 31) : index, ir::Scalar::U32);
    const Value nearly = distance - multiply_wide(distance, in[2].real).first * length;
    const Value rest = ir::minimum(nearly, nearly - length);
    const Value is_past = index >= convert(length, index.scalar());
    return {type, convert(select(is_past, length - 1 - rest, rest), ir::Scalar::S32)};
}

Array integer(const Array& beside, DType type, int64_t value) {
    return plan::constant(beside.device(), Number::integer(type, value));
}

/// As s32 or s64, from 0 to `length - 1`.
Array in_range(const Array& indices, int64_t length) {
    static constexpr ir::Function wide{"reflect_wide", 20, reflect_wide},
        narrow{"reflect", 8, reflect_narrow};
    require_real(indices);
    if (indices.is_empty()) return cast(indices, DType::S32);
    if (length == 0)
        fail(Cause::Size, "there is nothing for {} indices to name on an axis of length 0",
             indices.elements());
    if (length > INT32_MAX || size_of(indices.type()) > 4) {
        const Array whole = cast(indices, DType::S64), end = integer(indices, DType::S64, length);
        return combine(wide, DType::S64, {whole, end});
    }
    const Array whole = indices.type() == DType::U32 ? indices : cast(indices, DType::S32);
    const Array end = integer(indices, DType::U32, length),
                reciprocal = integer(indices, DType::U32, UINT32_MAX / length);
    return combine(narrow, DType::S32, {whole, end, reciprocal});
}

Choices whole_axes(const Shape& shape) {
    Choices choices;
    for (int64_t length : shape) choices.push_back({.slice = {0, length}});
    return choices;
}

void require_fit(const Array& values, const Shape& shape) {
    if (broadcast_shapes(shape, values.shape()) != shape)
        fail(Cause::Size, "values of shape {} do not fit a choice of shape {}",
             to_string(values.shape()), to_string(shape));
}

/// The elements that paired indices name.
struct Points {
    Shape source;  // the shape that they index
    Shape shape;   // their own
    SmallVector<Array> indices;

    Points(const Array& x, const plan::Operands& given) : source(x.shape()) {
        const int count = count_of(given);
        if (count == 1) source = {x.elements()};
        if (count < 1 || count > count_of(source) ||
            std::any_of(source.begin() + count, source.end(), [](int64_t n) { return n != 1; }))
            fail(Cause::Size, "{} arrays of indices do not name single elements of the shape {}",
                 count, to_string(x.shape()));
        for (const Array& one : given) {
            plan::require_same_device(x, one);
            const std::optional<Shape> both = broadcast_shapes(shape, one.shape());
            if (!both)
                fail(Cause::Size, "indices of the shapes {} and {} do not broadcast",
                     to_string(shape), to_string(one.shape()));
            shape = *both;
            indices.push_back(in_range(one, source[indices.size()]));
        }
    }

    Array flat_indices() const {
        const DType type = elements(source) <= INT32_MAX ? DType::S32 : DType::S64;
        Array sum = cast(indices.back(), type);
        for (int axis = count_of(indices) - 2; axis >= 0; --axis)
            sum = add(multiply(sum, integer(sum, type, source[axis])), cast(indices[axis], type));
        return flatten(sum);
    }
};

void write_points(Array& target, const plan::Operands& indices, const Array& values, Write how) {
    const Points points(target, indices);
    require_fit(values, points.shape);
    const Array line =
        flatten(values.elements() == 1 ? values : plan::broadcast(values, points.shape));
    write_chosen(target, {target.elements()},
                 {Choice{.indices = points.flat_indices(), .may_repeat = true}}, line, how);
}

}  // namespace

Choice Choice::of_indices(const Array& indices, int64_t length) {
    return {.indices = in_range(flatten(indices), length), .may_repeat = true};
}

Choice Choice::of_mask(const Array& mask, int64_t length) {
    if (mask.is_empty()) return of_indices(mask, length);
    const Array found = where(mask, mask.elements() <= INT32_MAX ? DType::S32 : DType::S64);
    return mask.elements() > length ? of_indices(found, length) : Choice{.indices = flatten(found)};
}

Shape chosen_shape(const Choices& choices) {
    Shape shape;
    for (const Choice& choice : choices) shape.push_back(choice.count());
    return shape;
}

Slices slices_of(const Choices& choices, const Shape& shape) {
    Slices slices;
    for (const Choice& choice : choices)
        slices.push_back(choice.indices ? Slice{0, shape[slices.size()]} : choice.slice);
    return slices;
}

Array take(const Array& x, const Choices& choices) {
    Array part = slice(x, slices_of(choices, x.shape()));
    Axes axes;
    SmallVector<Array> lines;
    for (int axis = 0; axis < x.rank(); ++axis) {
        if (!choices[axis].indices) continue;
        Shape line(x.rank(), 1);
        line[axis] = choices[axis].count();
        axes.push_back(axis);
        lines.push_back(plan::reshape(*choices[axis].indices, line));
    }
    if (axes.empty()) return part;
    return plan::gather(part, axes, {lines.begin(), lines.end()}, chosen_shape(choices));
}

Array lookup(const Array& x, const Array& indices, int axis) {
    check_axis(axis, x.rank());
    Choices choices = whole_axes(x.shape());
    choices[axis] = Choice::of_indices(indices, x.extent(axis));
    return take(x, choices);
}

void put(Array& target, const Shape& shape, const Choices& choices, const Array& values) {
    if (std::ranges::none_of(choices, [](const Choice& one) { return one.indices.has_value(); }))
        return assign_reshaped(target, shape, slices_of(choices, shape), values);
    require_fit(values, chosen_shape(choices));
    write_chosen(target, shape, choices, values, Write::Replace);
}

Array gather(const Array& x, const plan::Operands& indices) {
    const Points points(x, indices);
    Axes axes;
    for (int axis = 0; axis < count_of(indices); ++axis) axes.push_back(axis);
    return plan::gather(plan::reshape(x, points.source), axes,
                        {points.indices.begin(), points.indices.end()}, points.shape);
}

void scatter(Array& target, const plan::Operands& indices, const Array& values) {
    write_points(target, indices, values, Write::Replace);
}

void scatter_add(Array& target, const plan::Operands& indices, const Array& values) {
    const DType type = target.type();
    if (size_of(type) >= 4) return write_points(target, indices, values, Write::Add);
    // Devices add atomically only to whole words.
    Array wide = cast(target, is_floating(type) ? DType::F32 : DType::S32);
    write_points(wide, indices, cast(values, type), Write::Add);
    assign(target, {}, wide);
}

}  // namespace flashover::ops
