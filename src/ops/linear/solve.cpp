#include "ops/linear/solve.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/factors.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/linear/routines.hpp"
#include "ops/linear/spectra.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/diagonals.hpp"
#include "ops/shape/shape.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using runtime::Routine;

bool holds_anywhere(const Array& x) {
    return plan::first_element(any(flatten(x), {0})).value() != 0.0;
}

/// Checks a system, and gives `method` its two sides in their working type, with equal batches.
template <typename Method>
Array solve_by(const Array& a, const Array& b, Method method) {
    const Array matrices = floating_matrices(a), sides = floating_matrices(b);
    require_same_type(a, b);
    plan::require_same_device(a, b);
    const int64_t rows = a.extent(0), unknowns = a.extent(1), count = b.extent(1);
    const std::optional<Shape> joint =
        broadcast_shapes(plan::batched(a, rows), plan::batched(b, rows, count));
    if (b.extent(0) != rows || !joint)
        fail(Cause::Size, "the shapes {} and {} differ in their rows or batches",
             to_string(a.shape()), to_string(b.shape()));
    const Array all_sides = plan::broadcast(sides, *joint);
    const Shape shape = plan::batched(all_sides, unknowns, count);
    if (a.is_empty() || b.is_empty()) return zeros(a.device(), a.type(), shape);

    // One matrix is factorised once, with the whole batch as its right sides.
    const Array solution =
        plan::batch_count(a) == 1
            ? method(matrices, reshape(sides, plan::batched(a, rows, b.elements() / rows)))
            : method(plan::broadcast(matrices, plan::batched(all_sides, rows, unknowns)),
                     all_sides);
    return rounded_like(reshape(solution, shape), a);
}

Array substitute(const Array& a, const Array& b, Triangle which) {
    return run_routine(
        {.routine = Routine::SolveTriangle, .is_upper = which.is_upper, .is_unit = which.is_unit},
        b, {a})[0];
}

Array substitute(const Array& factors, const Array& swaps, const Array& b) {
    return run_routine({Routine::SolveLu}, b, {factors, swaps})[0];
}

Array apply_q(const Qr& factored, const Array& b, bool is_adjoint) {
    return run_routine({.routine = Routine::ApplyQ,
                        .is_adjoint = is_adjoint,
                        .reflectors = static_cast<int>(factored.scales.extent(0))},
                       b, {factored.factors, factored.scales})[0];
}

/// What rounding may leave of a column that depends on the others, as a share of its size.
double noise_in(const Array& a) {
    return 8 * epsilon(a.type()) * std::sqrt(std::max(a.extent(0), a.extent(1)));
}

struct Attempt {
    Array solution;
    Array is_singular;  // for each matrix
};

Attempt solve_square(const Array& a, const Array& b) {
    const Lu factored = lu(a);
    return {substitute(factored.factors, factored.swaps, b), factored.status};
}

Attempt solve_oblong(const Array& a, const Array& b) {
    const bool is_tall = a.extent(0) > a.extent(1);
    const Qr factored = qr(is_tall ? a : adjoint(a));
    const int64_t side = factored.scales.extent(0), count = b.extent(1);
    const Array r = factored.r(side), sizes = absolute(r);
    // Each column is judged by its own size, so that their units do not matter.
    const Array noise = multiply(transpose(greatest(sizes, {0})), like(sizes, noise_in(a)));
    const Array is_singular = any(less_equal(diagonal(sizes), noise), {0});
    if (is_tall)
        return {substitute(r, corner(apply_q(factored, b, true), side, count), {.is_upper = true}),
                is_singular};
    const Array shortest = corner(substitute(adjoint(r), b, Triangle{}), a.extent(1), count);
    return {apply_q(factored, shortest, false), is_singular};
}

}  // namespace

Array solve(const Array& a, const Array& b) {
    return solve_by(a, b, [](const Array& matrices, const Array& sides) {
        const auto method = matrices.extent(0) == matrices.extent(1) ? solve_square : solve_oblong;
        const auto [solution, is_singular] = method(matrices, sides);
        if (!holds_anywhere(is_singular)) return solution;
        return select(is_singular, matmul(pseudo_inverse(matrices, noise_in(matrices)), sides),
                      solution);
    });
}

Array solve_triangle(const Array& a, const Array& b, Triangle which) {
    require_square(a);
    return solve_by(a, b, [&](const Array& matrices, const Array& sides) {
        return substitute(matrices, sides, which);
    });
}

Array solve_lu(const Array& factors, const Array& swaps, const Array& b) {
    require_square(factors);
    const int64_t size = factors.extent(0);
    if (swaps.type() != DType::S32)
        fail(Cause::MixedTypes, "the pivots are {}, not s32", name(swaps.type()));
    if (swaps.elements() != size * plan::batch_count(factors))
        fail(Cause::Size, "pivots of shape {} do not belong to factors of shape {}",
             to_string(swaps.shape()), to_string(factors.shape()));
    plan::require_same_device(factors, swaps);
    if (holds_anywhere(logical_or(less(swaps, like(swaps, 1)),
                                  less(like(swaps, static_cast<double>(size)), swaps))))
        fail(Cause::Argument, "a pivot is not from 1 to {}; they must be in LAPACK's form", size);
    const Array columns = reshape(swaps, plan::batched(factors, size));
    return solve_by(factors, b, [&](const Array& matrices, const Array& sides) {
        return substitute(matrices, plan::broadcast(columns, plan::batched(matrices, size)), sides);
    });
}

Array inverse(const Array& x) {
    require_square(x);
    const Array matrices = floating_matrices(x);
    const auto [solution, is_singular] =
        solve_square(matrices, identities(matrices, x.extent(0), x.extent(1)));
    return rounded_like(nan_unless(logical_not(is_singular), solution), x);
}

}  // namespace flashover::ops
