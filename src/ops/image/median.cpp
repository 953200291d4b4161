// Small windows go through a network. Middling ones find the median a bit at a time, by counting in
// vectors. Large ones slide histograms of bytes, or else sort each tile once and follow the median
// as the window slides.
#include "ops/image/median.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/image/median_histograms.hpp"
#include "ops/image/median_network.hpp"
#include "ops/image/pixel_keys.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <bit>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

enum class Method { Network, Counting, Histograms, Sorting };

Method choose_method(const Array& image, int64_t taps) {
    // A thread of a group has few registers and many pixels to write out. It also counts far more
    // quickly than it follows a cursor, which leaves most threads without a task.
    const bool has_groups = image.device().target.has_thread_groups;
    if (taps <= (has_groups ? largest_network / 2 : largest_network)) return Method::Network;
    const int64_t bytes = size_of(image.type()), comparisons = 8 * bytes * taps;
    // In a narrow image, the histograms would take far more memory than it does.
    if (!has_groups && bytes == 1 && taps > 255 && image.extent(1) >= 64) return Method::Histograms;
    const bool counts =
        has_groups ? comparisons <= 40'000 : comparisons * std::max<int64_t>(bytes, 2) <= 12'000;
    return counts ? Method::Counting : Method::Sorting;
}

/// The greatest key that has no more than `rank` keys of its window below it.
Array rank_by_counting(const Neighbours& keys, int64_t taps, int64_t rank) {
    const Array centre = keys(0, 0), windows = keys.windows();
    Array found = plan::broadcast(like(centre, 0), centre.shape());
    for (int bit = key_bits(found.type()) - 1; bit >= 0; --bit) {
        const Array trial =
            bitwise_or(found, integer_like(found, static_cast<int64_t>(uint64_t{1} << bit)));
        const Array is_below = cast(less(windows, trial), taps < 256 ? DType::U8 : DType::U16);
        const Array below = reshape(sum(is_below, keys.tap_axes()), found.shape());
        found = select(less_equal(below, integer_like(below, rank)), trial, found);
        plan::evaluate(found);
    }
    return found;
}

/// A task takes the window down one column of a tile, and keeps a cursor in the tile's sorted keys.
/// A step changes two rows of the window, so the cursor has not far to go.
void follow_rank(const ir::Task& task) {
    const ir::Source &keys = task.input(0), &sorted = task.input(1), &places = task.input(2);
    const ir::Sink& out = task.output(0);
    auto number = [&](int input) { return task.as_index(task.input(input)({}).real); };
    const Value rank = number(3), row_bits = number(4), column = task.index(0),
                tile = task.index(1);
    const Value width = out.extent(1), height = (1 << row_bits) - out.extent(0) + 1;
    const Value last_row = (1 << row_bits) - 1, zero = task.as_index(0);

    // `below` counts the window's keys that sort before the cursor.
    const ir::Variable cursor(zero), below(zero);
    task.loop(0, out.extent(0), [&](Value top) {
        auto count_at_cursor = [&] {
            const Value place = task.as_index(places({cursor.value(), tile}).real);
            const Value down = (place & last_row) - top, right = (place >> row_bits) - column;
            return convert((down >= 0) & (down < height) & (right >= 0) & (right < width),
                           zero.scalar());
        };
        task.loop_while([&] { return below.value() > rank; },
                        [&] {
                            cursor.set(cursor.value() - 1);
                            below.set(below.value() - count_at_cursor());
                        });
        task.loop_while([&] { return below.value() + count_at_cursor() <= rank; },
                        [&] {
                            below.set(below.value() + count_at_cursor());
                            cursor.set(cursor.value() + 1);
                        });
        const Element found = sorted({cursor.value(), tile});
        out.set({top, column, tile}, found);

        const Value found_at = task.as_index(places({cursor.value(), tile}).real);
        auto count_before = [&](Value place) {
            const Value key = keys({place, tile}).real;
            return convert((key < found.real) | (equal(key, found.real) & (place < found_at)),
                           zero.scalar());
        };
        task.when(top + height <= last_row, [&] {
            task.loop(column, column + width, [&](Value across) {
                const Value leaving = (across << row_bits) + top;
                below.set(below.value() + count_before(leaving + height) - count_before(leaving));
            });
        });
    });
}

