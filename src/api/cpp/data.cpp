// Making arrays and rearranging them.
#include "api/cpp/wrap.hpp"

#include <af/arith.h>
#include <af/blas.h>
#include <af/random.h>

namespace af {

using namespace wrap;

template <typename T>
array constant(T value, const dim4& dims, dtype type) {
    if constexpr (std::is_same_v<T, half>) {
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

#define INSTANTIATE(unused, T) template AFAPI array constant<T>(T, const dim4&, dtype);
AF_FOR_EACH_SCALAR(INSTANTIATE, )
INSTANTIATE(, half)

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

array select(const array& condition, const array& then, const array& otherwise) {
    return call(af_select, condition, then, otherwise);
}

#define DEFINE_SCALAR_SELECTS(ending, Scalar)                                   \
    array select(const array& condition, const array& then, Scalar otherwise) { \
        return call(af_select_scalar_r##ending, condition, then, otherwise);    \
    }                                                                           \
    array select(const array& condition, Scalar then, const array& otherwise) { \
        return call(af_select_scalar_l##ending, condition, then, otherwise);    \
    }

DEFINE_SCALAR_SELECTS(, const double&)
DEFINE_SCALAR_SELECTS(_long, long long)
DEFINE_SCALAR_SELECTS(_ulong, unsigned long long)

#define DEFINE_RANDOM(name)                                                                       \
    array name(const dim4& dims, dtype type) { return call(af_##name, 4U, dims.get(), type); }    \
    array name(dim_t d0, dtype type) { return name(dim4(d0), type); }                             \
    array name(dim_t d0, dim_t d1, dtype type) { return name(dim4(d0, d1), type); }               \
    array name(dim_t d0, dim_t d1, dim_t d2, dtype type) { return name(dim4(d0, d1, d2), type); } \
    array name(dim_t d0, dim_t d1, dim_t d2, dim_t d3, dtype type) {                              \
        return name(dim4(d0, d1, d2, d3), type);                                                  \
    }

DEFINE_RANDOM(randu)
DEFINE_RANDOM(randn)

void setSeed(unsigned long long seed) { check(af_set_seed(seed)); }
unsigned long long getSeed() { return call(af_get_seed); }

}  // namespace af
