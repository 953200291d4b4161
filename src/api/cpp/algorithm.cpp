#include "api/cpp/host_results.hpp"

#include <af/algorithm.h>

namespace af {

using namespace wrapping;

namespace {

/// The one element of `result`. Integers are read whole, because a double would round them.
template <typename T>
T to_host(const array& result) {
    if constexpr (std::is_arithmetic_v<T>) {
        if (result.type() == s64) return static_cast<T>(result.scalar<long long>());
        if (result.type() == u64) return static_cast<T>(result.scalar<unsigned long long>());
    }
    return through_doubles<T>(af_sum_all, result);
}

template <typename T>
constexpr bool is_long = std::is_integral_v<T> && sizeof(T) == 8;

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments name templates
#define DEFINE_REDUCTION(name, function)                                                         \
    array name(const array& x, int axis) { return call(function, x, axis_or_default(x, axis)); } \
    template <>                                                                                  \
    AFAPI array name<array>(const array& x) {                                                    \
        return call(function##_all_array, x);                                                    \
    }                                                                                            \
    template <typename T>                                                                        \
    T name(const array& x) {                                                                     \
        if (is_long<T> && x.isinteger()) return to_host<T>(name<array>(x));                      \
        return through_doubles<T>(function##_all, x);                                            \
    }

#define DEFINE_WITHOUT_NAN(name)                                                        \
    array name(const array& x, int axis, double replacement) {                          \
        return call(af_##name##_nan, x, axis_or_default(x, axis), replacement);         \
    }                                                                                   \
    template <>                                                                         \
    AFAPI array name<array>(const array& x, double replacement) {                       \
        return call(af_##name##_nan_all_array, x, replacement);                         \
    }                                                                                   \
    template <typename T>                                                               \
    T name(const array& x, double replacement) {                                        \
        return x.isinteger() ? name<T>(x)                                               \
                             : through_doubles<T>(af_##name##_nan_all, x, replacement); \
    }

#define DEFINE_PLACED(name)                                                    \
    void name(array& values, array& places, const array& x, int axis) {        \
        call_for_two(af_i##name, values, places, x, axis_or_default(x, axis)); \
    }                                                                          \
    template <typename T>                                                      \
    void name(T* value, unsigned* place, const array& x) {                     \
        const T rounded = through_doubles<T>(af_i##name##_all, place, x);      \
        *value = is_long<T> && x.isinteger() ? name<T>(x) : rounded;           \
    }

// NOLINTEND(bugprone-macro-parentheses)

DEFINE_REDUCTION(sum, af_sum)
DEFINE_REDUCTION(product, af_product)
DEFINE_REDUCTION(min, af_min)
DEFINE_REDUCTION(max, af_max)
DEFINE_REDUCTION(allTrue, af_all_true)
DEFINE_REDUCTION(anyTrue, af_any_true)
DEFINE_WITHOUT_NAN(sum)
DEFINE_WITHOUT_NAN(product)
DEFINE_PLACED(min)
DEFINE_PLACED(max)

array count(const array& x, int axis) { return call(af_count, x, axis_or_default(x, axis)); }

template <>
AFAPI array count<array>(const array& x) {
    return call(af_count_all_array, x);
}

template <typename T>
T count(const array& x) {
    return through_doubles<T>(af_count_all, x);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define INSTANTIATE(T)                                       \
    template AFAPI T sum<T>(const array&);                   \
    template AFAPI T sum<T>(const array&, double);           \
    template AFAPI T product<T>(const array&);               \
    template AFAPI T product<T>(const array&, double);       \
    template AFAPI T min<T>(const array&);                   \
    template AFAPI T max<T>(const array&);                   \
    template AFAPI T allTrue<T>(const array&);               \
    template AFAPI T anyTrue<T>(const array&);               \
    template AFAPI T count<T>(const array&);                 \
    template AFAPI void min<T>(T*, unsigned*, const array&); \
    template AFAPI void max<T>(T*, unsigned*, const array&);
// NOLINTEND(bugprone-macro-parentheses)

FOR_EACH_RESULT(INSTANTIATE)

#define DEFINE_BY_KEY(name, function)                                                         \
    void name(array& run_keys, array& results, const array& keys, const array& x, int axis) { \
        call_for_two(function, run_keys, results, keys, x, axis_or_default(x, axis));         \
    }

DEFINE_BY_KEY(sumByKey, af_sum_by_key)
DEFINE_BY_KEY(productByKey, af_product_by_key)
DEFINE_BY_KEY(minByKey, af_min_by_key)
DEFINE_BY_KEY(maxByKey, af_max_by_key)
DEFINE_BY_KEY(allTrueByKey, af_all_true_by_key)
DEFINE_BY_KEY(anyTrueByKey, af_any_true_by_key)
DEFINE_BY_KEY(countByKey, af_count_by_key)

void sumByKey(array& run_keys, array& results, const array& keys, const array& x, int axis,
              double replacement) {
    call_for_two(af_sum_by_key_nan, run_keys, results, keys, x, axis_or_default(x, axis),
                 replacement);
}
void productByKey(array& run_keys, array& results, const array& keys, const array& x, int axis,
                  double replacement) {
    call_for_two(af_product_by_key_nan, run_keys, results, keys, x, axis_or_default(x, axis),
                 replacement);
}

void max(array& values, array& places, const array& x, const array& lengths, int axis) {
    call_for_two(af_max_ragged, values, places, x, lengths, axis);
}

array setUnique(const array& x, bool is_sorted) { return call(af_set_unique, x, is_sorted); }
array setUnion(const array& first, const array& second, bool are_unique) {
    return call(af_set_union, first, second, are_unique);
}
array setIntersect(const array& first, const array& second, bool are_unique) {
    return call(af_set_intersect, first, second, are_unique);
}

array accum(const array& x, int axis) { return call(af_accum, x, axis_or_default(x, axis)); }

array scan(const array& x, int axis, binaryOp operation, bool is_inclusive) {
    return call(af_scan, x, axis, operation, is_inclusive);
}

array scanByKey(const array& keys, const array& x, int axis, binaryOp operation,
                bool is_inclusive) {
    return call(af_scan_by_key, keys, x, axis, operation, is_inclusive);
}

array where(const array& x) { return call(af_where, x); }

array sort(const array& x, unsigned axis, bool ascending) {
    return call(af_sort, x, axis, ascending);
}
void sort(array& sorted, array& places, const array& x, unsigned axis, bool ascending) {
    call_for_two(af_sort_index, sorted, places, x, axis, ascending);
}
void sort(array& sorted_keys, array& sorted_values, const array& keys, const array& values,
          unsigned axis, bool ascending) {
    call_for_two(af_sort_by_key, sorted_keys, sorted_values, keys, values, axis, ascending);
}

array diff1(const array& x, int axis) { return call(af_diff1, x, axis); }
array diff2(const array& x, int axis) { return call(af_diff2, x, axis); }

}  // namespace af
