// Hamming searches. With matrix units, the distance is |q| + |t| - 2 q.t in counts of set bits.
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/blocks.hpp"
#include "plan/products.hpp"
#include "plan/views.hpp"

#include <bit>
#include <cmath>

namespace flashover::ops::neighbours {
namespace {

/// The training points, ready for matrix units. A key is a distance times `unit`, plus the
/// point's place if that is more than 1, and less the query's own weight.
class Keys {
public:
    Keys(const Array& train, double unit)
        : words_(plan::as_factors(train)), unit_(like(cast(train, DType::S32), unit)),
          offsets_(weights(train)) {
        if (unit > 1) offsets_ = add(offsets_, index_along(train.device(), offsets_.shape(), 1));
        plan::evaluate(std::array{words_, offsets_});
    }

    /// The count of each point's bits, times the unit.
    Array weights(const Array& points) const {
        static constexpr ir::Function counting{
            "count_bits", 4, [](ir::Elements x, DType type) {
                return ir::Element{type, bitcast(count_bits(x[0].real), ir::Scalar::S32)};
            }};
        return multiply(sum(combine(counting, DType::S32, {points}), {0}), unit_);
    }

    /// [queries, runs].
    Array least_of_runs(const Array& queries, int64_t length) const {
        static const ir::Reducer least_key{
            "least_key", 1, keeping_least.start,
            [](const ir::State& best, ir::Elements x) {
                return ir::State{
                    {x[0].type, minimum(x[0].real * x[1].real + x[2].real, best[0].real)}};
            },
            &keeping_least};
        const Array factor = multiply(unit_, like(unit_, -2));
        return plan::fold_products(least_key, DType::S32, plan::as_factors(queries), words_, length,
                                   {factor, offsets_});
    }

private:
    Array words_, unit_, offsets_;
};

Array least_words_by_products(const Search& search, double unit) {
    // Enough runs to fill the device, as far as there is room for their results.
    const int64_t runs = std::min<int64_t>(search.room() / 4, 1 << 20) / search.queries.extent(1);
    const int64_t length =
        round_up(divide_up(search.points(), std::max<int64_t>(runs, 1)), plan::product_run);
    const Keys keys(plan::copy(with_columns(search.train, round_up(search.points(), length))),
                    unit);
    const Array best = transpose(least(keys.least_of_runs(search.queries, length), {1}));
    return cast(add(best, keys.weights(search.queries)), DType::U32);
}

Array least_words_by_differences(const Search& search, const Blocks& blocks, double unit) {
    static constexpr ir::Function word{
        "distance_and_place", 2, [](ir::Elements x, DType type) {
            return ir::Element{type, x[0].real * x[1].real + x[2].real};
        }};
    // Since the words hold the places, the blocks can interleave, and neighbours load together.
    const int64_t count = blocks.count(), length = blocks.length();
    const Array cut = reshape(blocks.padded(search.train), {search.depth(), count, length});
    const Array train = permute(stored(plan::copy(permute(cut, {1, 0, 2}))), {1, 2, 3, 0, 4});
    const Array distances = distance(blocks.as_panels(search.queries), train, search.metric);
    const Array factor = like(distances, unit);
    const Array places =
        cast(plan::coordinate(train.device(), {1, length, 1, count, 1}, {0, count, 0, 1, 0}),
             DType::U32);
    const Array minima = stored(least(combine(word, DType::U32, {distances, factor, places}), {1}));
    const Array all = stored(least(minima, {3}));
    return columns(reshape(all, {1, all.elements()}), 0, search.queries.extent(1));
}

}  // namespace

Placed search_by_bits(const Search& search) {
    const bool has_units = search.train.device().target.has_matrix_units;
    // Where a distance and a place fit in one word, the least word names the one nearest point.
    const int place_bits = std::bit_width<uint64_t>(2 * search.points() + 128);  // with the padding
    if (search.count == 1 && std::bit_width<uint64_t>(32 * search.depth()) + place_bits < 32) {
        const Blocks blocks(search, 0);
        if (!blocks.are_worthwhile()) return rank_all(search);
        const double unit = std::exp2(place_bits);
        const Array best = has_units ? least_words_by_products(search, unit)
                                     : least_words_by_differences(search, blocks, unit);
        return {divide(best, like(best, unit)), modulo(best, like(best, unit))};
    }
    const Blocks blocks(search, search.count);
    if (!has_units || !blocks.are_worthwhile() || search.depth() >= 1 << 25)
        return search_by_differences(search);
    const Array train = blocks.padded(search.train);
    const Keys keys(train, 1);
    return blocks.each_batch([&](const Array& queries) {
        const Array minima = reshape(keys.least_of_runs(queries, blocks.length()),
                                     {1, 1, queries.extent(1), blocks.count(), 1});
        return blocks.rank(queries, stored(train),
                           blocks.nearest(minima, search.count, queries.extent(1)).places);
    });
}

}  // namespace flashover::ops::neighbours
