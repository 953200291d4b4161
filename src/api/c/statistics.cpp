// ArrayFire's result types, around means, moments and medians.
#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/moments.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"

#include <af/statistics.h>

using namespace flashover;
using namespace flashover::api;

namespace {

using Weights = std::optional<Array>;

DType result_type(const Array& x) {
    if (is_floating(x.type())) return x.type();
    return size_of(x.type()) == 8 ? DType::F64 : DType::F32;
}

/// In the type that the work is done in.
Array precise(const Array& x) { return widened(ops::cast(x, result_type(x))); }

Array weights_for(const Array& values, const Array& weights) {
    if (is_complex(weights.type()))
        fail(Cause::Argument, "the weights are {}, not real", name(weights.type()));
    return ops::cast(weights, real_type(values.type()));
}

double correction_for(af_var_bias bias) {
    if (bias < AF_VARIANCE_DEFAULT || bias > AF_VARIANCE_POPULATION)
        fail(Cause::Argument, "{} is not an af_var_bias", static_cast<int>(bias));
    return bias == AF_VARIANCE_SAMPLE ? 1 : 0;
}

af_var_bias bias_of(bool is_sample) {
    return is_sample ? AF_VARIANCE_SAMPLE : AF_VARIANCE_POPULATION;
}

/// What to find of an array. Each function takes values in the type that the work is done in.
struct Statistic {
    Array (Statistic::*find)(const Array& x, const Axes& axes) const;
    Weights weights;
    af_var_bias bias = AF_VARIANCE_POPULATION;

    Array mean(const Array& x, const Axes& axes) const {
        return weights ? ops::weighted_mean(x, weights_for(x, *weights), axes) : ops::mean(x, axes);
    }
    Array variance(const Array& x, const Axes& axes) const {
        const double correction = correction_for(bias);
        return weights ? ops::weighted_variance(x, weights_for(x, *weights), axes, correction)
                       : ops::variance(x, axes, correction);
    }
    Array deviation(const Array& x, const Axes& axes) const {
        ops::require_real(x);
        return ops::call(ir::Maths::Sqrt, variance(x, axes));
    }

    Array of_all(const Array& x) const { return (this->*find)(precise(x), every_axis()); }
    Array along(const Array& x, dim_t axis) const {
        const Array found = (this->*find)(precise(x), {to_axis(axis)});
        return x.is_empty() ? empty_like(x, result_type(x)) : ops::cast(found, result_type(x));
    }
};

Statistic mean(Weights weights = {}) { return {&Statistic::mean, std::move(weights)}; }
Statistic deviation(af_var_bias bias) { return {&Statistic::deviation, {}, bias}; }
Statistic variance(af_var_bias bias, Weights weights = {}) {
    return {&Statistic::variance, std::move(weights), bias};
}

/// Both, in the type that the work is done in.
std::pair<Array, Array> paired(const Array& x, const Array& y) {
    const DType type = promote(precise(x).type(), precise(y).type());
    return {ops::cast(x, type), ops::cast(y, type)};
}

Array covariance(const Array& x, const Array& y, af_var_bias bias) {
    const auto [first, second] = paired(x, y);
    const Array found = ops::covariance(first, second, {0}, correction_for(bias), {1});
    const DType type = promote(result_type(x), result_type(y));
    return x.is_empty() ? empty_like(x, type) : ops::cast(found, type);
}

}  // namespace

/// Defines `along_axis`, which gives an array, and `of_whole`, which gives a number. The rest are
/// the parameters that `statistic` uses.
#define DEFINE_STATISTIC(along_axis, of_whole, statistic, ...)                                     \
    af_err along_axis(af_array* out, af_array x __VA_OPT__(, ) __VA_ARGS__, dim_t axis) {          \
        return give(__func__, out, [&] { return (statistic).along(get(x), axis); });               \
    }                                                                                              \
    af_err of_whole(double* real, double* imaginary, af_array x __VA_OPT__(, ) __VA_ARGS__) {      \
        return give_number(__func__, real, imaginary, [&] { return (statistic).of_all(get(x)); }); \
    }

DEFINE_STATISTIC(af_mean, af_mean_all, mean())
DEFINE_STATISTIC(af_mean_weighted, af_mean_all_weighted, mean(get(weights)), af_array weights)
DEFINE_STATISTIC(af_var, af_var_all, variance(bias_of(is_sample)), bool is_sample)
DEFINE_STATISTIC(af_var_v2, af_var_all_v2, variance(bias), af_var_bias bias)
DEFINE_STATISTIC(af_var_weighted, af_var_all_weighted,
                 variance(AF_VARIANCE_POPULATION, get(weights)), af_array weights)
DEFINE_STATISTIC(af_stdev, af_stdev_all, deviation(AF_VARIANCE_POPULATION))
DEFINE_STATISTIC(af_stdev_v2, af_stdev_all_v2, deviation(bias), af_var_bias bias)

af_err af_meanvar(af_array* means, af_array* variances, af_array x, af_array weights,
                  af_var_bias bias, dim_t axis) {
    return give_pair(__func__, means, variances, [&] {
        const Weights given =
            weights == nullptr || get(weights).is_empty() ? Weights() : get(weights);
        return std::pair(mean(given).along(get(x), axis),
                         variance(bias, given).along(get(x), axis));
    });
}

af_err af_cov(af_array* out, af_array x, af_array y, bool is_sample) {
    return give(__func__, out, [&] { return covariance(get(x), get(y), bias_of(is_sample)); });
}
af_err af_cov_v2(af_array* out, af_array x, af_array y, af_var_bias bias) {
    return give(__func__, out, [&] { return covariance(get(x), get(y), bias); });
}

af_err af_corrcoef(double* real, double* imaginary, af_array x, af_array y) {
    return give_number(__func__, real, imaginary, [&] {
        const auto [first, second] = paired(get(x), get(y));
        return ops::correlation(first, second, every_axis());
    });
}

af_err af_median(af_array* out, af_array x, dim_t axis) {
    return give(__func__, out, [&] {
        const Array values = get(x);
        const Array found = ops::median(values, to_axis(axis), result_type(values));
        return found.shape() == values.shape() ? values : found;
    });
}

af_err af_median_all(double* real, double* imaginary, af_array x) {
    return give_number(__func__, real, imaginary, [&] {
        const Array values = get(x);
        return ops::median(ops::flatten(values), 0,
                           values.device().target.has_doubles ? DType::F64 : DType::F32);
    });
}
