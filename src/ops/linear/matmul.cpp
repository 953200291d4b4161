#include "ops/linear/matmul.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/reduce/reduce.hpp"
#include "plan/matrix_library.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

/// A fold over all pairs, which fuses with what makes its operands and with what uses it.
Array contract(const Array& left, const Array& right, const Shape& shape) {
    const int rank = count_of(shape);
    auto with_depth_last = [&](const Array& matrix, int depth_axis) {
        plan::View view = plan::View::whole(matrix.shape());
        view.add(std::exchange(view.shape[depth_axis], 1), depth_axis);
        return plan::view(matrix, view);
    };
    Shape pairs = shape;
    pairs.push_back(left.extent(1));
    const Array first = with_depth_last(left, 1), second = with_depth_last(right, 0);
    return plan::reshape(plan::fold(sum_of_products, pairs, {rank}, {first, second}), shape);
}

}  // namespace

Array matmul(const Array& left, const Array& right) {
    if (left.extent(1) != right.extent(0))
        fail(Cause::Size, "the shapes {} and {} do not share an inner length",
             to_string(left.shape()), to_string(right.shape()));
    Shape rows = left.shape(), columns = right.shape();
    rows[1] = columns[0] = 1;
    const std::optional<Shape> shape = broadcast_shapes(rows, columns);
    if (!shape)
        fail(Cause::Size, "the shapes {} and {} have different batches", to_string(left.shape()),
             to_string(right.shape()));
    plan::require_same_device(left, right);
    if (left.is_empty() || right.is_empty()) return zeros(left.device(), left.type(), *shape);

    // A library gains nothing on tiny matrices or with a vector, and little when the result is
    // small.
    const bool is_tiny = std::max({left.extent(0), left.extent(1), right.extent(1)}) <= 8;
    const bool is_thin = is_tiny || left.extent(0) == 1 || right.extent(1) == 1;
    const bool is_small =
        left.extent(0) * right.extent(1) <= 1024 && (plan::is_lazy(left) || plan::is_lazy(right));
    rows = columns = *shape;
    rows[1] = columns[0] = left.extent(1);
    const Array lefts = plan::broadcast(left, rows), rights = plan::broadcast(right, columns);
    if (!is_thin && !is_small && plan::suits_matrix_library(lefts, rights))
        return plan::multiply_by_library(lefts, rights);
    if (left.type() == DType::F16) return cast(matmul(widened(left), widened(right)), DType::F16);
    return contract(left, right, *shape);
}

Array dot(const Array& left, const Array& right, int axis) {
    if (left.is_empty()) return sum(left, {axis});
    const Array first = widened(left), second = widened(right);
    return cast(plan::fold(sum_of_products, left.shape(), {axis}, {first, second}), left.type());
}

}  // namespace flashover::ops
