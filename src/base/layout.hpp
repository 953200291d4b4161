// Shapes, and where their elements lie in a buffer. Axis 0 is the fastest.
#pragma once

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>

namespace flashover {

template <typename Item, size_t Inline = 4>
using SmallVector = boost::container::small_vector<Item, Inline>;

using Shape = SmallVector<int64_t>;
using Axes = SmallVector<int>;

template <typename Container>
int count_of(const Container& items) {
    return static_cast<int>(items.size());
}

constexpr int64_t divide_up(int64_t value, int64_t by) { return (value + by - 1) / by; }
constexpr int64_t round_up(int64_t value, int64_t to) { return divide_up(value, to) * to; }

/// Axes past the last have extent 1.
inline int64_t extent(const Shape& shape, int axis) {
    return axis < count_of(shape) ? shape[axis] : 1;
}

inline int64_t elements(const Shape& shape) {
    int64_t total = 1;
    for (int64_t length : shape) total *= length;
    return total;
}

/// Refuses negative extents, and sizes whose bytes could overflow 64 bits.
void check_shape(const Shape& shape);

/// The shape that both stretch to, if there is one.
std::optional<Shape> broadcast_shapes(const Shape& first, const Shape& second);

Shape dense_strides(const Shape& shape);

inline bool is_dense(const Shape& shape, const Shape& strides) {
    int64_t expected = 1;
    for (size_t axis = 0; axis < shape.size(); expected *= shape[axis++])
        if (shape[axis] > 1 && strides[axis] != expected) return false;
    return true;
}
std::string to_string(const Shape& shape);

/// The inclusive range of whole numbers from `low` to `high`.
struct Interval {
    int64_t low = 0;
    int64_t high = 0;

    int64_t width() const { return high - low; }
    Interval operator+(Interval other) const { return {low + other.low, high + other.high}; }
    bool operator==(const Interval&) const = default;
};

inline Interval hull(Interval a, Interval b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

inline Interval intersection(Interval a, Interval b) {
    return {std::max(a.low, b.low), std::min(a.high, b.high)};
}

/// The values of `step * i` for i from 0 to `length - 1`.
inline Interval travel(int64_t step, int64_t length) {
    return hull({}, {step * (length - 1), step * (length - 1)});
}

/// Strides and the offset count elements.
struct Layout {
    Shape shape;
    Shape strides;
    int64_t offset = 0;

    /// The first and last positions touched.
    Interval span() const;

    /// The same elements in the same order under a new shape, if strides can express that.
    std::optional<Layout> reshaped(const Shape& to) const;
};

}  // namespace flashover
