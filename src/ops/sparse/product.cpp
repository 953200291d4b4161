// A sparse matrix times a dense one. The first products study the matrix, and later ones reuse
// what they found. No two tasks write one element, so the order of every sum is fixed.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/linear/matrices.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/assemble.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sparse/sparse.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/matrix_library.hpp"

#include <bit>

namespace flashover::ops {

struct sparse::Multiplier {
    /// One diagonal, with an element for each row and zeros in its gaps.
    struct Band {
        int64_t offset;
        Array values;
    };

    /// Each level sums runs of terms, given their starts. The first sums the products, and the last
    /// has a run for each row. There are several only where a long row has been cut up.
    std::vector<Array> levels;

    /// The longest row, if the matrix may fill a few diagonals, as a stencil does. Those need no
    /// indices, and their product is element-wise.
    std::optional<Slice> model;
    int64_t model_row = 0;
    Memo<std::vector<Band>> bands;
    std::shared_ptr<std::atomic<int64_t>> products = std::make_shared<std::atomic<int64_t>>(0);
};

namespace {

using namespace sparse;
using ir::Element;
using ir::Value;

// Bands cost a kernel of their own, which a small matrix would not repay.
constexpr int64_t most_bands = 32, fewest_banded_rows = 1024;

// Finding them costs about as much as this many products, so a matrix must first have had those.
constexpr int64_t products_before_bands = 3;

/// For each row. An entry that lies on no band is a misfit, and so is a stored zero, since a band
/// could not tell it from a gap.
constexpr ir::Procedure deal_into_bands{
    "deal_into_bands", 40, [](const ir::Task& task) {
        const ir::Source &starts = task.input(0), &indices = task.input(1),
                         &offsets = task.input(3);
        const Value row = task.index(0), end = starts({row + 1}).real;
        const ir::Variable next(starts({row}));
        task.loop(0, offsets.extent(0), [&](Value band) {
            const Value entry = minimum(task.as_index(next.value()), indices.extent(0) - 1);
            const Element value = task.input(2)({entry});
            const Value offset = indices({entry}).real - convert(row, ir::Scalar::S32);
            const Value fits =
                (next.value() < end) & equal(offset, offsets({band}).real) & is_true(value);
            // A branch is foreseen, so the next entry need not wait for this one's test.
            task.when(
                fits,
                [&] {
                    task.output(0).set({row, band}, value);
                    next.set(next.value() + 1);
                },
                [&] {
                    task.output(0).set({row, band},
                                       Element::constant(task.builder(), value.type, 0));
                });
        });
        task.when(next.value() < end, [&] {
            task.output(1).update({}, ir::Update::Greatest,
                                  Element::constant(task.builder(), DType::S32, 1));
        });
    }};

/// Tries the diagonals of the longest row, which in a stencil are all that there are.
std::vector<Multiplier::Band> find_bands(const Compressed& x, const Multiplier& found) {
    const int64_t count = found.model->count;
    std::vector<int32_t> offsets(count);
    plan::to_host(slice(x.indices, {*found.model}), offsets.data());
    for (int32_t& offset : offsets) offset -= static_cast<int32_t>(found.model_row);

    runtime::Device& device = x.values.device();
    const int32_t none = 0;
    const Array wanted = plan::from_host(device, DType::S32, {count}, offsets.data());
    // An odd number of cache lines apart, the bands fall in different sets.
    Array all = plan::allocate(device, x.values.type(), {(divide_up(x.rows, 32) | 1) * 32, count}),
          has_misfits = plan::from_host(device, DType::S32, {1}, &none);
    plan::run(deal_into_bands, {x.rows}, {x.starts, x.indices, x.values, wanted},
              {all, has_misfits});
    std::vector<Multiplier::Band> bands;
    if (read_integer(has_misfits) != 0) return bands;
    for (int64_t band = 0; band < count; ++band)
        bands.push_back({offsets[band], reshape(slice(all, {{0, x.rows}, {band, 1}}), {x.rows})});
    return bands;
}

Array multiply_bands(const std::vector<Multiplier::Band>& bands, int64_t rows, const Array& x) {
    static constexpr ir::Function add_product{
        "add_band", 3, [](ir::Elements in, DType) {
            return select(is_true(in[0]), scalar::multiply_add(in[0], in[1], in[2]), in[2]);
        }};
    const Array wide = widened(x);
    Array total = like(wide, 0);
    for (const auto& [offset, values] : bands) {
        const int64_t first = std::max<int64_t>(-offset, 0),
                      end = std::min(rows, x.extent(0) - offset);
        const Array factors = widened(values), moved = pad(part(wide, first + offset, end - first),
                                                           {first}, {rows - end}, Edge::Zero);
        total = combine(add_product, wide.type(), {factors, moved, total});
    }
    return total;
}

/// How many neighbouring threads share a run, taking its terms in turn, so that their loads are
/// adjacent. Each has a few terms at least, or their sums would cost more to store than to find.
int64_t lanes_for(const Target& target, int64_t mean_length) {
    if (!target.has_thread_groups) return 1;
    return static_cast<int64_t>(
        std::bit_floor<uint64_t>(std::clamp<int64_t>(mean_length / 4, 1, 32)));
}

/// Cuts up the rows that would keep one task busy long after the others, and lose precision there.
std::vector<Array> find_levels(Array starts, int64_t terms) {
    const Target& target = starts.device().target;
    const int64_t rows = starts.elements() - 1;
    for (std::vector<Array> levels;;) {
        const int64_t most = target.has_thread_groups ? 64 * lanes_for(target, terms / rows) : 2048;
        const Array lengths = lengths_of(starts);
        if (terms <= most || read_integer(greatest(lengths, {0})) <= most) {
            levels.push_back(starts);
            return levels;
        }
        const Array limit = like(starts, static_cast<double>(most)), one = like(starts, 1);
        const Array firsts =
            starts_of(select(lengths, add(divide(subtract(lengths, one), limit), one), lengths));
        const int64_t runs = read_integer(part(firsts, rows, 1));
        const Array owners = rows_of(firsts, runs);
        const Array within = subtract(numbers(starts.device(), runs), pick(firsts, owners));
        plan::evaluate(levels.emplace_back(
            join({add(pick(starts, owners), multiply(within, limit)), part(starts, rows, 1)}, 0)));
        starts = firsts;
        terms = runs;
    }
}

Multiplier study(const Compressed& x) {
    if (x.rows >= fewest_banded_rows && x.count() <= most_bands * x.rows &&
        x.rows + x.columns <= INT32_MAX) {
        const auto [length, longest] =
            find_extreme(lengths_of(x.starts), {0}, Extreme::FirstGreatest);
        plan::evaluate(std::array{length, longest});
        const int64_t count = read_integer(length), row = read_integer(longest);
        if (count <= most_bands && count * x.rows <= 2 * x.count())
            return {{x.starts}, Slice{read_integer(part(x.starts, row, 1)), count}, row};
    }
    return {find_levels(x.starts, x.count())};
}

enum Setting { Lanes, Chains, Block, IsWeighted };

/// A task takes one lane of one run, for a block of dense columns. Several chains of additions let
/// each overlap the wait for the one before.
void sum_run(const ir::Task& task) {
    const ir::Source &starts = task.input(0), &x = task.input(1);
    const int64_t lanes = task.setting(Lanes), chains = task.setting(Chains),
                  block = task.setting(Block);
    const Value lane = task.index(0), run = task.index(2);
    // The last block overlaps the one before, whose task alone writes the columns that they share.
    const Value own = task.index(1) * block,
                column = block == 1 ? own : minimum(own, x.extent(0) - block);
    const Value first = task.as_index(starts({run}).real) + lane,
                end = task.as_index(starts({run + 1}).real);

    std::vector<ir::Variable> sums;
    for (int64_t i = 0; i < chains * block; ++i)
        sums.emplace_back(Element::constant(task.builder(), x.type(), 0));
    auto add_term = [&](Value term, int64_t chain) {
        for (int64_t i = 0; i < block; ++i) {
            const ir::Variable& total = sums[chain * block + i];
            total.set(task.setting(IsWeighted) == 0
                          ? scalar::add(total.get(), x({column + i, term}))
                          : scalar::multiply_add(task.input(3)({term}),
                                                 x({column + i, task.input(2)({term}).real}),
                                                 total.get()));
        }
    };
    if (lanes * chains == 1) {
        task.loop(first, end, [&](Value term) { add_term(term, 0); });
    } else {
        const Value count = (end - first + (lanes - 1)) >> std::countr_zero<uint64_t>(lanes);
        const Value rounds = count >> std::countr_zero<uint64_t>(chains);
        task.loop(0, rounds, [&](Value round) {
            for (int64_t chain = 0; chain < chains; ++chain)
                add_term(first + (round * chains + chain) * lanes, chain);
        });
        task.loop(rounds * chains, count, [&](Value step) { add_term(first + step * lanes, 0); });
    }
    for (int64_t i = 0; i < block; ++i) {
        Element total = sums[i].get();
        for (int64_t chain = 1; chain < chains; ++chain)
            total = scalar::add(total, sums[chain * block + i].get());
        task.when(column + i >= own, [&] { task.output(0).set({lane, column + i, run}, total); });
    }
}

/// `x` and the result have the dense columns on axis 0. `weights` are the matrix's indices and
/// values, or nothing if the terms are the elements of `x` themselves. Terms that are added
/// `in_order` round as a product with bands does.
Array sum_runs(const Array& starts, const Array& x, const plan::Operands& weights,
               bool in_order = false) {
    static constexpr std::array<ir::Procedure, 3> by_cost{
        {{"sum_runs", 16, sum_run}, {"sum_runs", 256, sum_run}, {"sum_runs", 4096, sum_run}}};
    const Target& target = x.device().target;
    const int64_t runs = starts.elements() - 1, width = x.extent(0);
    const int64_t mean = (weights.empty() ? x.extent(1) : weights[0].get().elements()) / runs;
    // Threads on neighbouring columns are adjacent already.
    const auto side = static_cast<int64_t>(std::bit_floor<uint64_t>(std::min<int64_t>(width, 32)));
    const int64_t lanes = in_order ? 1 : std::min(lanes_for(target, mean), 32 / side);
    const int64_t block = target.has_thread_groups ? 1 : std::min<int64_t>(side, 8);
    const int64_t chains = !in_order && block < 4 && mean >= 16 * lanes ? 4 : 1,
                  work = mean * block;

    plan::Operands inputs{starts, x};
    inputs.insert(inputs.end(), weights.begin(), weights.end());
    Array sums = plan::allocate(x.device(), x.type(), {lanes, width, runs});
    plan::run(by_cost[work < 32    ? 0
                      : work < 512 ? 1
                                   : 2],
              {lanes, divide_up(width, block), runs}, inputs, {sums},
              {lanes, chains, block, weights.empty() ? 0 : 1});
    return reshape(lanes == 1 ? sums : sum(sums, {0}), {width, runs});
}

}  // namespace

Array matmul(const Sparse& left, const Array& right) {
    if (left.columns() != right.extent(0))
        fail(Cause::Size, "the shapes {} and {} do not share an inner length",
             to_string({left.rows(), left.columns()}), to_string(right.shape()));
    plan::require_same_device(left.values(), right);
    Shape shape = right.shape();
    shape[0] = left.rows();
    if (left.values().is_empty() || right.is_empty())
        return zeros(right.device(), right.type(), shape);

    const Compressed& matrix = left.by_rows();
    const Multiplier& found = matrix.multiplier.get([&] { return study(matrix); });
    const std::vector<Array>& levels = found.levels;
    plan::evaluate(right);
    if (found.model && ++*found.products > products_before_bands) {
        const auto& bands = found.bands.get([&] { return find_bands(matrix, found); });
        // Left lazy, it would read every band again for each reader.
        if (!bands.empty())
            return plan::stored(cast(multiply_bands(bands, matrix.rows, right), right.type()));
    }

    const Array x =
        ops::transpose(reshape(right, {matrix.columns, right.elements() / matrix.columns}));
    plan::evaluate(x);
    const Array values = widened(matrix.values);
    Array sums = sum_runs(levels[0], widened(x), {matrix.indices, values}, found.model.has_value());
    for (const Array& starts : std::span(levels).subspan(1)) sums = sum_runs(starts, sums, {});
    return cast(reshape(ops::transpose(sums), shape), right.type());
}

}  // namespace flashover::ops
