// Sorting real arrays along one axis; the other axes are batches. Each launches at once.
//
// Every sort is stable: equal elements keep their order, in either direction. NaN comes last in
// either direction too.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

enum class Order { Ascending, Descending };

/// Elements, and where along the axis each came from: u32, or s64 on an axis too long for that.
struct Placed {
    Array values;
    Array places;
};

Array sort(const Array& x, int axis, Order order = Order::Ascending);
Placed sort_with_places(const Array& x, int axis, Order order = Order::Ascending);

/// The sorted keys, and `values`, of any type and the keys' shape, in the same order.
std::pair<Array, Array> sort_by_key(const Array& keys, const Array& values, int axis,
                                    Order order = Order::Ascending);

/// The first `count` of what sort_with_places() gives, without sorting the rest.
Placed top(const Array& x, int64_t count, int axis, Order order);

/// Likewise, but the elements lie at `places`, which are unsigned and distinct, and settle ties.
Placed top_few(const Array& x, const Array& places, int64_t count, int axis, Order order);

/// The most results that top_few() gives.
constexpr int64_t few = 8;

/// The middle element, or the mean of the two middle ones, as the floating `type`. NaN spreads.
Array median(const Array& x, int axis, DType type);

/// The elements of `x` at `places` along `axis`. The places are in range.
Array take_along(const Array& x, const Array& places, int axis);

}  // namespace flashover::ops
