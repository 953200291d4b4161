#include "ops/sparse/compressed.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <bit>

namespace flashover::ops::sparse {
namespace {

using ir::Value;

/// Whether each element is the last of a run of equal ones.
Array ends_run(const Array& x) {
    const int64_t count = x.elements();
    if (count == 1) return like(cast(x, DType::B8), 1);
    const Array continues = equal(part(x, 0, count - 1), part(x, 1, count - 1));
    return logical_not(plan::pad(continues, {0}, {1}, Border::Zero));
}

bool strictly_ascends(const Array& x) {
    const int64_t pairs = x.elements() - 1;
    return pairs < 1 || read_integer(all(less(part(x, 0, pairs), part(x, 1, pairs)), {0})) != 0;
}

/// Entries that are in order already.
Compressed assemble(int64_t rows, int64_t columns, const Array& entry_rows, const Array& indices,
                    const Array& values) {
    const Array entries = numbers(values.device(), values.elements()), one = like(entries, 1);
    const Array ends = values_up_to(add(entry_rows, one), add(entries, one), rows + 1);
    plan::evaluate(std::array{ends, indices, values});
    return {rows, columns, ends, indices, values};
}

void search_row(const ir::Task& task) {
    const ir::Source &starts = task.input(0), &indices = task.input(1);
    const Value item = task.index(0), row = task.input(2)({item}).real,
                column = task.input(3)({item}).real;
    const Value end = starts({row + 1}).real;
    const ir::Variable low(starts({row})), high(end);
    task.loop_while([&] { return low.value() < high.value(); },
                    [&] {
                        const Value middle = low.value() + ((high.value() - low.value()) >> 1);
                        const Value is_before = indices({middle}).real < column;
                        low.set(select(is_before, middle + 1, low.value()));
                        high.set(select(is_before, high.value(), middle));
                    });
    const Value at = low.value();
    const ir::Variable found(at ^ -1);
    task.when(at < end, [&] { found.set(select(equal(indices({at}).real, column), at, at ^ -1)); });
    task.output(0).set({item}, found.get());
}

/// Counts each column's entries, and then deals them out. One thread does that sooner than a few
/// can sort them.
void deal_by_column(const ir::Task& task) {
    const ir::Source &starts = task.input(0), &indices = task.input(1);
    const ir::Sink& next = task.output(0);
    // Each count goes two places up. Dealing then moves each column's start to that of the next.
    task.loop(0, indices.extent(0), [&](Value entry) {
        const Value at = task.as_index(indices({entry}).real) + 2;
        next.set({at}, {DType::S32, next({at}).real + 1});
    });
    task.loop(2, next.extent(0), [&](Value at) {
        next.set({at}, {DType::S32, next({at}).real + next({at - 1}).real});
    });
    task.loop(0, starts.extent(0) - 1, [&](Value row) {
        task.loop(starts({row}).real, starts({row + 1}).real, [&](Value entry) {
            const Value at = indices({entry}).real + 1, slot = next({at}).real;
            next.set({at}, {DType::S32, slot + 1});
            task.output(1).set({slot}, {DType::S32, convert(row, ir::Scalar::S32)});
            task.output(2).set({slot}, task.input(2)({entry}));
        });
    });
}

}  // namespace

Compressed compress(int64_t rows, int64_t columns, const Array& entry_rows,
                    const Array& entry_columns, const Array& values) {
    if (values.is_empty()) return assemble(rows, columns, entry_rows, entry_columns, values);
    auto bits_of = [](int64_t length) { return std::bit_width(static_cast<uint64_t>(length - 1)); };
    const DType type = bits_of(rows) + bits_of(columns) <= 32 ? DType::U32 : DType::U64;
    const Array shift = plan::constant(values.device(), Number::integer(type, bits_of(columns)));
    const Array given =
        bitwise_or(shift_left(cast(entry_rows, type), shift), cast(entry_columns, type));
    if (strictly_ascends(given)) return assemble(rows, columns, entry_rows, entry_columns, values);

    auto [keys, sums] = sort_by_key(given, values, 0, Order::Ascending);
    if (const Array lasts = where(ends_run(keys)); lasts.elements() < values.elements()) {
        sums = scan_by_key(keys, widened(sums), 0, Running::Sum, Prefix::Inclusive);
        sums = cast(pick(sums, lasts), values.type());
        keys = pick(keys, lasts);
    }
    const Array high = shift_right(keys, shift);
    return assemble(rows, columns, cast(high, DType::S32),
                    cast(bitwise_xor(keys, shift_left(high, shift)), DType::S32), sums);
}

Compressed compress(const Array& dense) {
    const int64_t rows = dense.extent(0), columns = dense.extent(1);
    const Array is_kept = ops::transpose(cast(dense, DType::B8));
    const Array places = where(is_kept, dense.elements() <= UINT32_MAX ? DType::U32 : DType::S64);
    check_count(places.elements());
    const Array width = like(places, static_cast<double>(columns)),
                quotients = divide(places, width);
    const Array entry_rows = cast(quotients, DType::S32),
                indices = cast(subtract(places, multiply(quotients, width)), DType::S32);
    plan::evaluate(std::array{entry_rows, indices});
    const Shape shape{places.elements(), 1};
    return assemble(
        rows, columns, entry_rows, indices,
        reshape(plan::gather(dense, {0, 1}, {entry_rows, indices}, shape), places.shape()));
}

Compressed transpose(const Compressed& x) {
    if (x.count() == 0) return assemble(x.columns, x.rows, x.indices, x.indices, x.values);
    if (runtime::Device& device = x.values.device(); !device.target.has_thread_groups) {
        static constexpr ir::Procedure dealing{"deal_by_column", 1, deal_by_column};
        Array starts = zeros(device, DType::S32, {x.columns + 2}),
              rows = plan::allocate(device, DType::S32, {x.count()}),
              values = plan::allocate(device, x.values.type(), {x.count()});
        plan::run(dealing, {1}, {x.starts, x.indices, x.values}, {starts, rows, values});
        return {x.columns, x.rows, part(starts, 0, x.columns + 1), rows, values};
    }
    // The sort is stable, so the rows stay in order within each column.
    const auto [columns, places] = sort_with_places(x.indices, 0, Order::Ascending);
    return assemble(x.columns, x.rows, columns, pick(rows_of(x.starts, x.count()), places),
                    pick(x.values, places));
}

Array search(const Compressed& x, const Array& rows, const Array& columns) {
    static constexpr ir::Procedure searching{"search_row", 30, search_row};
    Array found = plan::allocate(rows.device(), DType::S32, rows.shape());
    plan::run(searching, rows.shape(), {x.starts, x.indices, rows, columns}, {found});
    return found;
}

bool is_ordered(const Array& starts, const Array& indices) {
    const int64_t pairs = indices.elements() - 1;
    if (pairs < 1) return true;
    // They may fall only where a row begins, so count the falls there and everywhere.
    auto count = [](const Array& x) { return sum(cast(x, DType::S32), {0}); };
    const Array firsts = part(starts, 0, starts.elements() - 1), one = like(starts, 1);
    const Array inner = minimum(maximum(firsts, one), like(starts, static_cast<double>(pairs)));
    const Array allowed =
        logical_and(logical_and(firsts, lengths_of(starts)),
                    less_equal(pick(indices, inner), pick(indices, subtract(inner, one))));
    const Array falls = less_equal(part(indices, 1, pairs), part(indices, 0, pairs));
    return read_integer(equal(count(falls), count(allowed))) != 0;
}

Array values_up_to(const Array& keys, const Array& values, int64_t length) {
    Array marks = zeros(keys.device(), DType::S32, {length});
    if (keys.is_empty()) return marks;
    place(marks, select(ends_run(keys), keys, like(keys, -1)), values);
    return scan(marks, 0, Running::Greatest);
}

Array rows_of(const Array& starts, int64_t count) {
    Array firsts = zeros(starts.device(), DType::S32, {count});
    if (count == 0) return firsts;
    const int64_t rows = starts.elements() - 1;
    place(firsts, select(lengths_of(starts), part(starts, 0, rows), like(starts, -1)),
          numbers(starts.device(), rows));
    return scan(firsts, 0, Running::Greatest);
}

Array starts_of(const Array& lengths) {
    if (lengths.is_empty()) return zeros(lengths.device(), lengths.type(), {1});
    return scan(plan::pad(lengths, {1}, {0}, Border::Zero), 0);
}

Array lengths_of(const Array& starts) {
    const int64_t rows = starts.elements() - 1;
    return subtract(part(starts, 1, rows), part(starts, 0, rows));
}

void place(Array& target, const Array& places, const Array& values) {
    static constexpr ir::Procedure placing{
        "place", 6, [](const ir::Task& task) {
            const Value item = task.index(0), at = task.input(0)({item}).real;
            task.when(at >= 0, [&] { task.output(0).set({at}, task.input(1)({item})); });
        }};
    plan::run(placing, places.shape(), {places, values}, {target});
}

Array pick(const Array& x, const Array& places) {
    return plan::gather(x, {0}, {places}, places.shape());
}

Array part(const Array& x, int64_t first, int64_t count) { return slice(x, {{first, count}}); }

Array numbers(runtime::Device& device, int64_t count) { return flat_index(device, {count}); }

int64_t read_integer(const Array& x) { return static_cast<int64_t>(plan::first_real(x)); }

void check_count(int64_t count) {
    if (count > INT32_MAX)
        fail(Cause::Size, "{} entries are more than the {} that a sparse array can have", count,
             INT32_MAX);
}

}  // namespace flashover::ops::sparse
