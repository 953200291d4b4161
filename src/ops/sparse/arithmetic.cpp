// Entries find their partners by searching one row, so nothing is sorted.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/evaluate.hpp"

namespace flashover::ops {
namespace {

using namespace sparse;

/// Where each entry of `x` is in `other`, as search() gives it.
Array partners(const Compressed& x, const Compressed& other) {
    return search(other, rows_of(x.starts, x.count()), x.indices);
}

Array is_absent(const Array& found) { return less(found, like(found, 0)); }
Array place_of(const Array& found) { return select(is_absent(found), bitwise_not(found), found); }

Compressed unite(Operator apply, const Compressed& a, const Compressed& b) {
    runtime::Device& device = a.values.device();
    const Array in_a = partners(b, a);
    // An entry moves up by the number of those before it that only b has.
    const Array added = starts_of(cast(is_absent(in_a), DType::S32));
    const int64_t count = a.count() + read_integer(part(added, b.count(), 1));
    check_count(count);
    const Array shifts = values_up_to(place_of(in_a), part(added, 1, b.count()), a.count() + 1);
    const Array a_places = add(numbers(device, a.count()), part(shifts, 0, a.count())),
                b_places = add(place_of(in_a), part(added, 0, b.count()));
    plan::evaluate(std::array{a_places, b_places});
    Array indices = plan::allocate(device, DType::S32, {count});
    auto spread = [&](const Compressed& x, const Array& places) {
        Array values = zeros(device, x.values.type(), {count});
        place(indices, places, x.indices);
        place(values, places, x.values);
        return values;
    };
    const Array first = spread(a, a_places), second = spread(b, b_places);
    return {a.rows, a.columns, add(a.starts, pick(added, b.starts)), indices, apply(first, second)};
}

Compressed intersect(Operator apply, const Compressed& a, const Compressed& b) {
    const Array in_b = partners(a, b), is_shared = logical_not(is_absent(in_b));
    const Array kept = where(is_shared);
    return {a.rows, a.columns, pick(starts_of(cast(is_shared, DType::S32)), a.starts),
            pick(a.indices, kept), apply(pick(a.values, kept), pick(b.values, pick(in_b, kept)))};
}

Sparse combine_by(decltype(unite) method, Operator apply, const Sparse& a, const Sparse& b) {
    if (a.rows() != b.rows() || a.columns() != b.columns())
        fail(Cause::Size, "the sparse shapes {} and {} differ", to_string({a.rows(), a.columns()}),
             to_string({b.rows(), b.columns()}));
    plan::require_same_device(a.values(), b.values());
    auto by_rows = [&](const Sparse& first, const Sparse& second) {
        const Compressed made = method(apply, first.by_rows(), second.by_rows());
        plan::evaluate(std::array{made.starts, made.indices, made.values});
        return Sparse(made);
    };
    if (a.format() == Format::Csr) return by_rows(a, b);
    return by_rows(a.transposed(), b.transposed()).transposed().converted(a.format());
}

}  // namespace

Sparse combine_either(Operator apply, const Sparse& a, const Sparse& b) {
    return combine_by(unite, apply, a, b);
}

Sparse combine_both(Operator apply, const Sparse& a, const Sparse& b) {
    return combine_by(intersect, apply, a, b);
}

Array at_entries(const Sparse& matrix, const Array& dense) {
    Shape whole{matrix.rows(), matrix.columns()};
    whole.resize(std::max(dense.rank(), 2), 1);
    if (broadcast_shapes(whole, dense.shape()) != whole)
        fail(Cause::Size, "the shape {} does not broadcast to the sparse shape {}",
             to_string(dense.shape()), to_string(whole));
    plan::require_same_device(matrix.values(), dense);
    if (dense.elements() == 1) return reshape(dense, {1});
    const Array first = zeros(dense.device(), DType::S32, {1});
    const Array rows = dense.extent(0) == 1 ? first : matrix.entry_rows(),
                columns = dense.extent(1) == 1 ? first : matrix.entry_columns();
    const int64_t count = matrix.values().elements();
    return reshape(plan::gather(reshape(dense, {dense.extent(0), dense.extent(1)}), {0, 1},
                                {rows, columns}, {count, 1}),
                   {count});
}

}  // namespace flashover::ops
