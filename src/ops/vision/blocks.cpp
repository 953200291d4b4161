#include "ops/vision/blocks.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/products.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops::neighbours {
namespace {

/// Runs `find` on as many queries at a time as leave room for `scratch` distances each.
Placed in_batches(const Search& search, int64_t scratch, int64_t multiple,
                  const std::function<Placed(const Array&)>& find) {
    const int64_t total = search.queries.extent(1), bytes = size_of(search.train.type());
    const int64_t most = search.room() / (scratch * std::max<int64_t>(bytes, 4));
    const int64_t batches = divide_up(total, std::max<int64_t>(most / multiple, 1) * multiple);
    if (batches == 1) return find(search.queries);

    const int64_t size = round_up(divide_up(total, batches), multiple);
    Placed all;
    for (int64_t first = 0; first < total; first += size) {
        const Slice batch{first, std::min(size, total - first)};
        const Placed found = find(columns(search.queries, first, batch.count));
        for (const auto part : {&Placed::values, &Placed::places}) {
            const Array& piece = found.*part;
            if (first == 0)
                all.*part = plan::allocate(piece.device(), piece.type(), {piece.extent(0), total});
            assign(all.*part, {{0, piece.extent(0)}, batch}, piece);
        }
    }
    return all;
}

Array farthest(const Array& distances) {
    if (is_floating(distances.type())) return like(distances, NAN);
    const Array ones = bitwise_not(as_unsigned(like(distances, 0)));
    return cast(shift_right(ones, like(ones, is_signed_integer(distances.type()) ? 1 : 0)),
                distances.type());
}

/// Unlike least(), it tells a block of NaN from one at infinity.
Array least_in_block(const Array& distances) {
    static constexpr ir::Reducer least_or_nan{
        "least_or_nan", 1,
        [](ir::Builder& builder, std::span<const DType> types) {
            return ir::State{ir::Element::constant(builder, types[0], NAN)};
        },
        [](const ir::State& best, ir::Elements x) {
            return ir::State{select((x[0].real < best[0].real) | is_nan(best[0]), x[0], best[0])};
        }};
    if (!is_floating(distances.type())) return least(distances, {1});
    return plan::fold(least_or_nan, distances.shape(), {1}, {distances});
}

}  // namespace

int64_t Search::room() const {
    const int64_t bytes = (queries.elements() + train.elements()) * size_of(train.type());
    return std::max<int64_t>(
        std::llround(share_for_stages * static_cast<double>(bytes)) + 4 * count * queries.extent(1),
        1 << 18);
}

Array columns(const Array& matrix, int64_t first, int64_t count) {
    return slice(matrix, {{0, matrix.extent(0)}, {first, count}});
}

Array with_columns(const Array& matrix, int64_t count) {
    const int64_t missing = count - matrix.extent(1);
    if (missing == 0) return matrix;
    // Unlike a pad, a gather fuses into any reader.
    const Array places = index_along(matrix.device(), {1, count}, 1);
    const Array inside = minimum(places, like(places, matrix.extent(1) - 1));
    return plan::gather(matrix, {1}, {inside}, {matrix.extent(0), count});
}

Placed rank_all(const Search& search) {
    const int64_t depth = search.depth(), points = search.points();
    const Array train = reshape(stored(search.train), {depth, points, 1});
    return in_batches(search, points, 1, [&](const Array& queries) {
        const int64_t count = queries.extent(1);
        const Array all = distance(reshape(queries, {depth, 1, count}), train, search.metric);
        return top(stored(reshape(all, {points, count})), search.count, 0, Order::Ascending);
    });
}

Placed search_by_differences(const Search& search) {
    const Blocks blocks(search, search.count);
    if (!blocks.are_worthwhile()) return rank_all(search);
    const Array train = stored(blocks.padded(search.train));
    return blocks.each_batch([&](const Array& queries) {
        const Array minima = least_in_block(
            distance(blocks.as_panels(queries), blocks.as_blocks(train), search.metric));
        return blocks.rank(queries, train,
                           blocks.nearest(minima, search.count, queries.extent(1)).places);
    });
}