/// Keys in overlapping tiles, each of them sorted. They have their border already, and the window
/// is at least as tall as it is wide.
class SortedTiles {
public:
    SortedTiles(const Array& keys, const Shape& window) : shape_(keys.shape()) {
        const auto least_rows = static_cast<uint64_t>(std::min(2 * window[0], shape_[0]));
        row_bits_ = std::bit_width(least_rows - 1);
        const Shape tile{int64_t{1} << row_bits_, 2 * window[1] - 1};
        Shape spare;
        for (int axis : {0, 1}) {
            shape_[axis] -= window[axis] - 1;
            results_.push_back(tile[axis] - window[axis] + 1);
            spare.push_back(round_up(shape_[axis], results_[axis]) - shape_[axis]);
        }
        const Array padded = pad(keys, {}, spare, Edge::Zero);
        plan::evaluate(padded);
        plan::View tiles{.offsets = Shape(shape_.size())};
        for (int axis : {0, 1}) tiles.add(tile[axis], axis);
        for (int axis = 0; axis < keys.rank(); ++axis) {
            const int64_t step = extent(results_, axis);
            counts_.push_back(divide_up(shape_[axis], step));
            tiles.add(counts_.back(), axis, step);
        }
        const Array copied = plan::copy(plan::view(padded, tiles));
        plan::evaluate(copied);
        keys_ = reshape(copied, {elements(tile), elements(counts_)});
        sorted_ = sort_with_places(keys_, 0, Order::Ascending);
    }

    Array find(int64_t rank) const {
        static constexpr ir::Procedure follow{"follow_rank", 1 << 14, follow_rank};
        const int64_t tiles = keys_.extent(1);
        Array found =
            plan::allocate(keys_.device(), keys_.type(), {results_[0], results_[1], tiles});
        const Array wanted = integer_like(sorted_.places, rank),
                    row_bits = integer_like(sorted_.places, row_bits_);
        plan::run(follow, {results_[1], tiles},
                  {keys_, sorted_.values, sorted_.places, wanted, row_bits}, {found});

        Shape split = results_, whole = counts_;
        split.insert(split.end(), counts_.begin(), counts_.end());
        Axes order{0, 2, 1};
        for (int axis = 3; axis < count_of(split); ++axis) order.push_back(axis);
        for (int axis : {0, 1}) whole[axis] *= results_[axis];
        return crop(reshape(permute(reshape(found, split), order), whole), {0, 0}, shape_);
    }

private:
    Shape shape_, results_, counts_;  // of the image, of what one tile gives, and of the tiles
    int row_bits_ = 0;
    Array keys_;
    Placed sorted_;
};

std::array<Array, 2> find_middles(const Array& image, const Shape& window, Edge edge) {
    const int64_t taps = elements(window);
    auto both = [&](auto find) {
        const Array lower = find((taps - 1) / 2);
        return std::array{lower, taps % 2 == 0 ? find(taps / 2) : lower};
    };
    // The border comes first, because the key of zero is not zero.
    Neighbours keys(image, window, edge);
    keys.padded = pixel_keys(keys.padded, Order::Ascending);
    const Method method = choose_method(image, taps);
    if (method == Method::Network) return middles_by_network(keys, window);
    if (method == Method::Histograms) return middles_by_histograms(keys.padded, window);
    if (method == Method::Counting) {
        plan::evaluate(keys.padded);
        return both([&](int64_t rank) { return rank_by_counting(keys, taps, rank); });
    }
    const int tall = window[1] > window[0] ? 1 : 0;
    const SortedTiles tiles(swap_with_first(keys.padded, tall), {window[tall], window[1 - tall]});
    return both([&](int64_t rank) { return swap_with_first(tiles.find(rank), tall); });
}

/// It cannot overflow.
Element mean_of_two(ir::Elements x, DType type) {
    const Value a = x[0].real, b = x[1].real;
    if (is_floating(type)) return Element::of(type, select(equal(a, b), a, a * 0.5 + b * 0.5));
    const Value floor = (a & b) + ((a ^ b) >> 1);
    return {type, is_signed_integer(type) ? floor + select(floor < 0, (a ^ b) & 1, 0) : floor};
}

}  // namespace

Array median_filter(const Array& image, int64_t rows, int64_t columns, Edge edge) {
    static constexpr ir::Function mean{"mean_of_two", 4, mean_of_two};
    check_window({rows, columns});
    require_real(image);
    if (image.is_empty() || rows * columns == 1) return image;
    auto [lower, upper] = find_middles(image, {rows, columns}, edge);
    lower = from_pixel_keys(lower, image.type(), Order::Ascending);
    if (rows * columns % 2 == 0) {
        upper = from_pixel_keys(upper, image.type(), Order::Ascending);
        lower = combine(mean, image.type(), {lower, upper});
    }
    return reshape(lower, image.shape());
}

}  // namespace flashover::ops
