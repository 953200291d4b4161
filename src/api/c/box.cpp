// Copies of boxes, between arrays and pitched host memory.
#include "api/c/boundary.hpp"
#include "plan/assign.hpp"
#include "plan/host.hpp"
#include "plan/patterns.hpp"

#include <flashover/devices.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Shape position_of(const flashover_corner& corner) {
    return {corner.position[0], corner.position[1], corner.position[2]};
}

bool fits(const flashover_corner& corner, const Shape& box, int axis, int64_t limit) {
    return corner.position[axis] >= 0 && box[axis] <= limit - corner.position[axis];
}

DType type_of(const flashover_corner& corner) {
    return corner.array != nullptr ? get(corner.array).type() : to_type(corner.type);
}

plan::View region_of(const flashover_corner& corner, const Shape& box) {
    const Array& x = get(corner.array);
    if (x.extent(3) > 1)
        fail(Cause::Size, "the shape {} has more than three axes", to_string(x.shape()));
    plan::View region = plan::View::whole(box);
    for (int axis = 0; axis < 3; ++axis) {
        if (!fits(corner, box, axis, x.extent(axis)))
            fail(Cause::Size, "a box of {} at {} does not fit the shape {}", to_string(box),
                 to_string(position_of(corner)), to_string(x.shape()));
        region.offsets[axis] = corner.position[axis];
    }
    return region;
}

struct HostBox {
    void* first;
    Shape strides;
};

HostBox locate(const flashover_corner& corner, const Shape& box) {
    const int64_t column = corner.column_pitch, slice = corner.slice_pitch;
    if (column < 1 || (slice != 0 && slice < column))
        fail(Cause::Argument, "the pitches {} and {} are not positive and ascending", column,
             slice);
    if (!fits(corner, box, 0, column) ||
        !fits(corner, box, 1, slice > 0 ? slice / column : INT64_MAX) ||
        !fits(corner, box, 2, slice > 0 ? INT64_MAX : 1))
        fail(Cause::Size, "a box of {} at {} does not fit between the pitches {} and {}",
             to_string(box), to_string(position_of(corner)), column, slice);
    Shape strides{1, column, slice, 0};
    if (elements(box) == 0) return {nullptr, strides};

    // Each term is below 2^126, so nothing overflows.
    __uint128_t first = 0, last = 0;
    for (int axis = 0; axis < 3; ++axis) {
        first += static_cast<__uint128_t>(corner.position[axis]) * strides[axis];
        last += static_cast<__uint128_t>(corner.position[axis] + box[axis] - 1) * strides[axis];
        if (box[axis] == 1) strides[axis] = 0;
    }
    const int size = size_of(to_type(corner.type));
    if (last >= std::min<size_t>(corner.length, INT64_MAX / 2 / size))
        fail(Cause::Size,
             "a box of {} at {} with pitches {} and {} overruns the host's {} elements",
             to_string(box), to_string(position_of(corner)), column, slice, corner.length);
    return {&required(static_cast<char*>(corner.host)) + static_cast<int64_t>(first) * size,
            strides};
}

void copy_box(const flashover_corner& to, const flashover_corner& from, const Shape& box) {
    check_shape(box);
    if (to.array == nullptr && from.array == nullptr)
        fail(Cause::Argument, "neither corner is in an array");
    if (type_of(to) != type_of(from))
        fail(Cause::MixedTypes, "the source is {} but the target is {}", name(type_of(from)),
             name(type_of(to)));
    if (from.array == nullptr) {
        const HostBox host = locate(from, box);
        return plan::assign_from_host(get(to.array), region_of(to, box), host.first, host.strides);
    }
    const plan::View region = region_of(from, box);
    if (to.array == nullptr) {
        const HostBox host = locate(to, box);
        return plan::to_host(get(from.array), region, host.first, host.strides);
    }
    const Array values = plan::view(get(from.array), region);
    plan::require_same_device(get(to.array), values);
    plan::assign(get(to.array), region_of(to, box), values);
}

}  // namespace

af_err flashover_copy_box(const flashover_corner* to, const flashover_corner* from,
                          const dim_t extents[3]) {
    return guard(__func__, [&] { copy_box(required(to), required(from), to_shape(3, extents)); });
}
