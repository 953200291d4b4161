#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"

#include <af/arith.h>
#include <af/data.h>

using namespace flashover;
using namespace flashover::api;

namespace {

Number to_number(DType type, double value) { return {type, value}; }
Number to_number(DType type, long long value) { return Number::integer(type, value); }

Number to_number(DType type, unsigned long long value) {
    return is_floating(type) ? Number(type, static_cast<double>(value))
                             : Number::integer(type, static_cast<int64_t>(value));
}

template <typename Scalar>
Array beside(const Array& x, Scalar value) {
    return plan::constant(x.device(), to_number(x.type(), value));
}

int to_axis(unsigned axis) { return static_cast<int>(axis); }

}  // namespace

af_err af_constant(af_array* out, double value, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] {
        return plan::constant(active_device(), Number(to_type(type), value), to_shape(rank, dims));
    });
}

af_err af_constant_complex(af_array* out, double real, double imaginary, unsigned rank,
                           const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] {
        if (!is_complex(to_type(type)))
            fail(Cause::Type, "{} is not a complex type", name(to_type(type)));
        return plan::constant(active_device(), Number(to_type(type), {real, imaginary}),
                              to_shape(rank, dims));
    });
}

af_err af_constant_long(af_array* out, long long value, unsigned rank, const dim_t* dims) {
    return give(__func__, out, [&] {
        return plan::constant(active_device(), to_number(DType::S64, value), to_shape(rank, dims));
    });
}

af_err af_constant_ulong(af_array* out, unsigned long long value, unsigned rank,
                         const dim_t* dims) {
    return give(__func__, out, [&] {
        return plan::constant(active_device(), to_number(DType::U64, value), to_shape(rank, dims));
    });
}

af_err af_range(af_array* out, unsigned rank, const dim_t* dims, int axis, af_dtype type) {
    return give(__func__, out, [&] {
        return ops::cast(ops::index_along(active_device(), to_shape(rank, dims), std::max(axis, 0)),
                         to_type(type));
    });
}

af_err af_iota(af_array* out, unsigned rank, const dim_t* dims, unsigned repeats_rank,
               const dim_t* repeats, af_dtype type) {
    return give(__func__, out, [&] {
        return ops::cast(ops::tile(ops::flat_index(active_device(), to_shape(rank, dims)),
                                   to_shape(repeats_rank, repeats)),
                         to_type(type));
    });
}

af_err af_tile(af_array* out, af_array x, unsigned r0, unsigned r1, unsigned r2, unsigned r3) {
    return give(__func__, out, [&] { return ops::tile(get(x), {r0, r1, r2, r3}); });
}

af_err af_reorder(af_array* out, af_array x, unsigned a0, unsigned a1, unsigned a2, unsigned a3) {
    return give(__func__, out, [&] {
        return ops::permute(get(x), {to_axis(a0), to_axis(a1), to_axis(a2), to_axis(a3)});
    });
}

af_err af_moddims(af_array* out, af_array x, unsigned rank, const dim_t* dims) {
    return give(__func__, out,
                [&] { return rank == 0 ? get(x) : ops::reshape(get(x), to_shape(rank, dims)); });
}

af_err af_flat(af_array* out, af_array x) {
    return give(__func__, out, [&] { return ops::reshape(get(x), {get(x).elements(), 1, 1, 1}); });
}

af_err af_flip(af_array* out, af_array x, unsigned axis) {
    return give(__func__, out, [&] { return ops::flip(get(x), to_axis(axis)); });
}

af_err af_select(af_array* out, af_array condition, af_array then, af_array otherwise) {
    return give(__func__, out, [&] {
        const DType type = promote(get(then).type(), get(otherwise).type());
        return ops::select(get(condition), ops::cast(get(then), type),
                           ops::cast(get(otherwise), type));
    });
}

#define DEFINE_SCALAR_SELECTS(ending, Scalar)                                                 \
    af_err af_select_scalar_r##ending(af_array* out, af_array condition, af_array then,       \
                                      Scalar otherwise) {                                     \
        return give(__func__, out, [&] {                                                      \
            return ops::select(get(condition), get(then), beside(get(then), otherwise));      \
        });                                                                                   \
    }                                                                                         \
    af_err af_select_scalar_l##ending(af_array* out, af_array condition, Scalar then,         \
                                      af_array otherwise) {                                   \
        return give(__func__, out, [&] {                                                      \
            return ops::select(get(condition), beside(get(otherwise), then), get(otherwise)); \
        });                                                                                   \
    }

DEFINE_SCALAR_SELECTS(, double)
DEFINE_SCALAR_SELECTS(_long, long long)
DEFINE_SCALAR_SELECTS(_ulong, unsigned long long)
