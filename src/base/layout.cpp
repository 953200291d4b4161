#include "base/layout.hpp"

#include "base/error.hpp"

#include <fmt/format.h>

namespace flashover {

void check_shape(const Shape& shape) {
    constexpr int64_t most_elements = int64_t{1} << 58;
    int64_t total = 1;
    for (int64_t length : shape) {
        if (length < 0) fail(Cause::Size, "the shape {} has a negative extent", to_string(shape));
        if (length > 0 && (__builtin_mul_overflow(total, length, &total) || total > most_elements))
            fail(Cause::Memory, "out of memory: no device holds the shape {}", to_string(shape));
    }
}

std::optional<Shape> broadcast_shapes(const Shape& first, const Shape& second) {
    Shape shape(std::max(first.size(), second.size()));
    for (int axis = 0; axis < count_of(shape); ++axis) {
        const int64_t a = extent(first, axis), b = extent(second, axis);
        if (a != b && a != 1 && b != 1) return std::nullopt;
        shape[axis] = a == 1 ? b : a;
    }
    return shape;
}

Shape dense_strides(const Shape& shape) {
    Shape strides(shape.size());
    int64_t stride = 1;
    for (size_t axis = 0; axis < shape.size(); ++axis) {
        strides[axis] = stride;
        stride *= shape[axis];
    }
    return strides;
}

std::string to_string(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, " ")); }

Interval Layout::span() const {
    Interval span{offset, offset};
    for (size_t axis = 0; axis < shape.size(); ++axis)
        span = span + travel(strides[axis], shape[axis]);
    return span;
}

std::optional<Layout> Layout::reshaped(const Shape& to) const {
    Layout result{to, Shape(to.size()), offset};
    size_t next = 0;
    // `left` evenly spaced elements, `stride` apart, are not yet given to a new axis.
    int64_t left = 1, stride = 1;
    for (size_t axis = 0; axis < to.size(); ++axis) {
        for (; left % to[axis] != 0; left *= shape[next++]) {
            if (left == 1) stride = strides[next];
            if (shape[next] > 1 && strides[next] != stride * left) return std::nullopt;
        }
        result.strides[axis] = stride;
        stride *= to[axis];
        left /= to[axis];
    }
    return result;
}

}  // namespace flashover
