#include "ops/linear/factors.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/routines.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/diagonals.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"

namespace flashover::ops {
namespace {

using runtime::Routine;

int64_t lesser_side(const Array& x) { return std::min(x.extent(0), x.extent(1)); }

/// 1, 2, 3 and so on down a column as long as that of `x`.
Array places_in(const Array& x) {
    const Array index = index_along(x.device(), {x.extent(0), 1}, 0);
    return add(index, like(index, 1));
}

void apply_swaps(const ir::Task& task) {
    const ir::Source& swaps = task.input(0);
    const ir::Sink& order = task.output(0);
    const ir::Value item = task.index(0);
    task.loop(0, swaps.extent(0), [&](ir::Value row) {
        // A library's search for a pivot among NaNs may find anything.
        const ir::Value other =
            minimum(maximum(task.as_index(swaps({row, item}).real), 1), order.extent(0)) - 1;
        const ir::Element first = order({row, item}), second = order({other, item});
        order.set({row, item}, second);
        order.set({other, item}, first);
    });
}

}  // namespace

Lu lu(const Array& x) {
    const auto made =
        run_routine({Routine::Lu}, floating_matrices(x), {}, {{DType::S32, lesser_side(x)}});
    return {rounded_like(made[0], x), made[1], made[2]};
}

Array Lu::lower() const {
    return keep(corner(factors, factors.extent(0), lesser_side(factors)), {.is_unit = true});
}

Array Lu::upper() const {
    return keep(corner(factors, lesser_side(factors), factors.extent(1)), {.is_upper = true});
}

Array Lu::order() const {
    static constexpr ir::Procedure swapping{"apply_swaps", 200, apply_swaps};
    const int64_t rows = factors.extent(0), batch = plan::batch_count(factors);
    Array result = index_along(factors.device(), {rows, batch}, 0);
    const Array columns = reshape(swaps, {swaps.extent(0), batch});
    if (!swaps.is_empty()) plan::run(swapping, {batch}, {columns}, {result});
    return reshape(result, plan::batched(factors, rows));
}

Cholesky cholesky(const Array& x, bool is_upper) {
    require_square(x);
    const auto made =
        run_routine({.routine = Routine::Cholesky, .is_upper = is_upper}, floating_matrices(x), {});
    const Array &factor = made[0], &status = made[1];
    if (x.is_empty()) return {x, status};
    // Not every library counts a NaN as a failure.
    const Array none = like(status, INT32_MAX);
    const Array first_nan = least(select(is_nan(diagonal(factor)), places_in(x), none), {0});
    const Array first = minimum(first_nan, select(status, status, none));
    return {rounded_like(factor, x), select(equal(first, none), like(status, 0), first)};
}

Qr qr(const Array& x) {
    const Array matrices = floating_matrices(x);
    const auto made = run_routine({Routine::Qr}, matrices, {}, {{matrices.type(), lesser_side(x)}});
    return {rounded_like(made[0], x), rounded_like(made[1], x)};
}

Array Qr::q(int64_t columns) const {
    const int64_t rows = factors.extent(0);
    if (scales.is_empty()) return identities(factors, rows, columns);
    const Array wide_scales = widened(scales);
    const auto made =
        run_routine({.routine = Routine::FormQ, .reflectors = static_cast<int>(scales.extent(0))},
                    corner(widened(factors), rows, columns), {wide_scales});
    return rounded_like(made[0], factors);
}

Array Qr::r(int64_t rows) const {
    return keep(corner(factors, rows, factors.extent(1)), {.is_upper = true});
}

Array determinant(const Array& x) {
    require_square(x);
    const auto [factors, swaps, status] = lu(floating_matrices(x));
    Array pivots = diagonal(factors);
    if (x.device().target.has_doubles)
        pivots = cast(pivots, is_complex(x.type()) ? DType::C64 : DType::F64);
    const Array zero = like(pivots, 0);
    const Array signed_pivots = select(equal(swaps, places_in(x)), pivots, subtract(zero, pivots));
    // The other pivots may overflow, and infinity times zero is not zero.
    return select(status, zero, product(signed_pivots, {0}));
}

}  // namespace flashover::ops
