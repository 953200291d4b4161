// |q|^2 + |t|^2 - 2 q.t takes half the work of the differences, and far less on a device that
// multiplies matrices of f16, but it cancels. So the points are centred, and the norms shrunk by
// the most that all rounding can add, which makes it a lower bound. A query's answer is proven if
// it beats the bound of every block that was not ranked. The others are searched again, more
// precisely.
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/blocks.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/matrix_library.hpp"
#include "plan/views.hpp"

#include <cfloat>
#include <cmath>

namespace flashover::ops::neighbours {
namespace {

/// As f16, every point is scaled to this length, so that no product overflows.
constexpr double half_length = 128;

/// Anything shorter is scaled as if it were this long.
constexpr double least_length = 1e-15;

/// The points about a centre, and what the bounds need of them.
class Bounds {
public:
    Bounds(const Search& search, const Blocks& blocks, bool in_halves)
        : search_(search), blocks_(blocks), in_halves_(in_halves),
          centre_(stored(mean(search.queries, {1}))), train_(prepare(search.train, true)),
          total_(stored(sum(train_.norms, {1}))) {}

    /// Each block's least bound for each query, and whether the query's norms are small enough for
    /// it.
    std::pair<Array, Array> operator()(const Array& queries) const {
        const Side own = prepare(queries, false);
        const double greatest = is_double(queries.type()) ? DBL_MAX : FLT_MAX;
        return {in_halves_ ? by_library(own) : by_contraction(own),
                less(add(own.norms, total_), like(total_, greatest / 8))};
    }

private:
    /// As f16, `points` times `scales` are the centred points.
    struct Side {
        Array points, norms, scales;
    };

    Side prepare(const Array& points, bool pads) const {
        auto kept = [&](const Array& x) { return stored(pads ? blocks_.padded(x) : x); };
        // Made afresh each time, since what is evaluated twice gets stored.
        auto centred = [&] { return subtract(points, centre_); };
        const Array offsets = centred();
        const Array squares =
            stored(plan::fold(sum_of_products, points.shape(), {0}, {offsets, offsets}));

        // The norms, the product and the ranked distance each round once for each value. In halves,
        // so do both factors and the product, and small values may be flushed to zero.
        const auto depth = static_cast<double>(search_.depth());
        const bool is_wide = is_double(points.type());
        double error = (2 * depth + 16) * (is_wide ? DBL_EPSILON : FLT_EPSILON);
        double underflow = 4 * depth * (is_wide ? DBL_MIN : FLT_MIN);
        if (in_halves_) {
            error = 2 * error + 3.1 * 0x1p-11 + std::sqrt(depth) * 0x1p-19;
            underflow += least_length * least_length;
        }
        const Array norms =
            kept(subtract(multiply(squares, like(points, 1 - error)), like(points, underflow)));
        if (!in_halves_) return {kept(centred()), norms};
        const Array lengths = maximum(call(ir::Maths::Sqrt, squares), like(points, least_length));
        const Array scales = stored(divide(lengths, like(points, half_length)));
        return {kept(cast(divide(centred(), scales), DType::F16)), norms, kept(scales)};
    }

    Array by_contraction(const Side& own) const {
        const Array left = blocks_.as_panels(multiply(own.points, like(own.points, -2))),
                    right = blocks_.as_blocks(train_.points);
        const Array products = plan::fold(
            sum_of_products, *broadcast_shapes(left.shape(), right.shape()), {0}, {left, right});
        return least(
            add(add(products, blocks_.as_blocks(train_.norms)), blocks_.as_panels(own.norms)), {1});
    }

