#include "ops/linear/matrices.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/shape.hpp"
#include "plan/matrix_library.hpp"
#include "plan/views.hpp"

#include <cfloat>

namespace flashover::ops {
namespace {

std::pair<Array, Array> rows_and_columns(runtime::Device& device, int64_t rows, int64_t columns) {
    const DType type = std::max(rows, columns) <= INT32_MAX ? DType::S32 : DType::S64;
    return {cast(index_along(device, {rows, 1}, 0), type),
            cast(index_along(device, {1, columns}, 1), type)};
}

}  // namespace

Array widened(const Array& x) { return x.type() == DType::F16 ? cast(x, DType::F32) : x; }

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
    const Shape missing{rows - part.extent(0), columns - part.extent(1)};
    if (missing == Shape{0, 0}) return part;
    if (part.is_empty())
        return plan::constant(x.device(), Number(x.type(), 0), plan::batched(x, rows, columns));
    return plan::pad(part, {0, 0}, missing, Border::Zero);
}

Array main_diagonal(const Array& x) {
    const int64_t length = std::min(x.extent(0), x.extent(1));
    const Array index = index_along(x.device(), {length, 1}, 0);
    return plan::gather(x, {0, 1}, {index, index}, plan::batched(x, length));
}

Array identities(const Array& x, int64_t rows, int64_t columns) {
    const auto [row, column] = rows_and_columns(x.device(), rows, columns);
    return plan::broadcast(cast(equal(row, column), x.type()), plan::batched(x, rows, columns));
}

Array keep(const Array& x, Triangle which) {
    const auto [row, column] = rows_and_columns(x.device(), x.extent(0), x.extent(1));
    const Array kept =
        select(which.is_upper ? less_equal(row, column) : less_equal(column, row), x, like(x, 0));
    return which.is_unit ? select(equal(row, column), like(x, 1), kept) : kept;
}

Array nan_unless(const Array& holds, const Array& x) {
    return select(holds, x, like(x, std::numeric_limits<double>::quiet_NaN()));
}

double epsilon(DType type) { return is_double(type) ? DBL_EPSILON : FLT_EPSILON; }

}  // namespace flashover::ops
