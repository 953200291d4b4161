// Each result reads its sources through a line of indices. Along a slow axis that leaves loads
// contiguous. Along a fast one it does not, so there a plain read is laid over the bulk.
#include "ops/shape/assemble.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/assign.hpp"
#include "plan/collective.hpp"

namespace flashover::ops {
namespace {

constexpr int tiled_axes = 3;

/// Up to this many elements, another launch or another kernel costs more than scattered loads.
constexpr int64_t few_elements = 1 << 14;

/// Every element of a lazy join reads from every part.
constexpr size_t most_lazy_parts = 4;

/// Whether indices along `axis` leave runs that fill a vector.
bool has_long_runs(const Shape& shape, int axis) {
    return elements(Shape(shape.begin(), shape.begin() + axis)) >= 8;
}

Shape with_extent(Shape shape, int axis, int64_t length) {
    shape[axis] = length;
    return shape;
}

/// `count` numbers from `first` along `axis`. With a period, they wrap.
Array count_from(const Array& x, int axis, int64_t first, int64_t count, int64_t period = 0) {
    if (first == 0) {
        const Shape line = with_extent(Shape(x.rank(), 1), axis, count);
        return plan::coordinate(x.device(), line, with_extent(Shape(x.rank()), axis, 1), 1, period);
    }
    const Array all = plan::coordinate(x.device(), {first + count}, {1}, 1, period);
    plan::View line{.offsets = {first}};
    for (int other = 0; other < x.rank(); ++other)
        line.add(other == axis ? count : 1, other == axis ? 0 : -1);
    return plan::view(all, line);
}

/// Which index of `x` each of `count` places reads, when `x` starts at the place `start`.
Array source_indices(const Array& x, int axis, int64_t start, int64_t count, Edge edge) {
    static constexpr ir::Function clamp{
        "clamp_index", 3, [](ir::Elements in, DType type) {
            return ir::Element{type,
                               ir::minimum(ir::maximum(in[0].real - in[1].real, 0), in[2].real)};
        }};
    static constexpr ir::Function bounce{
        "bounce_index", 2, [](ir::Elements in, DType type) {
            return ir::Element{type, ir::minimum(in[0].real, in[1].real - in[0].real)};
        }};
    const int64_t length = x.extent(axis);
    if (edge == Edge::Zero || edge == Edge::Clamp) {
        const Array place = count_from(x, axis, 0, count);
        const Array first = integer_like(place, start), last = integer_like(place, length - 1);
        return combine(clamp, place.type(), {place, first, last});
    }
    const int64_t turn = 2 * length - (edge == Edge::Mirror ? 2 : 1);
    const int64_t period = edge == Edge::Periodic ? length : edge == Edge::Mirror ? turn : turn + 1;
    Array phase = count_from(x, axis, (period - start % period) % period, count, period);
    if (edge == Edge::Periodic) return phase;
    const Array end = integer_like(phase, turn);
    return combine(bounce, phase.type(), {phase, end});
}

/// `x` placed at `start` along one axis of `count` places. A zero edge is left to the caller.
Array spread(const Array& x, int axis, int64_t start, int64_t count, Edge edge) {
    const Shape shape = with_extent(x.shape(), axis, count);
    if (x.extent(axis) == 1) return plan::broadcast(x, shape);
    const Array indices = source_indices(x, axis, start, count, edge);
    return plan::gather(x, {axis}, {indices}, shape);
}

Array is_before(const Array& x, int axis, int64_t count, int64_t limit) {
    const Array place = count_from(x, axis, 0, count);
    return less_equal(place, integer_like(place, limit - 1));
}

Array pad_axis(const Array& x, int axis, int64_t before, int64_t after, Edge edge) {
    if (before == 0 && after == 0) return x;
    const int64_t count = before + x.extent(axis) + after;
    Array wide = spread(x, axis, before, count, edge);
    if (edge != Edge::Zero) return wide;
    const Array zero = like(x, 0);
    return select(is_before(x, axis, count, before), zero,
                  select(is_before(x, axis, count, count - after), wide, zero));
}

/// `whole` already holds `bulk` at `corner`. If only a thin rim is left, it is read only there.
Array with_plain_bulk(Array whole, const Array& bulk, const Shape& corner) {
    const int64_t size = whole.elements();
    const int moved = static_cast<int>(std::ranges::mismatch(whole.shape(), bulk.shape()).in1 -
                                       whole.shape().begin());
    if (size <= few_elements || has_long_runs(whole.shape(), moved) ||
        bulk.elements() < size - size / 8)
        return whole;
    for (int axis = tiled_axes; axis < whole.rank(); ++axis)
        if (bulk.extent(axis) != whole.extent(axis)) return whole;
    plan::View region = plan::View::whole(bulk.shape());
    region.offsets = corner;
    plan::assign(whole, region, bulk);
    return whole;
}

Array join_lazily(const std::vector<Array>& parts, int axis, int64_t count) {
    Array result;
    int64_t start = 0;
    for (const Array& part : parts) {
        const Array wide = spread(part, axis, start, count, Edge::Clamp);
        result = start == 0 ? wide : select(is_before(part, axis, count, start), result, wide);
        start += part.extent(axis);
    }
    return result;
}

Array join_now(const std::vector<Array>& parts, int axis, const Shape& shape) {
    Array result = plan::allocate(parts[0].device(), parts[0].type(), shape);
    Shape corner(shape.size());
    for (const Array& part : parts) {
        plan::View region = plan::View::whole(part.shape());
        region.offsets = corner;
        plan::assign(result, region, part);
        corner[axis] += part.extent(axis);
    }
    return result;
}

}  // namespace

Array join(const std::vector<Array>& parts, int axis) {
    if (parts.empty()) fail(Cause::Argument, "there is nothing to join");
    check_axis(axis, parts[0].rank());
    std::vector<Array> filled;
    std::ranges::remove_copy_if(parts, std::back_inserter(filled), &Array::is_empty);
    if (filled.size() <= 1) return filled.empty() ? parts[0] : filled[0];

    const Array& first = filled[0];
    check_axis(axis, first.rank());
    Shape shape = with_extent(first.shape(), axis, 0);
    for (const Array& part : filled) {
        plan::require_same_device(first, part);
        if (part.type() != first.type())
            fail(Cause::Argument, "the parts have the types {} and {}; cast one of them",
                 name(first.type()), name(part.type()));
        if (part.shape() != with_extent(shape, axis, part.extent(axis)))
            fail(Cause::Size, "the shapes {} and {} differ on an axis other than {}",
                 to_string(first.shape()), to_string(part.shape()), axis);
        shape[axis] += part.extent(axis);
        check_shape(shape);
    }
    const bool loads_plainly = has_long_runs(shape, axis) || shape[axis] == count_of(filled);
    if (filled.size() <= most_lazy_parts && (loads_plainly || elements(shape) <= few_elements))
        return join_lazily(filled, axis, shape[axis]);
    return join_now(filled, axis, shape);
}

void check_widths(const Shape& widths) {
    for (int64_t width : widths) {
        if (width < 0) fail(Cause::Size, "the widths {} are not all 0 or more", to_string(widths));
        check_shape({width});
    }
}

Array pad(const Array& x, const Shape& before, const Shape& after, Edge edge) {
    check_widths(before);
    check_widths(after);
    const size_t rank = std::max({x.shape().size(), before.size(), after.size()});
    Shape own = x.shape(), low = before, high = after;
    own.resize(rank, 1);
    low.resize(rank);
    high.resize(rank);
    Shape shape = own;
    bool is_built_in = edge == Edge::Zero || edge == Edge::Clamp || edge == Edge::Mirror;
    for (size_t axis = 0; axis < rank; ++axis) {
        shape[axis] += low[axis] + high[axis];
        if (edge == Edge::Mirror && std::max(low[axis], high[axis]) >= own[axis])
            is_built_in = false;
    }
    check_shape(shape);
    if (x.is_empty() && edge != Edge::Zero && elements(shape) > 0)
        fail(Cause::Size, "the shape {} has no edge to extend", to_string(x.shape()));
    if (x.is_empty()) return zeros(x.device(), x.type(), shape);

    const Array source = plan::reshape(x, own);
    Array result = source;
    for (int axis = is_built_in ? tiled_axes : 0; axis < count_of(shape); ++axis)
        result = pad_axis(result, axis, low[axis], high[axis], edge);
    if (result.shape() == shape) return with_plain_bulk(result, source, low);
    low.resize(std::min<size_t>(rank, tiled_axes));
    high.resize(low.size());
    return plan::pad(result, low, high,
                     edge == Edge::Zero    ? Border::Zero
                     : edge == Edge::Clamp ? Border::Clamp
                                           : Border::Mirror);
}

Array shift(const Array& x, const Shape& distances) {
    if (x.is_empty()) return x;
    Array result = x;
    Slices kept;
    Shape corner(x.rank());
    for (int axis = 0; axis < std::min(x.rank(), count_of(distances)); ++axis) {
        const int64_t length = x.extent(axis), up = (distances[axis] % length + length) % length;
        if (up != 0) result = spread(result, axis, up, length, Edge::Periodic);
        // The elements that do not wrap, going the shorter way round.
        const bool goes_up = up <= length / 2;
        kept.push_back(goes_up ? Slice{0, length - up} : Slice{length - up, up});
        corner[axis] = goes_up ? up : 0;
    }
    return with_plain_bulk(result, slice(x, kept), corner);
}

}  // namespace flashover::ops
