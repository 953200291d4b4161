// |q|^2 + |t|^2 - 2 q.t takes half the work of the differences, and far less on a device that
// multiplies matrices of f16, but it cancels. So the points are centred, and the norms shrunk by
// the most that all rounding can add, which makes it a lower bound. A query's answer is proven if
// it beats the bound of every block that was not ranked. The others are searched again, more
// precisely.
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/blocks.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/products.hpp"
#include "plan/views.hpp"

#include <cfloat>
#include <cmath>

namespace flashover::ops::neighbours {
namespace {

/// As f16, every point is scaled to this length, so that no product overflows.
constexpr double half_length = 128;

/// Anything shorter is scaled as if it were this long.
constexpr double least_length = 1e-15;

/// Each two values of a column as f16, in one word.
Array as_pairs_of_halves(const Array& x) {
    static constexpr ir::Function bits{"half_bits", 1, [](ir::Elements in, DType type) {
                                           return ir::Element{type, to_half(in[0].real)};
                                       }};
    return plan::as_factors(as_words(combine(bits, DType::U16, {x})));
}

/// The points about a centre, and what the bounds need of them.
class Bounds {
public:
    Bounds(const Search& search, const Blocks& blocks, bool in_halves)
        : search_(search), blocks_(blocks), in_halves_(in_halves),
          centre_(mean(search.queries, {1})), train_(prepare(search.train, true)),
          total_(sum(train_.norms, {1})) {
        plan::evaluate(std::array{centre_, train_.points, train_.norms, train_.scales, total_});
    }

    /// Each block's least bound for each query, less the query's norm, and that norm. It is NaN
    /// where the norms are too large for the bounds to hold.
    std::pair<Array, Array> operator()(const Array& queries) const {
        const Side own = prepare(queries, false);
        plan::evaluate(std::array{own.points, own.norms, own.scales});
        const double greatest = is_double(queries.type()) ? DBL_MAX : FLT_MAX;
        const Array is_safe = less(add(own.norms, total_), like(total_, greatest / 8));
        return {in_halves_ ? by_matrix_units(own) : by_contraction(own),
                select(is_safe, own.norms, like(total_, NAN))};
    }

private:
    /// As f16, `points` times `scales` are the centred points.
    struct Side {
        Array points, norms, scales;
    };

    Side prepare(Array points, bool pads) const {
        if (pads) points = with_columns(points, blocks_.count() * blocks_.length());
        const Array offsets = subtract(points, centre_);
        const Array squares = plan::fold(sum_of_products, points.shape(), {0}, {offsets, offsets});

        // The norms, the product and the ranked distance each round once for each value. In halves,
        // so do both factors, the sums are cut short, and small values may be flushed to zero.
        const auto depth = static_cast<double>(search_.depth());
        const bool is_wide = is_double(points.type());
        double error = (2 * depth + 16) * (is_wide ? DBL_EPSILON : FLT_EPSILON);
        double underflow = 4 * depth * (is_wide ? DBL_MIN : FLT_MIN);
        if (in_halves_) {
            error = 3 * error + 2.1 * 0x1p-11 + std::sqrt(depth) * 0x1p-19;
            underflow += least_length * least_length;
        }
        const Array norms =
            subtract(multiply(squares, like(points, 1 - error)), like(points, underflow));
        if (!in_halves_) return {offsets, norms, norms};
        const Array lengths = maximum(call(ir::Maths::Sqrt, squares), like(points, least_length));
        const Array scales = divide(lengths, like(points, half_length));
        return {as_pairs_of_halves(divide(offsets, scales)), norms, scales};
    }

    Array by_contraction(const Side& own) const {
        const Array left = blocks_.as_panels(multiply(own.points, like(own.points, -2))),
                    right = blocks_.as_blocks(train_.points);
        const Array products = plan::fold(
            sum_of_products, *broadcast_shapes(left.shape(), right.shape()), {0}, {left, right});
        return least(add(products, blocks_.as_blocks(train_.norms)), {1});
    }

    /// The queries are one panel.
    Array by_matrix_units(const Side& own) const {
        static const ir::Reducer least_bound{
            "least_bound", 1, keeping_least.start,
            [](const ir::State& best, ir::Elements x) {
                const ir::Value bound = multiply_add(x[0].real * x[1].real, x[2].real, x[3].real);
                return ir::State{{x[0].type, minimum(bound, best[0].real)}};
            },
            &keeping_least};
        const Array scales = transpose(multiply(own.scales, like(own.scales, -2)));
        const Array minima =
            plan::fold_products(least_bound, DType::F32, own.points, train_.points,
                                blocks_.length(), {train_.scales, scales, train_.norms});
        return reshape(minima, {1, 1, minima.extent(0), blocks_.count(), 1});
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
    return blocks.each_batch([&](const Array& queries) {
        const auto [minima, norms] = bounds(queries);
        const Placed near = blocks.nearest(minima, chosen + 1, queries.extent(1));
        Placed best = blocks.rank(queries, search.train, slice(near.places, {{0, chosen}}));
        const Array beats_rest = less(slice(best.values, {{search.count - 1, 1}}),
                                      add(slice(near.values, {{chosen, 1}}), norms));
        best.values = select(beats_rest, best.values, like(queries, NAN));
        return best;
    });
}

Placed search_until_proven(Search search, bool in_halves) {
    static constexpr ir::Procedure replace{
        "replace_columns", 4, [](const ir::Task& task) {
            const ir::Value row = task.index(0), column = task.input(2)({task.index(1)}).real;
            for (int part = 0; part < 2; ++part)
                task.output(part).set({row, column}, task.input(part)({row, task.index(1)}));
        }};
    if (in_halves) search.share_for_stages = 1.25 - 8 / static_cast<double>(search.depth());
    // Spare blocks settle nearly every close call.
    const int64_t chosen = search.count + (in_halves ? 4 : 1);
    const Blocks blocks(search, chosen);
    if (!blocks.are_worthwhile()) return rank_all(search);
    Placed found = search_by_bounds(search, blocks, chosen, in_halves);
    const Array is_doubted = is_nan(slice(found.values, {{0, 1}})),
                has_doubts = any(is_doubted, {1});
    plan::evaluate(std::array{found.values, found.places, has_doubts});
    if (plan::first_element(has_doubts).value() == 0.0) return found;

    const Array doubts = where(is_doubted, DType::S64);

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
    return search_until_proven(
        search, search.train.type() == DType::F32 && search.train.device().target.has_matrix_units);
}

}  // namespace flashover::ops::neighbours
