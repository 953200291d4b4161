#include "ops/reduce/differences.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"

namespace flashover::ops {

Array differences(const Array& x, int axis, int times) {
    check_axis(axis, x.rank());
    if (times <= 0 || x.extent(axis) == 0) return x;
    const int64_t count = x.extent(axis) - 1;
    const Array change =
        subtract(slice_along(x, axis, {1, count}), slice_along(x, axis, {0, count}));
    return differences(change, axis, times - 1);
}

}  // namespace flashover::ops
