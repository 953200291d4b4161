// Sorting, selection and differences.
#include "ops/sort/sort.hpp"

#include "api/c/reductions.hpp"
#include "ops/reduce/differences.hpp"
#include "ops/shape/shape.hpp"

#include <af/algorithm.h>
#include <af/statistics.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Order order_of(bool ascending) {
    return ascending ? ops::Order::Ascending : ops::Order::Descending;
}

}  // namespace

af_err af_sort(af_array* out, af_array x, unsigned axis, bool ascending) {
    return give(__func__, out,
                [&] { return ops::sort(get(x), to_axis(axis), order_of(ascending)); });
}

af_err af_sort_index(af_array* sorted, af_array* places, af_array x, unsigned axis,
                     bool ascending) {
    return give_pair(__func__, sorted, places, [&] {
        require_countable(get(x), {to_axis(axis)});
        return ops::sort_with_places(get(x), to_axis(axis), order_of(ascending));
    });
}

af_err af_sort_by_key(af_array* sorted_keys, af_array* sorted_values, af_array keys,
                      af_array values, unsigned axis, bool ascending) {
    return give_pair(__func__, sorted_keys, sorted_values, [&] {
        return ops::sort_by_key(get(keys), get(values), to_axis(axis), order_of(ascending));
    });
}

af_err af_topk(af_array* values, af_array* places, af_array x, int k, int axis,
               af_topk_function order) {
    return give_pair(__func__, values, places, [&] {
        const int direction = order & ~AF_TOPK_STABLE;
        if (direction < AF_TOPK_DEFAULT || direction > AF_TOPK_MAX)
            fail(Cause::Argument, "{} is not an af_topk_function", static_cast<int>(order));
        const Shape shape = get(x).shape();
        const auto first_long =
            std::ranges::find_if(shape, [](int64_t length) { return length > 1; });
        const int along = axis == -1 ? static_cast<int>(first_long - shape.begin()) % rank : axis;
        require_countable(get(x), {along});
        return ops::top(get(x), k, along, order_of(direction == AF_TOPK_MIN));
    });
}

af_err af_diff1(af_array* out, af_array x, int axis) {
    return give(__func__, out, [&] { return tidy_empty(ops::differences(get(x), axis, 1)); });
}
af_err af_diff2(af_array* out, af_array x, int axis) {
    return give(__func__, out, [&] { return tidy_empty(ops::differences(get(x), axis, 2)); });
}
