// The product of two sparse matrices. Short rows are merged, and a CPU adds up full ones in dense
// rows. Otherwise every product of two entries is listed, and those are sorted and summed.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

namespace flashover::ops {
namespace {

using namespace sparse;
using ir::Value;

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

/// How many products each entry of `a` takes part in.
Array products_of_entries(const Compressed& a, const Compressed& b) {
    return cast(pick(lengths_of(b.starts), a.indices), DType::S64);
}

Compressed multiply_by_sorting(const Compressed& a, const Compressed& b) {
    runtime::Device& device = a.values.device();
    const Array firsts = starts_of(products_of_entries(a, b));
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
    return {a.rows, b.columns, join(starts, 0), join(indices, 0), join(values, 0)};
}

void write_entry(const ir::Task& task, Value slot, Value column, const ir::Element& value) {
    task.output(2).set({slot}, {DType::S32, convert(column, ir::Scalar::S32)});
    task.output(3).set({slot}, cast(value, task.output(3).type()));
}

/// A task merges the rows of the right matrix that one row of the left names, with a cursor in
/// each. It counts the columns, or if the setting says so writes them.
void merge_rows(const ir::Task& task) {
    const ir::Source &starts = task.input(0), &indices = task.input(1),
                     &right_starts = task.input(2), &right_indices = task.input(3);
    const ir::Sink &cursors = task.output(0), &heads = task.output(1);
    const bool writes = task.setting(0) != 0;
    const Value row = task.index(0), first = starts({row}).real, end = starts({row + 1}).real;
    const Value none = first.like(INT32_MAX);
    const ir::Variable least(none), slot(writes ? task.input(6)({row}).real : first.like(0));
    auto move_to = [&](Value entry, Value cursor) {
        const Value is_left = cursor < right_starts({indices({entry}).real + 1}).real;
        cursors.set({entry}, {DType::S32, cursor});
        heads.set(
            {entry},
            {DType::S32, select(is_left, right_indices({select(is_left, cursor, 0)}).real, none)});
    };
    task.loop(first, end, [&](Value entry) {
        move_to(entry, right_starts({indices({entry}).real}).real);
        least.set(minimum(least.value(), heads({entry}).real));
    });
    task.loop_while(
        [&] { return least.value() < none; },
        [&] {
            const Value column = least.value();
            const ir::Variable total(ir::Element::constant(
                task.builder(), writes ? task.input(4).type() : DType::F32, 0));
            least.set(none);
            task.loop(first, end, [&](Value entry) {
                task.when(equal(heads({entry}).real, column), [&] {
                    const Value cursor = cursors({entry}).real;
                    if (writes)
                        total.set(scalar::multiply_add(task.input(4)({entry}),
                                                       task.input(5)({cursor}), total.get()));
                    move_to(entry, cursor + 1);
                });
                least.set(minimum(least.value(), heads({entry}).real));
            });
            if (writes) write_entry(task, slot.value(), column, total.get());
            slot.set(slot.value() + 1);
        });
    if (!writes) task.output(2).set({row}, slot.get());
}

/// A task takes every so many rows. It adds each up in a dense row of its own, with a bit for each
/// column that is touched, and leaves both clear.
void accumulate_rows(const ir::Task& task) {
    const ir::Source &starts = task.input(0), &indices = task.input(1),
                     &right_starts = task.input(2), &right_indices = task.input(3);
    const ir::Sink &sums = task.output(0), &bits = task.output(1);
    const bool writes = task.setting(0) != 0;
    const Value own = task.index(0), tasks = bits.extent(1);
    const ir::Element no_bits = ir::Element::constant(task.builder(), DType::U32, 0);
    auto add_row = [&](Value entry) {
        const Value other = indices({entry}).real;
        task.loop(right_starts({other}).real, right_starts({other + 1}).real, [&](Value partner) {
            const Value column = right_indices({partner}).real;
            const Value bit = no_bits.real.like(1) << convert(column & 31, ir::Scalar::U32);
            bits.set({column >> 5, own}, {DType::U32, bits({column >> 5, own}).real | bit});
            if (writes)
                sums.set({column, own},
                         scalar::multiply_add(task.input(4)({entry}), task.input(5)({partner}),
                                              sums({column, own})));
        });
    };
    task.loop(0, (starts.extent(0) - 2 - own) / tasks + 1, [&](Value turn) {
        const Value row = own + turn * tasks;
        task.loop(starts({row}).real, starts({row + 1}).real, add_row);
        const ir::Variable slot(task.as_index(writes ? ir::Operand(task.input(6)({row}).real) : 0));
        task.loop(0, bits.extent(0), [&](Value word) {
            const ir::Variable left(bits({word, own}));
            bits.set({word, own}, no_bits);
            if (!writes)
                return slot.set(slot.value() + task.as_index(ir::count_bits(left.value())));
            task.loop_while(
                [&] { return differ(left.value(), 0); },
                [&] {
                    const Value column =
                        word * 32 + task.as_index(ir::trailing_zeros(left.value()));
                    write_entry(task, slot.value(), column, sums({column, own}));
                    sums.set({column, own}, ir::Element::constant(task.builder(), sums.type(), 0));
                    slot.set(slot.value() + 1);
                    left.set(left.value() & (left.value() - 1));
                });
        });
        if (!writes)
            task.output(2).set({row}, {DType::S32, convert(slot.value(), ir::Scalar::S32)});
    });
}

/// Runs a procedure to count each row's columns, and again to write them. Its first two outputs are
/// its own scratch.
Compressed count_and_write(const ir::Procedure& procedure, int64_t tasks, const Compressed& a,
                           const Compressed& b, Array first, Array second) {
    runtime::Device& device = a.values.device();
    Array lengths = plan::allocate(device, DType::S32, {a.rows});
    plan::run(procedure, {tasks}, {a.starts, a.indices, b.starts, b.indices},
              {first, second, lengths}, {0});
    const int64_t count = read_integer(sum(cast(lengths, DType::S64), {0}));
    check_count(count);
    const Array starts = starts_of(lengths), left = widened(a.values), right = widened(b.values);
    Array indices = plan::allocate(device, DType::S32, {count}),
          values = plan::allocate(device, a.values.type(), {count});
    plan::run(procedure, {tasks}, {a.starts, a.indices, b.starts, b.indices, left, right, starts},
              {first, second, indices, values}, {1});
    return {a.rows, b.columns, starts, indices, values};
}

Compressed multiply_compressed(const Compressed& a, const Compressed& b) {
    static constexpr ir::Procedure merging{"merge_rows", 200, merge_rows},
        accumulating{"accumulate_rows", 1 << 16, accumulate_rows};
    runtime::Device& device = a.values.device();
    if (a.count() == 0 || b.count() == 0) return multiply_by_sorting(a, b);
    // A merge looks at every cursor for each column that it finds, and one task does a whole row.
    auto longest = [](const Compressed& x) {
        return read_integer(greatest(lengths_of(x.starts), {0}));
    };
    if (longest(a) <= 12 && longest(b) <= 1024)
        return count_and_write(merging, a.rows, a, b,
                               plan::allocate(device, DType::S32, {a.count()}),
                               plan::allocate(device, DType::S32, {a.count()}));
    // Dense rows suit a few threads, if the products outnumber what must be cleared and searched.
    const int64_t tasks = std::min(a.rows, device.target.busy_threads),
                  words = divide_up(b.columns, 32);
    if (device.target.has_thread_groups || read_integer(sum(products_of_entries(a, b), {0})) <
                                               std::max(tasks * b.columns, a.rows * words / 8))
        return multiply_by_sorting(a, b);
    return count_and_write(accumulating, tasks, a, b,
                           zeros(device, widened(a.values).type(), {b.columns, tasks}),
                           zeros(device, DType::U32, {words, tasks}));
}

}  // namespace

Sparse matmul(const Sparse& left, const Sparse& right) {
    if (left.columns() != right.rows())
        fail(Cause::Size, "the shapes {} and {} do not share an inner length",
             to_string({left.rows(), left.columns()}), to_string({right.rows(), right.columns()}));
    plan::require_same_device(left.values(), right.values());
    check_shape({left.rows(), right.columns()});
    const Compressed &a = left.by_rows(), &b = right.by_rows();
    const Compressed made = multiply_compressed(a, b);
    plan::evaluate(std::array{made.starts, made.indices, made.values});
    return Sparse(made);
}

}  // namespace flashover::ops
