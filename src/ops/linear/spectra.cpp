#include "ops/linear/spectra.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/matrix_library.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using runtime::Routine;

/// Returns the changed matrices and the blanks. An iteration may never end on a NaN, so the library
/// does not see one.
std::vector<Array> iterate(Routine routine, Vectors wanted, const Array& x,
                           const SmallVector<plan::Blank>& blanks) {
    const Array matrices = floating_matrices(x);
    const Array is_finite = logical_not(logical_or(is_nan(matrices), is_infinite(matrices)));
    std::vector<Array> made =
        plan::factorise({.routine = routine, .vectors = wanted},
                        select(is_finite, matrices, like(matrices, 0)), {}, blanks);
    const Array has_worked = logical_and(all(is_finite, {0, 1}), logical_not(made.back()));
    made.pop_back();
    for (Array& result : made) result = rounded_like(nan_unless(has_worked, result), x);
    return made;
}

void check_tolerance(double tolerance) {
    if (!(tolerance >= 0)) fail(Cause::Argument, "the tolerance {} is not 0 or more", tolerance);
}

Array first_row(const Array& x) { return corner(x, 1, x.extent(1)); }

}  // namespace

Svd svd(const Array& x, Vectors wanted) {
    const int64_t rows = x.extent(0), columns = x.extent(1);
    if (rows < columns) {
        const Svd turned = svd(transpose(x), wanted);
        return {transpose(turned.right), turned.values, transpose(turned.left)};
    }
    const DType type = widened(x).type();
    const int64_t rights = wanted == Vectors::None ? 0 : columns;
    const int64_t lefts = wanted == Vectors::Full ? rows : rights;
    const auto made =
        iterate(Routine::Svd, wanted, x,
                {{real_type(type), columns}, {type, rows, lefts}, {type, rights, columns}});
    return {x.is_empty() ? identities(x, rows, lefts) : made[2], made[1], made[3]};
}

Eigen symmetric_eigen(const Array& x, bool wants_vectors) {
    require_square(x);
    const int64_t size = x.extent(0);
    const auto made =
        iterate(Routine::SymmetricEigen, wants_vectors ? Vectors::Full : Vectors::None, keep(x, {}),
                {{real_type(widened(x).type()), size}});
    return {made[1], corner(made[0], size, wants_vectors ? size : 0)};
}

Eigen eigen(const Array& x, bool wants_vectors) {
    require_square(x);
    const int64_t size = x.extent(0);
    const DType type = complex_type(x.type());
    const auto made = iterate(Routine::Eigen, wants_vectors ? Vectors::Full : Vectors::None, x,
                              {{type, size}, {type, size, wants_vectors ? size : 0}});
    return {made[1], made[2]};
}

Array pseudo_inverse(const Array& x, double cutoff) {
    check_tolerance(cutoff);
    const auto [left, values, right] = svd(floating_matrices(x), Vectors::Thin);
    const Array is_noise = less_equal(values, multiply(first_row(values), like(values, cutoff)));
    const Array inverses = select(is_noise, like(values, 0), divide(like(values, 1), values));
    return rounded_like(
        matmul(adjoint(right), multiply(cast(inverses, left.type()), adjoint(left))), x);
}

Array matrix_rank(const Array& x, double tolerance) {
    check_tolerance(tolerance);
    const Array values = svd(floating_matrices(x), Vectors::None).values;
    const double noise =
        epsilon(values.type()) * (4 + std::sqrt(std::max(x.extent(0), x.extent(1))) / 2);
    const Array least_kept =
        maximum(multiply(first_row(values), like(values, noise)), like(values, tolerance));
    return sum(cast(less(least_kept, values), DType::S32), {0});
}

}  // namespace flashover::ops
