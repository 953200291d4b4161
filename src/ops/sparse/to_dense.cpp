#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/collective.hpp"

namespace flashover::ops {
namespace {

using namespace sparse;
using ir::Value;

/// The setting says whether entries may repeat.
void scatter_entry(const ir::Task& task) {
    const Value entry = task.index(0);
    const ir::Indices at{task.input(0)({entry}).real, task.input(1)({entry}).real};
    if (task.setting(0) != 0)
        task.output(0).update(at, ir::Update::Add, task.input(2)({entry}));
    else
        task.output(0).set(at, task.input(2)({entry}));
}

constexpr int64_t lanes = 128, piece_rows = 8192;

/// The lanes take the rows of a piece of one column in turn, and each walks all of its entries.
void sweep_piece(const ir::Task& task) {
    const ir::Source &indices = task.input(1), &values = task.input(2);
    const ir::Sink& dense = task.output(0);
    const Value piece = task.index(1), column = task.index(2);
    const Value found = task.input(3)({piece, column}).real, end = task.input(0)({column + 1}).real;
    const Value first = piece * piece_rows + task.index(0);
    auto row_at = [&](Value entry) {
        return select(entry < end, indices({select(entry < end, entry, 0)}).real, INT32_MAX);
    };
    const ir::Variable entry(select(found < 0, found ^ -1, found)), next(row_at(entry.value()));
    task.loop(
        0, minimum((dense.extent(0) - first + (lanes - 1)) / lanes, piece_rows / lanes),
        [&](Value step) {
            const Value row = convert(first + step * lanes, ir::Scalar::S32);
            task.loop_while([&] { return next.value() < row; },
                            [&] {
                                entry.set(entry.value() + 1);
                                next.set(row_at(entry.value()));
                            });
            const ir::Variable element(ir::Element::constant(task.builder(), values.type(), 0));
            task.when(equal(next.value(), row), [&] { element.set(values({entry.value()})); });
            dense.set({row, column}, element.get());
        });
}

/// Writes every element once. Scattering would fetch back memory that was only just cleared.
Array sweep(const Compressed& by_columns) {
    static constexpr ir::Procedure sweeping{"sweep_columns", 200, sweep_piece};
    runtime::Device& device = by_columns.values.device();
    const int64_t rows = by_columns.columns, columns = by_columns.rows,
                  pieces = divide_up(rows, piece_rows);
    const Shape flat{pieces * columns};
    const Array piece = plan::coordinate(device, flat, {1}, 1, pieces),
                column = plan::coordinate(device, flat, {1}, pieces);
    const Array firsts = reshape(
        search(by_columns, column, multiply(piece, like(piece, piece_rows))), {pieces, columns});
    Array dense = plan::allocate(device, by_columns.values.type(), {rows, columns});
    plan::run(sweeping, {lanes, pieces, columns},
              {by_columns.starts, by_columns.indices, by_columns.values, firsts}, {dense});
    return dense;
}

}  // namespace

Array Sparse::to_dense() const {
    // A sweep repays its walks where few elements are entries, and threads are many.
    if (const Compressed* ordered = by_columns_.find();
        ordered != nullptr && values_.device().target.has_thread_groups && rows_ >= 8 * lanes &&
        ordered->count() > 0 && ordered->count() <= rows_ * columns_ / 64)
        return sweep(*ordered);

    static constexpr ir::Procedure scattering{"scatter_entries", 20, scatter_entry};
    const Array values = may_repeat_ ? widened(values_) : values_;
    const Array rows = entry_rows(), columns = entry_columns();
    Array dense = zeros(values.device(), values.type(), {rows_, columns_});
    plan::run(scattering, values.shape(), {rows, columns, values}, {dense}, {may_repeat_ ? 1 : 0});
    return cast(dense, values_.type());
}

}  // namespace flashover::ops
