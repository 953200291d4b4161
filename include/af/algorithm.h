/* Reductions, scans, sorting and sets. Sums and products widen small integers to 32 bits, and f16
 * to f32. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Along one axis; by default the first that is longer than 1.
AFAPI array sum(const array& x, int axis = -1);
AFAPI array product(const array& x, int axis = -1);

/// Along one axis; by default the first that is longer than 1. NaN is skipped.
AFAPI array min(const array& x, int axis = -1);
AFAPI array max(const array& x, int axis = -1);

/// Whether all or any of the elements along an axis are not zero, as b8.
AFAPI array allTrue(const array& x, int axis = -1);
AFAPI array anyTrue(const array& x, int axis = -1);

/// How many of the elements along an axis are not zero, as u32.
AFAPI array count(const array& x, int axis = -1);

/// With each NaN counted as `replacement`.
AFAPI array sum(const array& x, int axis, double replacement);
AFAPI array product(const array& x, int axis, double replacement);

/// Over the whole array. T is a host type, or `array` to stay lazy.
template <typename T>
AFAPI T sum(const array& x);
template <typename T>
AFAPI T product(const array& x);
template <typename T>
AFAPI T min(const array& x);
template <typename T>
AFAPI T max(const array& x);
template <typename T>
AFAPI T allTrue(const array& x);
template <typename T>
AFAPI T anyTrue(const array& x);
template <typename T>
AFAPI T count(const array& x);
template <typename T>
AFAPI T sum(const array& x, double replacement);
template <typename T>
AFAPI T product(const array& x, double replacement);

/// With the place of each value. Among equals, `min` gives the last and `max` the first.
AFAPI void min(array& values, array& places, const array& x, int axis = -1);
template <typename T>
AFAPI void min(T* value, unsigned* place, const array& x);
AFAPI void max(array& values, array& places, const array& x, int axis = -1);
template <typename T>
AFAPI void max(T* value, unsigned* place, const array& x);

/// Looks at only the first `lengths` elements of each line, and at one if that is zero.
AFAPI void max(array& values, array& places, const array& x, const array& lengths, int axis);

/// One key and one result for each run of equal keys. `keys` is a vector as long as the axis.
AFAPI void sumByKey(array& run_keys, array& results, const array& keys, const array& x,
                    int axis = -1);
AFAPI void productByKey(array& run_keys, array& results, const array& keys, const array& x,
                        int axis = -1);
AFAPI void minByKey(array& run_keys, array& results, const array& keys, const array& x,
                    int axis = -1);
AFAPI void maxByKey(array& run_keys, array& results, const array& keys, const array& x,
                    int axis = -1);
AFAPI void allTrueByKey(array& run_keys, array& results, const array& keys, const array& x,
                        int axis = -1);
AFAPI void anyTrueByKey(array& run_keys, array& results, const array& keys, const array& x,
                        int axis = -1);
AFAPI void countByKey(array& run_keys, array& results, const array& keys, const array& x,
                      int axis = -1);
AFAPI void sumByKey(array& run_keys, array& results, const array& keys, const array& x, int axis,
                    double replacement);
AFAPI void productByKey(array& run_keys, array& results, const array& keys, const array& x,
                        int axis, double replacement);

/// Running sums along an axis; by default the first that is longer than 1.
AFAPI array accum(const array& x, int axis = -1);

/// Running sums, products, minima or maxima. An exclusive scan leaves out the element at each
/// place.
AFAPI array scan(const array& x, int axis = 0, binaryOp operation = AF_BINARY_ADD,
                 bool inclusive = true);

/// A scan that starts again wherever the key changes.
AFAPI array scanByKey(const array& keys, const array& x, int axis = 0,
                      binaryOp operation = AF_BINARY_ADD, bool inclusive = true);

/// The flat indices of the non-zero elements.
AFAPI array where(const array& x);

/// First and second differences, which shorten the axis by one and by two.
AFAPI array diff1(const array& x, int axis = 0);
AFAPI array diff2(const array& x, int axis = 0);

/// Equal elements keep their order, and NaN comes last, in either direction.
AFAPI array sort(const array& x, unsigned axis = 0, bool ascending = true);

/// Also gives the u32 place that each element came from.
AFAPI void sort(array& sorted, array& places, const array& x, unsigned axis = 0,
                bool ascending = true);

/// Sorts the keys, and moves the values, which have their shape, with them.
AFAPI void sort(array& sorted_keys, array& sorted_values, const array& keys, const array& values,
                unsigned axis = 0, bool ascending = true);

/// Each gives a column of distinct values, ascending. A flag promises that the inputs are already
/// sorted, or sorted and distinct.
AFAPI array setUnique(const array& x, bool is_sorted = false);
AFAPI array setUnion(const array& first, const array& second, bool are_unique = false);
AFAPI array setIntersect(const array& first, const array& second, bool are_unique = false);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_sum(af_array* out, af_array x, int axis);
AFAPI af_err af_product(af_array* out, af_array x, int axis);
AFAPI af_err af_min(af_array* out, af_array x, int axis);
AFAPI af_err af_max(af_array* out, af_array x, int axis);
AFAPI af_err af_all_true(af_array* out, af_array x, int axis);
AFAPI af_err af_any_true(af_array* out, af_array x, int axis);
AFAPI af_err af_count(af_array* out, af_array x, int axis);

/* Over the whole array, into an array of one element or onto the host. */
AFAPI af_err af_sum_all_array(af_array* out, af_array x);
AFAPI af_err af_sum_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_product_all_array(af_array* out, af_array x);
AFAPI af_err af_product_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_min_all_array(af_array* out, af_array x);
AFAPI af_err af_min_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_max_all_array(af_array* out, af_array x);
AFAPI af_err af_max_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_all_true_all_array(af_array* out, af_array x);
AFAPI af_err af_all_true_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_any_true_all_array(af_array* out, af_array x);
AFAPI af_err af_any_true_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_count_all_array(af_array* out, af_array x);
AFAPI af_err af_count_all(double* real, double* imaginary, af_array x);

