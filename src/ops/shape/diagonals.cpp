#include "ops/shape/diagonals.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/shape.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

/// Each element's row and column, in one type.
std::pair<Array, Array> rows_and_columns(runtime::Device& device, Shape shape) {
    shape.resize(2, 1);
    const DType type = std::max(shape[0], shape[1]) <= INT32_MAX ? DType::S32 : DType::S64;
    return {cast(index_along(device, {shape[0], 1}, 0), type),
            cast(index_along(device, {1, shape[1]}, 1), type)};
}

Array is_diagonal(runtime::Device& device, const Shape& shape) {
    const auto [row, column] = rows_and_columns(device, shape);
    return equal(row, column);
}

Array triangle(const Array& x, bool is_upper, bool has_unit_diagonal) {
    const auto [row, column] = rows_and_columns(x.device(), x.shape());
    const Array kept = has_unit_diagonal ? select(equal(row, column), like(x, 1), x) : x;
    return select(is_upper ? less_equal(row, column) : less_equal(column, row), kept, like(x, 0));
}

}  // namespace

Array identity(runtime::Device& device, DType type, const Shape& shape) {
    const Array ones = plan::constant(device, Number(type, 1), shape);
    return select(is_diagonal(device, shape), ones, like(ones, 0));
}

Array diagonal(const Array& x, int64_t offset) {
    const int64_t within = std::clamp(offset, -x.extent(0), x.extent(1));
    const int64_t row = std::max<int64_t>(-within, 0), column = std::max<int64_t>(within, 0);
    const int64_t length = std::min(x.extent(0) - row, x.extent(1) - column);
    Shape shape = x.shape();
    shape.resize(std::max(x.rank(), 2), 1);
    shape[0] = length;
    shape[1] = 1;
    if (elements(shape) == 0) return zeros(x.device(), x.type(), shape);

    const Array square = slice(x, {{row, length}, {column, length}});
    if (length == 1) return plan::reshape(square, shape);
    const Array index = count_along(square, 0, length);
    return plan::gather(square, {1}, {index}, shape);
}

Array diagonal_matrix(const Array& columns, int64_t offset) {
    if (columns.extent(1) != 1)
        fail(Cause::Size, "the shape {} is not that of columns", to_string(columns.shape()));
    const int64_t above = std::max<int64_t>(offset, 0), below = above - offset;
    const Shape square{columns.extent(0), columns.extent(0)};
    return pad(select(is_diagonal(columns.device(), square), columns, like(columns, 0)),
               {below, above}, {above, below}, Edge::Zero);
}

Array lower_triangle(const Array& x, bool has_unit_diagonal) {
    return triangle(x, false, has_unit_diagonal);
}

Array upper_triangle(const Array& x, bool has_unit_diagonal) {
    return triangle(x, true, has_unit_diagonal);
}

}  // namespace flashover::ops
