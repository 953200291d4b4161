// ArrayFire's result types, around the reductions.
#include "api/c/reductions.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "plan/evaluate.hpp"

#include <af/algorithm.h>

using namespace flashover;
using namespace flashover::api;

namespace {

using Reduction = Array (*)(const Array&, const Axes&);

Array sum(const Array& x, const Axes& axes) { return ops::sum(widened(x), axes); }
Array product(const Array& x, const Axes& axes) {
    return x.type() == DType::B8 ? ops::all(x, axes) : ops::product(widened(x), axes);
}

Array count_as(DType type, const Array& x, const Axes& axes) {
    return ops::sum(truths(x, type), axes);
}

Array count(const Array& x, const Axes& axes) {
    require_countable(x, axes);
    return count_as(DType::U32, x, axes);
}

Array along(Reduction reduce, const Array& x, int axis) {
    if (!x.is_empty()) return reduce(x, {axis});
    return empty_like(x, reduce(ops::like(x, 0), {}).type());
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

DEFINE_WITHOUT_NAN(sum)
DEFINE_WITHOUT_NAN(product)

af_err af_count_all(double* real, double* imaginary, af_array x) {
    return give_number(__func__, real, imaginary, [&] {
        return count_as(get(x).elements() > UINT32_MAX ? DType::U64 : DType::U32, get(x),
                        every_axis());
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
