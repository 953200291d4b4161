#include "ops/signal/fourier.hpp"

#include "api/c/matrices.hpp"

#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;
using ops::Direction;

namespace {

/// `x` at the lengths asked for, where 0 stands for its own.
Array fitted(const Array& x, Shape lengths) {
    if (x.is_empty()) return x;
    if (!is_floating(x.type()))
        fail(Cause::Type, "it transforms floating values, not {}", name(x.type()));
    const int axes = count_of(lengths);
    if (used_axes(x) < axes && x.elements() > 1 && lengths.back() == 0)
        fail(Cause::Size, "the shape {} has fewer than the {} axes to transform",
             to_string(x.shape()), axes);
    for (int axis = 0; axis < axes; ++axis)
        if (lengths[axis] == 0) lengths[axis] = x.extent(axis);
    return ops::fit(x, lengths);
}

af_err transform(const char* function, Direction direction, af_array* out, af_array x, double scale,
                 const Shape& lengths) {
    return give(function, out, [&] {
        return ops::fourier(fitted(get(x), lengths), count_of(lengths), direction, scale);
    });
}

af_err in_place(const char* function, Direction direction, int axes, af_array x, double scale) {
    return guard(function, [&] {
        const Array& target = get(x);
        if (target.is_empty()) return;
        if (!is_complex(target.type()))
            fail(Cause::Type, "only a complex array can hold its own transform, not {}",
                 name(target.type()));
        const Array result = ops::fourier(fitted(target, Shape(axes)), axes, direction, scale);
        overwrite(x, result);
    });
}

af_err from_real(const char* function, af_array* out, af_array x, double scale,
                 const Shape& lengths) {
    return give(function, out, [&] {
        return ops::real_fourier(fitted(get(x), lengths), count_of(lengths), scale);
    });
}

af_err to_real(const char* function, int axes, af_array* out, af_array x, double scale,
               bool is_odd) {
    return give(function, out, [&] {
        Array half = fitted(get(x), Shape(axes));
        if (half.is_empty()) return half;
        return ops::inverse_real_fourier(half, axes, 2 * half.extent(0) - (is_odd ? 1 : 2), scale);
    });
}

}  // namespace

af_err af_fft(af_array* out, af_array x, double scale, dim_t length) {
    return transform(__func__, Direction::Forward, out, x, scale, {length});
}
af_err af_fft2(af_array* out, af_array x, double scale, dim_t rows, dim_t columns) {
    return transform(__func__, Direction::Forward, out, x, scale, {rows, columns});
}
af_err af_fft3(af_array* out, af_array x, double scale, dim_t rows, dim_t columns, dim_t slices) {
    return transform(__func__, Direction::Forward, out, x, scale, {rows, columns, slices});
}
af_err af_ifft(af_array* out, af_array x, double scale, dim_t length) {
    return transform(__func__, Direction::Inverse, out, x, scale, {length});
}
af_err af_ifft2(af_array* out, af_array x, double scale, dim_t rows, dim_t columns) {
    return transform(__func__, Direction::Inverse, out, x, scale, {rows, columns});
}
af_err af_ifft3(af_array* out, af_array x, double scale, dim_t rows, dim_t columns, dim_t slices) {
    return transform(__func__, Direction::Inverse, out, x, scale, {rows, columns, slices});
}

af_err af_fft_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Forward, 1, x, scale);
}
af_err af_fft2_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Forward, 2, x, scale);
}
af_err af_fft3_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Forward, 3, x, scale);
}
af_err af_ifft_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Inverse, 1, x, scale);
}
af_err af_ifft2_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Inverse, 2, x, scale);
}
af_err af_ifft3_inplace(af_array x, double scale) {
    return in_place(__func__, Direction::Inverse, 3, x, scale);
}

af_err af_fft_r2c(af_array* out, af_array x, double scale, dim_t length) {
    return from_real(__func__, out, x, scale, {length});
}
af_err af_fft2_r2c(af_array* out, af_array x, double scale, dim_t rows, dim_t columns) {
    return from_real(__func__, out, x, scale, {rows, columns});
}
af_err af_fft3_r2c(af_array* out, af_array x, double scale, dim_t rows, dim_t columns,
                   dim_t slices) {
    return from_real(__func__, out, x, scale, {rows, columns, slices});
}
af_err af_fft_c2r(af_array* out, af_array x, double scale, bool is_odd) {
    return to_real(__func__, 1, out, x, scale, is_odd);
}
af_err af_fft2_c2r(af_array* out, af_array x, double scale, bool is_odd) {
    return to_real(__func__, 2, out, x, scale, is_odd);
}
af_err af_fft3_c2r(af_array* out, af_array x, double scale, bool is_odd) {
    return to_real(__func__, 3, out, x, scale, is_odd);
}

af_err af_set_fft_plan_cache_size(size_t plans) {
    return guard(__func__, [&] {
        if (runtime::Fourier* library = active_device().fourier) library->keep_plans(plans);
    });
}
