#include "api/c/reductions.hpp"

#include "ops/elementwise/elementwise.hpp"

namespace flashover::api {

int to_axis(dim_t axis) {
    if (axis < 0 || axis >= rank)
        fail(Cause::Argument, "the axis {} is not from 0 to {}", axis, rank - 1);
    return static_cast<int>(axis);
}

Array widened(const Array& x) {
    if (size_of(x.type()) >= 4) return x;
    if (is_floating(x.type())) return ops::cast(x, DType::F32);
    return ops::cast(x, is_signed_integer(x.type()) ? DType::S32 : DType::U32);
}

Array truths(const Array& x, DType type) {
    return ops::cast(ops::logical_not(ops::logical_not(x)), type);
}

Array without_nan(const Array& x, double replacement) {
    return is_floating(x.type()) ? ops::select(ops::is_nan(x), ops::like(x, replacement), x) : x;
}

Array empty_like(const Array& x, DType type) { return ops::zeros(x.device(), type, x.shape()); }

void require_countable(const Array& x, const Axes& axes) {
    int64_t length = 1;
    for (int axis : axes) length *= axis < 0 ? 1 : x.extent(axis);
    if (length > UINT32_MAX) fail(Cause::Size, "{} elements are too many for a u32 result", length);
}

}  // namespace flashover::api
