// Sets, and reductions over runs of keys or ragged lines.
#include "ops/reduce/runs.hpp"

#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sets.hpp"

#include <af/algorithm.h>

using namespace flashover;
using namespace flashover::api;
using ops::Running;

namespace {

template <typename Values>
af_err by_key(const char* function, af_array* run_keys, af_array* results, af_array keys, int axis,
              Running how, Values values) {
    return give_pair(function, run_keys, results, [&] {
        const auto [found, reduced] = ops::reduce_by_key(get(keys), values(), axis, how);
        return std::pair(as_column(found), reduced);
    });
}

Array ones_to_count(const Array& x, int axis) {
    require_countable(x, {axis});
    return truths(x, DType::U32);
}

}  // namespace

/// `values` is what to reduce. The rest are further parameters.
#define DEFINE_BY_KEY(name, how, values, ...)                                                \
    af_err name(af_array* run_keys, af_array* results, af_array keys, af_array x,            \
                int axis __VA_OPT__(, ) __VA_ARGS__) {                                       \
        return by_key(__func__, run_keys, results, keys, axis, how, [&] { return values; }); \
    }

DEFINE_BY_KEY(af_sum_by_key, Running::Sum, widened(get(x)))
DEFINE_BY_KEY(af_product_by_key, Running::Product, widened(get(x)))
DEFINE_BY_KEY(af_min_by_key, Running::Least, get(x))
DEFINE_BY_KEY(af_max_by_key, Running::Greatest, get(x))
DEFINE_BY_KEY(af_all_true_by_key, Running::Least, truths(get(x), DType::B8))
DEFINE_BY_KEY(af_any_true_by_key, Running::Greatest, truths(get(x), DType::B8))
DEFINE_BY_KEY(af_count_by_key, Running::Sum, ones_to_count(get(x), axis))
DEFINE_BY_KEY(af_sum_by_key_nan, Running::Sum, widened(without_nan(get(x), replacement)),
              double replacement)
DEFINE_BY_KEY(af_product_by_key_nan, Running::Product, widened(without_nan(get(x), replacement)),
              double replacement)

af_err af_max_ragged(af_array* values, af_array* places, af_array x, af_array lengths, int axis) {
    return give_pair(__func__, values, places, [&] {
        require_countable(get(x), {axis});
        return ops::ragged_greatest(get(x), get(lengths), axis);
    });
}

af_err af_set_unique(af_array* out, af_array x, bool is_sorted) {
    return give(__func__, out, [&] { return as_column(ops::unique(get(x), is_sorted)); });
}
af_err af_set_union(af_array* out, af_array first, af_array second, bool) {
    return give(__func__, out, [&] { return as_column(ops::set_union(get(first), get(second))); });
}
af_err af_set_intersect(af_array* out, af_array first, af_array second, bool are_unique) {
    return give(__func__, out, [&] {
        return as_column(ops::set_intersection(get(first), get(second), are_unique));
    });
}
