#include "ops/linear/matrices.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/diagonals.hpp"
#include "ops/shape/shape.hpp"
#include "plan/matrix_library.hpp"
#include "plan/views.hpp"

#include <cfloat>

namespace flashover::ops {

Array floating_matrices(const Array& x) {
    if (!is_floating(x.type()))
        fail(Cause::Argument, "it needs a matrix of floats, not of {}", name(x.type()));
    return plan::reshape(widened(x), plan::batched(x, x.extent(0), x.extent(1)));
}

void require_square(const Array& x) {
    if (x.extent(0) != x.extent(1))
        fail(Cause::Size, "the matrices of shape {} are not square", to_string(x.shape()));
}

void require_same_type(const Array& a, const Array& b) {
    if (a.type() != b.type())
        fail(Cause::MixedTypes, "the types {} and {} differ", name(a.type()), name(b.type()));
}

Array rounded_like(const Array& result, const Array& x) {
    return x.type() == DType::F16 && result.type() == DType::F32 ? cast(result, DType::F16)
                                                                 : result;
}

Array adjoint(const Array& x) { return transpose(conjugate(x)); }

Array corner(const Array& x, int64_t rows, int64_t columns) {
    const Array part =
        slice(x, {{0, std::min(rows, x.extent(0))}, {0, std::min(columns, x.extent(1))}});
    return pad(part, {}, {rows - part.extent(0), columns - part.extent(1)}, Edge::Zero);
}

Array identities(const Array& x, int64_t rows, int64_t columns) {
    return identity(x.device(), x.type(), plan::batched(x, rows, columns));
}

Array keep(const Array& x, Triangle which) {
    return (which.is_upper ? upper_triangle : lower_triangle)(x, which.is_unit);
}

Array nan_unless(const Array& holds, const Array& x) {
    return select(holds, x, like(x, std::numeric_limits<double>::quiet_NaN()));
}

double epsilon(DType type) { return is_double(type) ? DBL_EPSILON : FLT_EPSILON; }

}  // namespace flashover::ops
