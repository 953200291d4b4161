#include "api/c/boundary.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/diagonals.hpp"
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

Shape to_widths(unsigned count, const dim_t* widths) {
    if (count < 1 || count > rank) fail(Cause::Size, "{} widths are not from 1 to 4", count);
    Shape all(&required(widths, "the widths"), widths + count);
    ops::check_widths(all);
    return all;
}

ops::Edge to_edge(af_border_type border) {
    switch (border) {
    case AF_PAD_ZERO: return ops::Edge::Zero;
    case AF_PAD_SYM: return ops::Edge::Symmetric;
    case AF_PAD_CLAMP_TO_EDGE: return ops::Edge::Clamp;
    case AF_PAD_PERIODIC: return ops::Edge::Periodic;
    }
    fail(Cause::Argument, "{} is not a type of border", static_cast<int>(border));
}

void replace(Array& x, const Array& keep, const Array& otherwise) {
    if (keep.is_empty()) return;
    require_no_loss(otherwise, x.type());
    const Array result = ops::select(keep, x, ops::cast(otherwise, x.type()));
    if (result.shape() != x.shape())
        fail(Cause::Size, "a condition of shape {} and values of shape {} do not fit the shape {}",
             to_string(keep.shape()), to_string(otherwise.shape()), to_string(x.shape()));
    ops::assign(x, {}, result);
}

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

af_err af_identity(af_array* out, unsigned rank, const dim_t* dims, af_dtype type) {
    return give(__func__, out, [&] {
        return ops::identity(active_device(), to_type(type), to_shape(rank, dims));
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
    return give(__func__, out, [&] { return as_column(get(x)); });
}

af_err af_flip(af_array* out, af_array x, unsigned axis) {
    return give(__func__, out, [&] { return ops::flip(get(x), to_axis(axis)); });
}

af_err af_join(af_array* out, int axis, af_array first, af_array second) {
    return give(__func__, out, [&] { return ops::join({get(first), get(second)}, axis); });
}

af_err af_join_many(af_array* out, int axis, unsigned count, const af_array* parts) {
    return give(__func__, out, [&] {
        std::vector<Array> all;
        for (unsigned i = 0; i < count; ++i)
            all.push_back(get((&required(parts, "the arrays"))[i]));
        return ops::join(all, axis);
    });
}

af_err af_shift(af_array* out, af_array x, int by0, int by1, int by2, int by3) {
    return give(__func__, out, [&] { return ops::shift(get(x), {by0, by1, by2, by3}); });
}

af_err af_pad(af_array* out, af_array x, unsigned before_count, const dim_t* before,
              unsigned after_count, const dim_t* after, af_border_type border) {
    return give(__func__, out, [&] {
        const Shape low = to_widths(before_count, before), high = to_widths(after_count, after);
        const ops::Edge edge = to_edge(border);
        return get(x).is_empty() ? get(x) : ops::pad(get(x), low, high, edge);
    });
}

af_err af_diag_create(af_array* out, af_array columns, int offset) {
    return give(__func__, out, [&] {
        const Array& x = get(columns);
        if (x.is_empty()) return tidy_empty(x);
        if (x.extent(3) > 1)
            fail(Cause::Size, "the matrices for the shape {} would need five axes",
                 to_string(x.shape()));
        return ops::diagonal_matrix(ops::permute(x, {0, 3, 1, 2}), offset);
    });
}

af_err af_diag_extract(af_array* out, af_array x, int offset) {
    return give(__func__, out, [&] {
        return get(x).is_empty() ? tidy_empty(get(x)) : ops::diagonal(get(x), offset);
    });
}

af_err af_lower(af_array* out, af_array x, bool has_unit_diagonal) {
    return give(__func__, out, [&] { return ops::lower_triangle(get(x), has_unit_diagonal); });
}

af_err af_upper(af_array* out, af_array x, bool has_unit_diagonal) {
    return give(__func__, out, [&] { return ops::upper_triangle(get(x), has_unit_diagonal); });
}

af_err af_replace(af_array x, af_array keep, af_array otherwise) {
    return guard(__func__, [&] { replace(get(x), get(keep), get(otherwise)); });
}

af_err af_select(af_array* out, af_array condition, af_array then, af_array otherwise) {
    return give(__func__, out, [&] {
        const DType type = promote(get(then).type(), get(otherwise).type());
        return ops::select(get(condition), ops::cast(get(then), type),
                           ops::cast(get(otherwise), type));
    });
}

#define DEFINE_SCALAR_SELECTS(ending, Scalar)                                                   \
    af_err af_select_scalar_r##ending(af_array* out, af_array condition, af_array then,         \
                                      Scalar otherwise) {                                       \
        return give(__func__, out, [&] {                                                        \
            return ops::select(get(condition), get(then), beside(get(then), otherwise));        \
        });                                                                                     \
    }                                                                                           \
    af_err af_select_scalar_l##ending(af_array* out, af_array condition, Scalar then,           \
                                      af_array otherwise) {                                     \
        return give(__func__, out, [&] {                                                        \
            return ops::select(get(condition), beside(get(otherwise), then), get(otherwise));   \
        });                                                                                     \
    }                                                                                           \
    af_err af_replace_scalar##ending(af_array x, af_array keep, Scalar otherwise) {             \
        return guard(__func__, [&] { replace(get(x), get(keep), beside(get(x), otherwise)); }); \
    }

DEFINE_SCALAR_SELECTS(, double)
DEFINE_SCALAR_SELECTS(_long, long long)
DEFINE_SCALAR_SELECTS(_ulong, unsigned long long)
