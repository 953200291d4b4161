#include "api/cpp/host_results.hpp"
#include "api/cpp/host_types.hpp"

#include <af/half.h>
#include <af/statistics.h>

namespace af {

using namespace wrapping;

array mean(const array& x, dim_t axis) { return call(af_mean, x, axis_or_default(x, axis)); }
array mean(const array& x, const array& weights, dim_t axis) {
    return call(af_mean_weighted, x, weights, axis_or_default(x, axis));
}

array var(const array& x, af_var_bias bias, dim_t axis) {
    return call(af_var_v2, x, bias, axis_or_default(x, axis));
}
array var(const array& x, bool is_sample, dim_t axis) {
    return call(af_var, x, is_sample, axis_or_default(x, axis));
}
array var(const array& x, const array& weights, dim_t axis) {
    return call(af_var_weighted, x, weights, axis_or_default(x, axis));
}
void meanvar(array& means, array& variances, const array& x, const array& weights, af_var_bias bias,
             dim_t axis) {
    call_for_two(af_meanvar, means, variances, x, weights, bias, axis_or_default(x, axis));
}

array stdev(const array& x, af_var_bias bias, dim_t axis) {
    return call(af_stdev_v2, x, bias, axis_or_default(x, axis));
}
array stdev(const array& x, dim_t axis) { return call(af_stdev, x, axis_or_default(x, axis)); }

array cov(const array& x, const array& y, af_var_bias bias) { return call(af_cov_v2, x, y, bias); }
array cov(const array& x, const array& y, bool is_sample) { return call(af_cov, x, y, is_sample); }

array median(const array& x, dim_t axis) { return call(af_median, x, axis_or_default(x, axis)); }

template <typename T>
T mean(const array& x) {
    return through_doubles<T>(af_mean_all, x);
}
template <typename T>
T mean(const array& x, const array& weights) {
    return through_doubles<T>(af_mean_all_weighted, x, weights);
}
template <typename T>
T var(const array& x, af_var_bias bias) {
    return through_doubles<T>(af_var_all_v2, x, bias);
}
template <typename T>
T var(const array& x, bool is_sample) {
    return through_doubles<T>(af_var_all, x, is_sample);
}
template <typename T>
T var(const array& x, const array& weights) {
    return through_doubles<T>(af_var_all_weighted, x, weights);
}
template <typename T>
T stdev(const array& x, af_var_bias bias) {
    return through_doubles<T>(af_stdev_all_v2, x, bias);
}
template <typename T>
T stdev(const array& x) {
    return through_doubles<T>(af_stdev_all, x);
}
template <typename T>
T median(const array& x) {
    return through_doubles<T>(af_median_all, x);
}
template <typename T>
T corrcoef(const array& x, const array& y) {
    return through_doubles<T>(af_corrcoef, x, y);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define INSTANTIATE(T)                                    \
    template AFAPI T mean<T>(const array&);               \
    template AFAPI T mean<T>(const array&, const array&); \
    template AFAPI T var<T>(const array&, af_var_bias);   \
    template AFAPI T var<T>(const array&, bool);          \
    template AFAPI T var<T>(const array&, const array&);  \
    template AFAPI T stdev<T>(const array&, af_var_bias); \
    template AFAPI T stdev<T>(const array&);              \
    template AFAPI T median<T>(const array&);             \
    template AFAPI T corrcoef<T>(const array&, const array&);
// NOLINTEND(bugprone-macro-parentheses)

FOR_EACH_RESULT(INSTANTIATE)
INSTANTIATE(half)
INSTANTIATE(half_float::half)
INSTANTIATE(__half)

void topk(array& values, array& places, const array& x, int k, int axis, topkFunction order) {
    call_for_two(af_topk, values, places, x, k, axis, order);
}

}  // namespace af