Blocks::Blocks(const Search& search, int64_t chosen) : search_(search), chosen_(chosen) {
    const Target& target = search.train.device().target;
    const bool has_groups = target.has_thread_groups;
    panel_ = has_groups ? 64 : 32;
    // What it costs to consider a block, in values compared. The length evens out the cost of
    // choosing among the blocks and of ranking within them.
    const double cost = has_groups ? 16 : 4;
    const double even = chosen == 0 ? search.points() / 16.0
                                    : std::sqrt(cost * search.points() / (chosen * search.depth()));
    // The planner would write out a shorter block, and store the distances within it.
    length_ = round_up(std::max<int64_t>(std::llround(even), 24),
                       target.has_matrix_units ? plan::product_run : 8);
    count_ = divide_up(search.points(), length_);
}

bool Blocks::are_worthwhile() const {
    const int64_t queries = search_.queries.extent(1);
    return count_ > 4 * chosen_ && queries >= 8 && queries * search_.points() >= 1 << 13;
}

Array Blocks::padded(const Array& train) const {
    return plan::copy(with_columns(train, count() * length_));
}

Array Blocks::as_blocks(const Array& padded) const {
    return reshape(padded, {padded.extent(0), length_, 1, count(), 1});
}

Array Blocks::as_panels(const Array& queries) const {
    const int64_t depth = queries.extent(0), panels = divide_up(queries.extent(1), panel_);
    const Array cut = reshape(with_columns(queries, panels * panel_), {depth, panel_, panels});
    return permute(stored(plan::copy(permute(cut, {1, 0, 2}))), {1, 3, 0, 4, 2});
}

Placed Blocks::nearest(const Array& minima, int64_t wanted, int64_t queries) const {
    const int64_t panel = minima.extent(2), panels = minima.extent(4);
    const Array all = reshape(stored(minima), {panel, count(), panels});
    const Array real = columns(all, 0, count_),
                places = cast(index_along(all.device(), {1, count_, 1}, 1), DType::U32);
    const Placed best = wanted <= few ? top_few(real, places, wanted, 1, Order::Ascending)
                                      : top(real, wanted, 1, Order::Ascending);
    auto by_query = [&](const Array& x) {
        return columns(reshape(permute(x, {1, 0, 2}), {wanted, panel * panels}), 0, queries);
    };
    return {by_query(best.values), by_query(best.places)};
}

Placed Blocks::rank(const Array& queries, const Array& train, Array blocks) const {
    const int64_t depth = queries.extent(0), count = queries.extent(1);
    const bool is_few = search_.count <= few;
    if (!is_few) blocks = sort(blocks, 0);  // so that ties go to the lowest
    const Array length = like(blocks, length_), last = like(blocks, search_.points() - 1);
    const Array within = cast(index_along(train.device(), {1, length_, 1, 1}, 1), DType::U32);
    // Made afresh each time, since what is evaluated twice gets stored.
    auto places = [&] {
        return add(multiply(reshape(blocks, {1, 1, chosen_, count}), length), within);
    };
    const Array place = places();
    const Array inside = minimum(place, last);
    const Array points = plan::gather(reshape(train, {depth, train.extent(1), 1, 1}), {1}, {inside},
                                      {depth, length_, chosen_, count});
    const Array all = distance(reshape(queries, {depth, 1, 1, count}), points, search_.metric);
    const Array real = select(less_equal(place, last), all, farthest(all));
    const Shape lines{length_ * chosen_, count};
    plan::evaluate(real);
    if (is_few)
        return top_few(reshape(real, lines), reshape(places(), lines), search_.count, 0,
                       Order::Ascending);
    const Placed best = top(reshape(real, lines), search_.count, 0, Order::Ascending);
    return {best.values, take_along(reshape(places(), lines), best.places, 0)};
}

Placed Blocks::each_batch(const std::function<Placed(const Array&)>& find) const {
    return in_batches(search_, count_ + chosen_ * length_, panel_, find);
}

}  // namespace flashover::ops::neighbours
