// ArrayFire's result types, around the reductions.
#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <af/algorithm.h>
#include <af/statistics.h>

using namespace flashover;
using namespace flashover::api;

namespace {

using Reduction = Array (*)(const Array&, const Axes&);

Axes every_axis() { return {0, 1, 2, 3}; }

Array widened(const Array& x) {
    if (size_of(x.type()) >= 4) return x;
    if (is_floating(x.type())) return ops::cast(x, DType::F32);
    return ops::cast(x, is_signed_integer(x.type()) ? DType::S32 : DType::U32);
}

Array sum(const Array& x, const Axes& axes) { return ops::sum(widened(x), axes); }
Array product(const Array& x, const Axes& axes) {
    return x.type() == DType::B8 ? ops::all(x, axes) : ops::product(widened(x), axes);
}

Array count_as(DType type, const Array& x, const Axes& axes) {
    return ops::sum(ops::cast(ops::logical_not(ops::logical_not(x)), type), axes);
}

void require_countable(const Array& x, const Axes& axes) {
    int64_t length = 1;
    for (int axis : axes) length *= axis < 0 ? 1 : x.extent(axis);
    if (length > UINT32_MAX) fail(Cause::Size, "{} elements are too many for a u32 result", length);
}

Array count(const Array& x, const Axes& axes) {
    require_countable(x, axes);
    return count_as(DType::U32, x, axes);
}

Array mean(const Array& x, const Axes& axes) {
    if (x.type() == DType::F16) return ops::cast(mean(widened(x), axes), DType::F16);
    return ops::mean(
        !is_floating(x.type()) && size_of(x.type()) == 8 ? ops::cast(x, DType::F64) : floating(x),
        axes);
}

Array without_nan(const Array& x, double replacement) {
    return is_floating(x.type()) ? ops::select(ops::is_nan(x), ops::like(x, replacement), x) : x;
}

/// An empty array keeps its shape.
Array along(Reduction reduce, const Array& x, int axis) {
    if (!x.is_empty()) return reduce(x, {axis});
    return plan::constant(x.device(), Number(reduce(ops::like(x, 0), {}).type(), 0), x.shape());
}

template <typename Compute>
af_err give_number(const char* function, double* real, double* imaginary, Compute compute) {
    return guard(function, [&] {
        double& first = required(real);
        const std::complex<double> value = plan::first_element(compute()).value();
        first = value.real();
        if (imaginary != nullptr) *imaginary = value.imag();
    });
}

std::pair<Array, Array> extreme(const Array& x, const Axes& axes, ops::Extreme which) {
    require_countable(x, axes);
    return ops::find_extreme(x, axes, which);
}

af_err extreme_along(const char* function, af_array* values, af_array* places, af_array x, int axis,
                     ops::Extreme which) {
    return give_pair(function, values, places, [&] {
        return get(x).is_empty() ? std::pair(get(x), ops::cast(get(x), DType::U32))
                                 : extreme(get(x), {axis}, which);
    });
}

af_err extreme_of_all(const char* function, double* real, double* imaginary, unsigned* place,
                      af_array x, ops::Extreme which) {
    return give_number(function, real, imaginary, [&] {
        unsigned& where = required(place);
        const auto [value, found] = extreme(get(x), every_axis(), which);
        plan::evaluate(std::array{value, found});
        plan::to_host(found, &where);
        return value;
    });
}

}  // namespace

#define DEFINE_REDUCTION(name, reduce)                                            \
    af_err af_##name(af_array* out, af_array x, int axis) {                       \
        return give(__func__, out, [&] { return along(reduce, get(x), axis); });  \
    }                                                                             \
    af_err af_##name##_all_array(af_array* out, af_array x) {                     \
        return give(__func__, out, [&] { return reduce(get(x), every_axis()); }); \
    }

#define DEFINE_TO_HOST(name, reduce)                                      \
    af_err af_##name##_all(double* real, double* imaginary, af_array x) { \
        return give_number(__func__, real, imaginary,                     \
                           [&] { return reduce(get(x), every_axis()); }); \
    }

#define DEFINE_WITHOUT_NAN(reduce)                                                           \
    af_err af_##reduce##_nan(af_array* out, af_array x, int axis, double replacement) {      \
        return give(__func__, out,                                                           \
                    [&] { return along(reduce, without_nan(get(x), replacement), axis); });  \
    }                                                                                        \
    af_err af_##reduce##_nan_all_array(af_array* out, af_array x, double replacement) {      \
        return give(__func__, out,                                                           \
                    [&] { return reduce(without_nan(get(x), replacement), every_axis()); }); \
    }                                                                                        \
    af_err af_##reduce##_nan_all(double* real, double* imaginary, af_array x,                \
                                 double replacement) {                                       \
        return give_number(__func__, real, imaginary, [&] {                                  \
            return reduce(without_nan(get(x), replacement), every_axis());                   \
        });                                                                                  \
    }

DEFINE_REDUCTION(sum, sum)
DEFINE_REDUCTION(product, product)
DEFINE_REDUCTION(min, ops::least)
DEFINE_REDUCTION(max, ops::greatest)
DEFINE_REDUCTION(all_true, ops::all)
DEFINE_REDUCTION(any_true, ops::any)
DEFINE_REDUCTION(count, count)

DEFINE_TO_HOST(sum, sum)
DEFINE_TO_HOST(product, product)
DEFINE_TO_HOST(min, ops::least)
DEFINE_TO_HOST(max, ops::greatest)
DEFINE_TO_HOST(all_true, ops::all)
DEFINE_TO_HOST(any_true, ops::any)
DEFINE_TO_HOST(mean, mean)

DEFINE_WITHOUT_NAN(sum)
DEFINE_WITHOUT_NAN(product)

af_err af_count_all(double* real, double* imaginary, af_array x) {
    return give_number(__func__, real, imaginary, [&] {
        return count_as(get(x).elements() > UINT32_MAX ? DType::U64 : DType::U32, get(x),
                        every_axis());
    });
}

af_err af_mean(af_array* out, af_array x, dim_t axis) {
    return give(__func__, out, [&] {
        return along(mean, get(x), static_cast<int>(std::clamp<dim_t>(axis, INT32_MIN, INT32_MAX)));
    });
}

af_err af_imin(af_array* values, af_array* places, af_array x, int axis) {
    return extreme_along(__func__, values, places, x, axis, ops::Extreme::LastLeast);
}
af_err af_imax(af_array* values, af_array* places, af_array x, int axis) {
    return extreme_along(__func__, values, places, x, axis, ops::Extreme::FirstGreatest);
}
af_err af_imin_all(double* real, double* imaginary, unsigned* place, af_array x) {
    return extreme_of_all(__func__, real, imaginary, place, x, ops::Extreme::LastLeast);
}
af_err af_imax_all(double* real, double* imaginary, unsigned* place, af_array x) {
    return extreme_of_all(__func__, real, imaginary, place, x, ops::Extreme::FirstGreatest);
}
