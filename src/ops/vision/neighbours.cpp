// The training points are cut into blocks, and one pass over all pairs keeps only each block's
// least distance from each query. The k nearest points lie in the k nearest blocks, so only those
// are then ranked. Queries go in batches, which bounds the memory.
#include "ops/vision/neighbours.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace flashover::ops {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

struct Search {
    Array queries, train;
    int64_t count;
    Metric metric;

    int64_t depth() const { return train.extent(0); }
    int64_t points() const { return train.extent(1); }
};

Array stored(const Array& x) {
    plan::evaluate(x);
    return x;
}

Array columns(const Array& matrix, int64_t first, int64_t count) {
    return slice(matrix, {{0, matrix.extent(0)}, {first, count}});
}

/// Repeats the last column, which changes no least distance.
Array with_columns(const Array& matrix, int64_t count) {
    const int64_t missing = count - matrix.extent(1);
    return missing == 0 ? matrix : plan::pad(matrix, {0, 0}, {0, missing}, Border::Clamp);
}

/// Runs `find` on as many queries at a time as keep its `scratch`, in distances for each query,
/// within half the size of the search's inputs and results.
Placed in_batches(const Search& search, int64_t scratch, int64_t multiple,
                  const std::function<Placed(const Array&)>& find) {
    const int64_t total = search.queries.extent(1), bytes = size_of(search.train.type());
    const int64_t room =
        (search.queries.elements() + search.train.elements()) * bytes + 8 * search.count * total;
    const int64_t most =
        std::max<int64_t>(room / 2, 1 << 18) / (scratch * std::max<int64_t>(bytes, 4));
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

Placed rank_all(const Search& search) {
    const int64_t depth = search.depth(), points = search.points();
    const Array train = reshape(stored(search.train), {depth, points, 1});
    return in_batches(search, points, 1, [&](const Array& queries) {
        const int64_t count = queries.extent(1);
        const Array all = distance(reshape(queries, {depth, 1, count}), train, search.metric);
        return top(stored(reshape(all, {points, count})), search.count, 0, Order::Ascending);
    });
}

/// How the pairs are laid out, on the axes: depth, point in its block, query in its panel, block
/// and panel. Each panel stays in cache while the blocks pass it.
class Blocks {
public:
    /// `chosen` blocks are to be ranked for each query. With none, a few blocks are enough.
    Blocks(const Search& search, int64_t chosen)
        : search_(search), chosen_(chosen),
          panel_(search.train.device().target.has_thread_groups ? 64 : 32) {
        // This evens out choosing among the blocks and ranking within them.
        const double even = chosen == 0
                                ? search.points() / 16.0
                                : std::sqrt(4.0 * search.points() / (chosen * search.depth()));
        length_ = round_up(std::max<int64_t>(std::llround(even), 24), 8);
        count_ = divide_up(search.points(), length_);
    }

    bool are_worthwhile() const {
        const int64_t queries = search_.queries.extent(1);
        return count_ > 4 * chosen_ && queries >= 8 && queries * search_.points() >= 1 << 13;
    }

    /// The place of each point of as_blocks(), which may be past the last.
    Array places() const {
        return cast(flat_index(search_.train.device(), {1, length_, 1, round_up(count_, 4), 1}),
                    DType::U32);
    }

    Array padded(const Array& train) const {
        return plan::copy(with_columns(train, round_up(count_, 4) * length_));
    }

    Array as_blocks(const Array& train) const {
        return reshape(train, {train.extent(0), length_, 1, round_up(count_, 4), 1});
    }

    Array as_panels(const Array& queries) const {
        const int64_t depth = queries.extent(0), panels = divide_up(queries.extent(1), panel_);
        const Array cut = reshape(with_columns(queries, panels * panel_), {depth, panel_, panels});
        return permute(stored(plan::copy(permute(cut, {1, 0, 2}))), {1, 3, 0, 4, 2});
    }

    /// The `wanted` blocks with the least `minima`, as a column for each of `queries`.
    Placed nearest(const Array& minima, int64_t wanted, int64_t queries) const {
        const int64_t panels = minima.extent(4);
        const Array all = reshape(stored(minima), {panel_, minima.extent(3), panels});
        const Placed best = top(columns(all, 0, count_), wanted, 1, Order::Ascending);
        auto by_query = [&](const Array& x) {
            return columns(reshape(permute(x, {1, 0, 2}), {wanted, panel_ * panels}), 0, queries);
        };
        return {by_query(best.values), by_query(best.places)};
    }

    /// The nearest points of `train` among each query's column of `blocks`.
    Placed rank(const Array& queries, const Array& train, Array blocks) const {
        const int64_t depth = queries.extent(0), count = queries.extent(1);
        blocks = chosen_ > 1 ? sort(blocks, 0) : stored(blocks);  // so that ties go to the lowest
        const Array length = like(blocks, length_), last = like(blocks, search_.points() - 1);
        const Array within = cast(index_along(train.device(), {1, length_, 1, 1}, 1), DType::U32);
        const Array place = add(multiply(reshape(blocks, {1, 1, chosen_, count}), length), within);
        const Array inside = minimum(place, last);
        const Array points = plan::gather(reshape(train, {depth, train.extent(1), 1, 1}), {1},
                                          {inside}, {depth, length_, chosen_, count});
        const Array all = distance(reshape(queries, {depth, 1, 1, count}), points, search_.metric);
        const Array real = select(less_equal(place, last), all, farthest(all));
        const Placed best = top(reshape(stored(real), {length_ * chosen_, count}), search_.count, 0,
                                Order::Ascending);
        const Array block = take_along(blocks, divide(best.places, length), 0);
        return {best.values, add(multiply(block, length), modulo(best.places, length))};
    }

    Placed each_batch(const std::function<Placed(const Array&)>& find) const {
        return in_batches(search_, count_ + chosen_ * length_, panel_, find);
    }

private:
    static Array farthest(const Array& distances) {
        if (is_floating(distances.type())) return like(distances, not_a_number);
        const Array ones = bitwise_not(as_unsigned(like(distances, 0)));
        return cast(shift_right(ones, like(ones, is_signed_integer(distances.type()) ? 1 : 0)),
                    distances.type());
    }

    const Search& search_;
    int64_t chosen_, panel_, length_, count_;
};

/// Unlike least(), it tells a block of NaN from one at infinity.
Array least_in_block(const Array& distances) {
    static constexpr ir::Reducer least_or_nan{
        "least_or_nan", 1,
        [](ir::Builder& builder, std::span<const DType> types) {
            return ir::State{ir::Element::constant(builder, types[0], not_a_number)};
        },
        [](const ir::State& best, ir::Elements x) {
            return ir::State{select((x[0].real < best[0].real) | is_nan(best[0]), x[0], best[0])};
        }};
    if (!is_floating(distances.type())) return least(distances, {1});
    return plan::fold(least_or_nan, distances.shape(), {1}, {distances});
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

/// Whether a count of bits and a place fit in one word, the place in its low `place_bits`.
bool fits_one_word(const Search& search, int place_bits) {
    return std::bit_width<uint64_t>(32 * search.depth()) + place_bits <= 32;
}

/// The least such word names the one nearest point, so nothing needs ranking.
Placed search_by_words(const Search& search, int place_bits) {
    static constexpr ir::Function word{
        "distance_and_place", 2, [](ir::Elements x, DType type) {
            return ir::Element{type, (x[0].real << x[1].real) + x[2].real};
        }};
    const Blocks blocks(search, 0);
    if (!blocks.are_worthwhile()) return rank_all(search);
    const Array distances =
        distance(blocks.as_panels(search.queries),
                 blocks.as_blocks(stored(blocks.padded(search.train))), search.metric);
    const Array shift = like(distances, place_bits), places = blocks.places();
    const Array minima = stored(least(combine(word, DType::U32, {distances, shift, places}), {1}));
    const Array all = stored(least(minima, {3}));
    const Array best = columns(reshape(all, {1, all.elements()}), 0, search.queries.extent(1));
    return {shift_right(best, shift), bitwise_and(best, like(best, std::exp2(place_bits) - 1))};
}

/// Searches again, by differences, for the queries whose distances are NaN.
void settle_doubts(const Search& search, Placed& found) {
    static constexpr ir::Procedure replace{
        "replace_columns", 4, [](const ir::Task& task) {
            const ir::Value row = task.index(0), column = task.input(2)({task.index(1)}).real;
            for (int part = 0; part < 2; ++part)
                task.output(part).set({row, column}, task.input(part)({row, task.index(1)}));
        }};
    const Array doubts = plan::compact(is_nan(slice(found.values, {{0, 1}})), DType::S64);
    if (doubts.is_empty()) return;
    const Placed again = search_by_differences(
        {stored(lookup(search.queries, doubts, 1)), search.train, search.count, search.metric});
    plan::run(replace, again.places.shape(), {again.values, again.places, doubts},
              {found.values, found.places});
}

/// |q|^2 + |t|^2 - 2 q.t takes half the work of the differences, but cancels. So the points are
/// centred, and the norms shrunk by the most that all rounding can add, which makes it a lower
/// bound. A query's answer is proven if it beats the bound of every block that was not ranked.
Placed search_by_products(const Search& search) {
    const int64_t count = search.count, depth = search.depth();
    const Blocks blocks(search, count + 1);  // a spare block settles nearly every close call
    if (!blocks.are_worthwhile()) return rank_all(search);
    auto limits = [&](auto number) {
        using Limits = std::numeric_limits<decltype(number)>;
        return std::array<double, 3>{Limits::epsilon(), Limits::min(), Limits::max()};
    };
    const auto [epsilon, tiniest, greatest] =
        is_double(search.train.type()) ? limits(0.0) : limits(0.0F);
    const Array shrink = like(search.train, 1 - (2 * depth + 16) * epsilon),
                underflow = like(search.train, 4 * depth * tiniest);
    auto norms = [&](const Array& x) {
        return subtract(multiply(plan::fold(sum_of_products, x.shape(), {0}, {x, x}), shrink),
                        underflow);
    };
    const Array centre = stored(mean(search.queries, {1})), train = stored(search.train);
    const Array centred = stored(blocks.padded(subtract(train, centre)));
    const Array train_norms = stored(norms(centred)), scale = stored(sum(train_norms, {1}));

    // Answers that are not proven get distances of NaN.
    Placed found = blocks.each_batch([&](const Array& queries) {
        const Array own = subtract(queries, centre), own_norms = stored(norms(own));
        const Array left = blocks.as_panels(multiply(own, like(own, -2))),
                    right = blocks.as_blocks(centred);
        const Array products = plan::fold(
            sum_of_products, *broadcast_shapes(left.shape(), right.shape()), {0}, {left, right});
        const Array bounds =
            add(add(products, blocks.as_blocks(train_norms)), blocks.as_panels(own_norms));
        const Placed near = blocks.nearest(least(bounds, {1}), count + 2, queries.extent(1));
        Placed best = blocks.rank(queries, train, slice(near.places, {{0, count + 1}}));
        const Array is_safe = less(add(own_norms, scale), like(scale, greatest / 8));
        const Array beats_rest =
            less(slice(best.values, {{count - 1, 1}}), slice(near.values, {{count + 1, 1}}));
        best.values =
            select(logical_and(is_safe, beats_rest), best.values, like(scale, not_a_number));
        return best;
    });
    plan::evaluate(std::array{found.values, found.places});
    settle_doubts(search, found);
    return found;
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
