// Making arrays and rearranging them.
#include "api/cpp/host_types.hpp"
#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/blas.h>
#include <array>

namespace af {

using namespace wrapping;

template <typename T>
array constant(T value, const dim4& dims, dtype type) {
    if constexpr (std::is_same_v<T, half> || std::is_same_v<T, half_float::half>) {
        return tile(array(1, &value).as(type), dims);
    } else if constexpr (!std::is_arithmetic_v<T>) {
        const dtype both_parts = type == f64 || type == c64 ? c64 : c32;
        const array both = call(af_constant_complex, double{value.real}, double{value.imag}, 4U,
                                dims.get(), both_parts);
        return type == both_parts ? both : real(both).as(type);
    } else {
        // Integers wrap into an integer type, and a double would round the long ones.
        const bool is_integer = std::is_integral_v<T> && type != b8 && type != f16 && type >= s32;
        if (is_integer && std::is_signed_v<T> &&
            (sizeof(T) == 8 || (value < T{} && (type == u32 || type == u64))))
            return call(af_constant_long, static_cast<long long>(value), 4U, dims.get()).as(type);
        if (is_integer && (sizeof(T) == 8 || (std::is_same_v<T, unsigned> && type != u32)))
            return call(af_constant_ulong, static_cast<unsigned long long>(value), 4U, dims.get())
                .as(type);
        return call(af_constant, static_cast<double>(value), 4U, dims.get(), type);
    }
}

template <typename T>
array constant(T value, dim_t d0, dtype type) {
    return constant(value, dim4(d0), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dtype type) {
    return constant(value, dim4(d0, d1), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2, dtype type) {
    return constant(value, dim4(d0, d1, d2), type);
}
template <typename T>
array constant(T value, dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type) {
    return constant(value, dim4(d0, d1, d2, d3), type);
}

#define INSTANTIATE(unused, T)                                       \
    template AFAPI array constant<T>(T, const dim4&, dtype);         \
    template AFAPI array constant<T>(T, dim_t, dtype);               \
    template AFAPI array constant<T>(T, dim_t, dim_t, dtype);        \
    template AFAPI array constant<T>(T, dim_t, dim_t, dim_t, dtype); \
    template AFAPI array constant<T>(T, dim_t, dim_t, dim_t, dim_t, dtype);
AF_FOR_EACH_SCALAR(INSTANTIATE, )
INSTANTIATE(, half)
INSTANTIATE(, half_float::half)

array identity(const dim4& dims, dtype type) { return call(af_identity, 4U, dims.get(), type); }
array identity(dim_t d0, dtype type) { return identity(dim4(d0), type); }
array identity(dim_t d0, dim_t d1, dtype type) { return identity(dim4(d0, d1), type); }
array identity(dim_t d0, dim_t d1, dim_t d2, dtype type) {
    return identity(dim4(d0, d1, d2), type);
}
array identity(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type) {
    return identity(dim4(d0, d1, d2, d3), type);
}

array range(const dim4& dims, int axis, dtype type) {
    return call(af_range, 4U, dims.get(), axis, type);
}
array range(dim_t d0, dim_t d1, dim_t d2, dim_t d3, int axis, dtype type) {
    return range(dim4(d0, d1, d2, d3), axis, type);
}
array iota(const dim4& dims, const dim4& repeats, dtype type) {
    return call(af_iota, 4U, dims.get(), 4U, repeats.get(), type);
}

array tile(const array& x, unsigned r0, unsigned r1, unsigned r2, unsigned r3) {
    return call(af_tile, x, r0, r1, r2, r3);
}

array tile(const array& x, const dim4& repeats) {
    for (dim_t count : repeats.dims)
        if (count < 0 || count > UINT32_MAX)
            fail(AF_ERR_SIZE, "tile: " + std::to_string(count) + " is not a number of repeats");
    return tile(x, repeats[0], repeats[1], repeats[2], repeats[3]);
}

array reorder(const array& x, unsigned a0, unsigned a1, unsigned a2, unsigned a3) {
    return call(af_reorder, x, a0, a1, a2, a3);
}
array moddims(const array& x, unsigned rank, const dim_t* dims) {
    return call(af_moddims, x, rank, dims);
}
array moddims(const array& x, const dim4& dims) { return moddims(x, 4, dims.get()); }
array moddims(const array& x, dim_t d0, dim_t d1, dim_t d2, dim_t d3) {
    return moddims(x, dim4(d0, d1, d2, d3));
}
array flat(const array& x) { return call(af_flat, x); }
array flip(const array& x, unsigned axis) { return call(af_flip, x, axis); }
array transpose(const array& x, bool conjugate) { return call(af_transpose, x, conjugate); }
array lookup(const array& x, const array& indices, int axis) {
    return call(af_lookup, x, indices, static_cast<unsigned>(axis_or_default(x, axis)));
}

array join(int axis, const array& first, const array& second) {
    return call(af_join, axis, first, second);
}
array join(int axis, const array& first, const array& second, const array& third) {
    return call(af_join_many, axis, 3U, std::array{first.get(), second.get(), third.get()}.data());
}
array join(int axis, const array& first, const array& second, const array& third,
           const array& fourth) {
    return call(af_join_many, axis, 4U,
                std::array{first.get(), second.get(), third.get(), fourth.get()}.data());
}

array shift(const array& x, int by0, int by1, int by2, int by3) {
    return call(af_shift, x, by0, by1, by2, by3);
}
array pad(const array& x, const dim4& before, const dim4& after, borderType border) {
    return call(af_pad, x, 4U, before.get(), 4U, after.get(), border);
}

array diag(const array& x, int offset, bool extract) {
    return call(extract ? af_diag_extract : af_diag_create, x, offset);
}
array lower(const array& x, bool has_unit_diagonal) { return call(af_lower, x, has_unit_diagonal); }
array upper(const array& x, bool has_unit_diagonal) { return call(af_upper, x, has_unit_diagonal); }

void replace(array& x, const array& keep, const array& otherwise) {
    check(af_replace(x.get(), keep.get(), otherwise.get()));
}

array select(const array& condition, const array& then, const array& otherwise) {
    return call(af_select, condition, then, otherwise);
}

#define DEFINE_SCALAR_SELECTS(ending, Scalar)                                   \
    array select(const array& condition, const array& then, Scalar otherwise) { \
        return call(af_select_scalar_r##ending, condition, then, otherwise);    \
    }                                                                           \
    array select(const array& condition, Scalar then, const array& otherwise) { \
        return call(af_select_scalar_l##ending, condition, then, otherwise);    \
    }                                                                           \
    void replace(array& x, const array& keep, Scalar otherwise) {               \
        check(af_replace_scalar##ending(x.get(), keep.get(), otherwise));       \
    }

DEFINE_SCALAR_SELECTS(, const double&)
DEFINE_SCALAR_SELECTS(_long, long long)
DEFINE_SCALAR_SELECTS(_ulong, unsigned long long)

}  // namespace af
