// The product of two sparse matrices: list every product of two entries, then sort and sum them.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/patterns.hpp"

namespace flashover::ops {
namespace {

using namespace sparse;

std::vector<int64_t> read_integers(const Array& x) {
    std::vector<int64_t> integers(x.elements());
    plan::to_host(cast(x, DType::S64), integers.data());
    return integers;
}

/// A batch of `rows` rows, whose entries in the left matrix are `indices` and `values`. The
/// products of each entry begin at `firsts`.
Compressed multiply_entries(int64_t rows, const Array& entry_rows, const Array& indices,
                            const Array& values, const Array& firsts, int64_t count,
                            const Compressed& right) {
    const Array entries = rows_of(firsts, count);
    const Array shifts = subtract(pick(right.starts, indices), part(firsts, 0, indices.elements()));
    const Array partners = add(numbers(values.device(), count), pick(shifts, entries));
    const Array product_rows = pick(entry_rows, entries), columns = pick(right.indices, partners),
                products =
                    multiply(widened(pick(values, entries)), widened(pick(right.values, partners)));
    plan::evaluate(std::array{product_rows, columns, products});
    return compress(rows, right.columns, product_rows, columns, products);
}

}  // namespace

Sparse matmul(const Sparse& left, const Sparse& right) {
    if (left.columns() != right.rows())
        fail(Cause::Size, "the shapes {} and {} do not share an inner length",
             to_string({left.rows(), left.columns()}), to_string({right.rows(), right.columns()}));
    plan::require_same_device(left.values(), right.values());
    check_shape({left.rows(), right.columns()});
    const Compressed &a = left.by_rows(), &b = right.by_rows();
    runtime::Device& device = a.values.device();
    const Array firsts = starts_of(cast(pick(lengths_of(b.starts), a.indices), DType::S64));
    const Array entry_rows = rows_of(a.starts, a.count());
    const std::vector<int64_t> entry_at = read_integers(a.starts),
                               product_at = read_integers(pick(firsts, a.starts));

    // The products can far outnumber the entries of all three matrices, so rows go in batches.
    const int64_t budget = device.target.has_thread_groups ? 1 << 24 : 1 << 20;
    std::vector<Array> starts{zeros(device, DType::S32, {1})}, indices{part(a.indices, 0, 0)},
        values{part(a.values, 0, 0)};
    for (int64_t row = 0, end = 0, total = 0; row < a.rows; row = end) {
        end = std::max(row + 1, std::ranges::upper_bound(product_at, product_at[row] + budget) -
                                    product_at.begin() - 1);
        const int64_t entry = entry_at[row], entries = entry_at[end] - entry;
        auto from = [](const Array& x, int64_t origin) {
            return cast(subtract(x, plan::constant(x.device(), Number::integer(x.type(), origin))),
                        DType::S32);
        };
        const Compressed batch = multiply_entries(
            end - row, from(part(entry_rows, entry, entries), row), part(a.indices, entry, entries),
            part(a.values, entry, entries), from(part(firsts, entry, entries + 1), product_at[row]),
            product_at[end] - product_at[row], b);
        check_count(total + batch.count());
        starts.push_back(from(part(batch.starts, 1, batch.rows), -total));
        indices.push_back(batch.indices);
        values.push_back(cast(batch.values, a.values.type()));
        total += batch.count();
    }
    const Compressed made{a.rows, b.columns, join(starts, 0), join(indices, 0), join(values, 0)};
    plan::evaluate(std::array{made.starts, made.indices, made.values});
    return Sparse(made);
}

}  // namespace flashover::ops
