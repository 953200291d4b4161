/* Statistics. Integers give f32, or f64 if they have 64 bits. */
#pragma once

#include <af/array.h>
#include <af/defines.h>

#ifdef __cplusplus
namespace af {

/// Along one axis; by default the first that is longer than 1.
AFAPI array mean(const array& x, dim_t axis = -1);
AFAPI array var(const array& x, af_var_bias bias, dim_t axis = -1);
AFAPI array stdev(const array& x, af_var_bias bias, dim_t axis = -1);
AFAPI array median(const array& x, dim_t axis = -1);

/// The weights are real, and broadcast to the shape of `x`. `var` divides by their sum.
AFAPI array mean(const array& x, const array& weights, dim_t axis = -1);
AFAPI array var(const array& x, const array& weights, dim_t axis = -1);

/// Empty weights count as ones. A sample divides by one less than their sum.
AFAPI void meanvar(array& means, array& variances, const array& x, const array& weights,
                   af_var_bias bias = AF_VARIANCE_POPULATION, dim_t axis = -1);

/// Pairs each column of `x` with the same column of `y`, about the means of the whole matrices.
AFAPI array cov(const array& x, const array& y, af_var_bias bias);

/// Over the whole array. T is a host type.
template <typename T>
AFAPI T mean(const array& x);
template <typename T>
AFAPI T mean(const array& x, const array& weights);
template <typename T>
AFAPI T var(const array& x, af_var_bias bias);
template <typename T>
AFAPI T var(const array& x, const array& weights);
template <typename T>
AFAPI T stdev(const array& x, af_var_bias bias);
template <typename T>
AFAPI T median(const array& x);

/// Pearson's coefficient.
template <typename T>
AFAPI T corrcoef(const array& x, const array& y);

/// Older forms, which divide by n unless `is_sample` is set.
AFAPI array var(const array& x, bool is_sample = false, dim_t axis = -1);
AFAPI array stdev(const array& x, dim_t axis = -1);
AFAPI array cov(const array& x, const array& y, bool is_sample = false);
template <typename T>
AFAPI T var(const array& x, bool is_sample = false);
template <typename T>
AFAPI T stdev(const array& x);

/// The `k` greatest or least elements, best first. Ties go to the lowest place, and NaN comes last.
AFAPI void topk(array& values, array& places, const array& x, int k, int axis = -1,
                topkFunction order = AF_TOPK_MAX);

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_err af_mean(af_array* out, af_array x, dim_t axis);
AFAPI af_err af_mean_weighted(af_array* out, af_array x, af_array weights, dim_t axis);
AFAPI af_err af_var_v2(af_array* out, af_array x, af_var_bias bias, dim_t axis);
AFAPI af_err af_var_weighted(af_array* out, af_array x, af_array weights, dim_t axis);
AFAPI af_err af_stdev_v2(af_array* out, af_array x, af_var_bias bias, dim_t axis);
AFAPI af_err af_cov_v2(af_array* out, af_array x, af_array y, af_var_bias bias);
AFAPI af_err af_median(af_array* out, af_array x, dim_t axis);

/* `weights` may be null. */
AFAPI af_err af_meanvar(af_array* means, af_array* variances, af_array x, af_array weights,
                        af_var_bias bias, dim_t axis);

/* Over the whole array. `imaginary` may be null. */
AFAPI af_err af_mean_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_mean_all_weighted(double* real, double* imaginary, af_array x, af_array weights);
AFAPI af_err af_var_all_v2(double* real, double* imaginary, af_array x, af_var_bias bias);
AFAPI af_err af_var_all_weighted(double* real, double* imaginary, af_array x, af_array weights);
AFAPI af_err af_stdev_all_v2(double* real, double* imaginary, af_array x, af_var_bias bias);
AFAPI af_err af_median_all(double* real, double* imaginary, af_array x);
AFAPI af_err af_corrcoef(double* real, double* imaginary, af_array x, af_array y);

/* Older forms, which divide by n unless `is_sample` is set. */
AFAPI af_err af_var(af_array* out, af_array x, bool is_sample, dim_t axis);
AFAPI af_err af_stdev(af_array* out, af_array x, dim_t axis);
AFAPI af_err af_cov(af_array* out, af_array x, af_array y, bool is_sample);
AFAPI af_err af_var_all(double* real, double* imaginary, af_array x, bool is_sample);
AFAPI af_err af_stdev_all(double* real, double* imaginary, af_array x);

AFAPI af_err af_topk(af_array* values, af_array* places, af_array x, int k, int axis,
                     af_topk_function order);

AF_END_C
