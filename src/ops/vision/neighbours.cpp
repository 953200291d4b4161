#include "ops/vision/neighbours.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/blocks.hpp"
#include "plan/collective.hpp"
#include "plan/views.hpp"

#include <bit>
#include <cmath>

namespace flashover::ops {
namespace {

using namespace neighbours;

/// Whether a count of bits and a place fit in one word, the place in its low `place_bits`.
bool fits_one_word(const Search& search, int place_bits) {
    return std::bit_width<uint64_t>(32 * search.depth()) + place_bits <= 32;
}

/// The least such word names the one nearest point, so nothing needs ranking.
Placed search_by_words(const Search& search, int place_bits) {
    static constexpr ir::Function word{
        "distance_and_place", 2, [](ir::Elements x, DType type) {
            return ir::Element{type, x[0].real * x[1].real + x[2].real};
        }};
    const Blocks blocks(search, 0);
    if (!blocks.are_worthwhile()) return rank_all(search);
    // Since the words hold the places, the blocks can interleave, and neighbours load together.
    const int64_t count = blocks.count(), length = blocks.length();
    const Array cut = reshape(blocks.padded(search.train), {search.depth(), count, length});
    const Array train = permute(stored(plan::copy(permute(cut, {1, 0, 2}))), {1, 2, 3, 0, 4});
    const Array distances = distance(blocks.as_panels(search.queries), train, search.metric);
    const Array unit = like(distances, std::exp2(place_bits));
    const Array places = cast(
        plan::coordinate(unit.device(), {1, length, 1, count, 1}, {0, count, 0, 1, 0}), DType::U32);
    const Array minima = stored(least(combine(word, DType::U32, {distances, unit, places}), {1}));
    const Array all = stored(least(minima, {3}));
    const Array best = columns(reshape(all, {1, all.elements()}), 0, search.queries.extent(1));
    return {divide(best, unit), modulo(best, unit)};
}

Array as_matrix(const Array& x) {
    for (int axis = 2; axis < x.rank(); ++axis)
        if (x.extent(axis) != 1)
            fail(Cause::Size, "the points of shape {} are not a matrix", to_string(x.shape()));
    return reshape(x, {x.extent(0), x.extent(1)});
}

}  // namespace

Placed nearest_neighbours(const Array& queries, const Array& train, int64_t count, Metric metric) {
    if (queries.extent(0) != train.extent(0) || train.extent(0) == 0)
        fail(Cause::Size, "the queries have {} values each and the training points {}",
             queries.extent(0), train.extent(0));
    if (count < 1 || count > train.extent(1) || train.extent(1) > INT32_MAX)
        fail(Cause::Size, "it cannot find {} neighbours among {} points", count, train.extent(1));
    if (queries.type() != train.type())
        fail(Cause::MixedTypes, "the queries are {} but the training points are {}",
             name(queries.type()), name(train.type()));
    plan::require_same_device(queries, train);
    const Search search{stored(as_points(as_matrix(queries), metric)),
                        as_points(as_matrix(train), metric), count, metric};
    if (queries.is_empty()) {
        const DType type = distance(search.queries, search.queries, metric).type();
        return {plan::allocate(train.device(), type, {count, 0}),
                plan::allocate(train.device(), DType::U32, {count, 0})};
    }
    const int place_bits = std::bit_width<uint64_t>(2 * search.points() + 128);  // with the padding
    if (metric == Metric::Hamming && count == 1 && fits_one_word(search, place_bits))
        return search_by_words(search, place_bits);
    const bool suits_products = metric == Metric::Squared && search.depth() >= 16 &&
                                search.depth() <= 1 << 16 &&
                                (train.type() == DType::F32 || train.type() == DType::F64);
    return suits_products ? search_by_products(search) : search_by_differences(search);
}

}  // namespace flashover::ops
