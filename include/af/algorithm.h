/* Reductions. Sums and products widen small integers to 32 bits, and f16 to f32. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Along one axis; by default the first that is longer than 1. `min` and `max` skip NaN.
AFAPI array sum(const array& x, int axis = -1);
AFAPI array product(const array& x, int axis = -1);
AFAPI array min(const array& x, int axis = -1);
AFAPI array max(const array& x, int axis = -1);
AFAPI array allTrue(const array& x, int axis = -1);
AFAPI array anyTrue(const array& x, int axis = -1);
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

AFAPI af_err af_sum_nan(af_array* out, af_array x, int axis, double replacement);
AFAPI af_err af_sum_nan_all_array(af_array* out, af_array x, double replacement);
AFAPI af_err af_sum_nan_all(double* real, double* imaginary, af_array x, double replacement);
AFAPI af_err af_product_nan(af_array* out, af_array x, int axis, double replacement);
AFAPI af_err af_product_nan_all_array(af_array* out, af_array x, double replacement);
AFAPI af_err af_product_nan_all(double* real, double* imaginary, af_array x, double replacement);

AFAPI af_err af_imin(af_array* values, af_array* places, af_array x, int axis);
AFAPI af_err af_imin_all(double* real, double* imaginary, unsigned* place, af_array x);
AFAPI af_err af_imax(af_array* values, af_array* places, af_array x, int axis);
AFAPI af_err af_imax_all(double* real, double* imaginary, unsigned* place, af_array x);

AF_END_C