    /// The queries are one panel, and meet as many blocks at a time as leave room for the products.
    Array by_library(const Side& own) const {
        const int64_t queries = round_up(own.points.extent(1), blocks_.panel()),
                      length = blocks_.length();
        auto as_panel = [&](const Array& x) {
            return reshape(stored(with_columns(x, queries)), {1, 1, queries, 1, 1});
        };
        const Array left = transpose(stored(with_columns(own.points, queries)));
        const Array norms = as_panel(own.norms),
                    scales = as_panel(multiply(own.scales, like(own.scales, -2)));
        const int64_t most = std::max<int64_t>(search_.room() / (2 * queries * length), 1);
        const int64_t step = divide_up(blocks_.count(), divide_up(blocks_.count(), most));
        Array minima =
            plan::allocate(left.device(), DType::F32, {1, 1, queries, blocks_.count(), 1});
        for (int64_t first = 0; first < blocks_.count(); first += step) {
            const int64_t count = std::min(step, blocks_.count() - first);
            auto part = [&](const Array& x) { return columns(x, first * length, count * length); };
            auto in_blocks = [&](const Array& x) {
                return reshape(part(x), {1, length, 1, count, 1});
            };
            const Array products =
                permute(reshape(matmul(left, part(train_.points)), {queries, length, count}),
                        {3, 1, 0, 2, 4});
            const Array scaled =
                multiply(multiply(cast(products, DType::F32), in_blocks(train_.scales)), scales);
            assign(minima, {{0, 1}, {0, 1}, {0, queries}, {first, count}},
                   add(least(add(scaled, in_blocks(train_.norms)), {1}), norms));
            plan::evaluate(minima);
        }
        return minima;
    }

    const Search& search_;
    const Blocks& blocks_;
    bool in_halves_;
    Array centre_;
    Side train_;
    Array total_;  // of the norms, which is NaN if any is
};

/// Answers that are not proven get distances of NaN.
Placed search_by_bounds(const Search& search, const Blocks& blocks, int64_t chosen,
                        bool in_halves) {
    const Bounds bounds(search, blocks, in_halves);
    Placed found = blocks.each_batch([&](const Array& queries) {
        const auto [minima, is_safe] = bounds(queries);
        const Placed near = blocks.nearest(minima, chosen + 1, queries.extent(1));
        Placed best = blocks.rank(queries, search.train, slice(near.places, {{0, chosen}}));
        const Array beats_rest =
            less(slice(best.values, {{search.count - 1, 1}}), slice(near.values, {{chosen, 1}}));
        best.values = select(logical_and(is_safe, beats_rest), best.values, like(queries, NAN));
        return best;
    });
    plan::evaluate(std::array{found.values, found.places});
    return found;
}

Placed search_until_proven(const Search& search, bool in_halves) {
    static constexpr ir::Procedure replace{
        "replace_columns", 4, [](const ir::Task& task) {
            const ir::Value row = task.index(0), column = task.input(2)({task.index(1)}).real;
            for (int part = 0; part < 2; ++part)
                task.output(part).set({row, column}, task.input(part)({row, task.index(1)}));
        }};
    // Spare blocks settle nearly every close call.
    const int64_t chosen = search.count + (in_halves ? 4 : 1);
    const Blocks blocks(search, chosen);
    if (!blocks.are_worthwhile()) return rank_all(search);
    Placed found = search_by_bounds(search, blocks, chosen, in_halves);
    const Array doubts = where(is_nan(slice(found.values, {{0, 1}})), DType::S64);
    if (doubts.is_empty()) return found;

    const Search rest{stored(lookup(search.queries, doubts, 1)), search.train, search.count,
                      search.metric};
    const Placed again = in_halves ? search_until_proven(rest, false) : search_by_differences(rest);
    plan::run(replace, again.places.shape(), {again.values, again.places, doubts},
              {found.values, found.places});
    return found;
}

}  // namespace

Placed search_by_products(const Search& search) {
    plan::evaluate(search.train);
    const Array halves = cast(search.train, DType::F16);
    const bool is_large = search.queries.extent(1) >= 64 &&
                          search.queries.elements() * search.points() >= int64_t{1} << 32;
    return search_until_proven(search, is_large && search.train.type() == DType::F32 &&
                                           plan::suits_matrix_library(halves, halves));
}

}  // namespace flashover::ops::neighbours