/* With each NaN counted as `replacement`. */
AFAPI af_err af_sum_nan(af_array* out, af_array x, int axis, double replacement);
AFAPI af_err af_sum_nan_all_array(af_array* out, af_array x, double replacement);
AFAPI af_err af_sum_nan_all(double* real, double* imaginary, af_array x, double replacement);
AFAPI af_err af_product_nan(af_array* out, af_array x, int axis, double replacement);
AFAPI af_err af_product_nan_all_array(af_array* out, af_array x, double replacement);
AFAPI af_err af_product_nan_all(double* real, double* imaginary, af_array x, double replacement);

/* With the u32 place of each value. Among equals, a minimum gives the last and a maximum the
 * first. */
AFAPI af_err af_imin(af_array* values, af_array* places, af_array x, int axis);
AFAPI af_err af_imin_all(double* real, double* imaginary, unsigned* place, af_array x);
AFAPI af_err af_imax(af_array* values, af_array* places, af_array x, int axis);
AFAPI af_err af_imax_all(double* real, double* imaginary, unsigned* place, af_array x);

/* Looks at only the first `lengths` elements of each line. */
AFAPI af_err af_max_ragged(af_array* values, af_array* places, af_array x, af_array lengths,
                           int axis);

/* One key and one result for each run of equal keys. */
AFAPI af_err af_sum_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                           int axis);
AFAPI af_err af_product_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                               int axis);
AFAPI af_err af_min_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                           int axis);
AFAPI af_err af_max_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                           int axis);
AFAPI af_err af_all_true_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                                int axis);
AFAPI af_err af_any_true_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                                int axis);
AFAPI af_err af_count_by_key(af_array* run_keys, af_array* results, af_array keys, af_array x,
                             int axis);
AFAPI af_err af_sum_by_key_nan(af_array* run_keys, af_array* results, af_array keys, af_array x,
                               int axis, double replacement);
AFAPI af_err af_product_by_key_nan(af_array* run_keys, af_array* results, af_array keys, af_array x,
                                   int axis, double replacement);

AFAPI af_err af_accum(af_array* out, af_array x, int axis);
AFAPI af_err af_scan(af_array* out, af_array x, int axis, af_binary_op operation, bool inclusive);
AFAPI af_err af_scan_by_key(af_array* out, af_array keys, af_array x, int axis,
                            af_binary_op operation, bool inclusive);
AFAPI af_err af_where(af_array* out, af_array x);

AFAPI af_err af_diff1(af_array* out, af_array x, int axis);
AFAPI af_err af_diff2(af_array* out, af_array x, int axis);

AFAPI af_err af_sort(af_array* out, af_array x, unsigned axis, bool ascending);

/* Also gives the u32 place that each element came from. */
AFAPI af_err af_sort_index(af_array* sorted, af_array* places, af_array x, unsigned axis,
                           bool ascending);

/* Sorts the keys, and moves the values with them. */
AFAPI af_err af_sort_by_key(af_array* sorted_keys, af_array* sorted_values, af_array keys,
                            af_array values, unsigned axis, bool ascending);

AFAPI af_err af_set_unique(af_array* out, af_array x, bool is_sorted);
AFAPI af_err af_set_union(af_array* out, af_array first, af_array second, bool are_unique);
AFAPI af_err af_set_intersect(af_array* out, af_array first, af_array second, bool are_unique);

AF_END_C
