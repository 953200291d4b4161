// After Perreault and Hebert, but with all 256 counts of a histogram in vectors. The window moves
// across a few bands of columns at once. For each level and row there is a count of the keys up to
// that level, in the window's columns and the rows so far, so a window's count is one difference.
#include "ops/image/median_histograms.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

namespace flashover::ops {
namespace {

constexpr int64_t levels = 256;

/// The counts of this many rows, over all the bands, stay in the cache.
constexpr int64_t cached_rows = 8192;

}  // namespace

std::array<Array, 2> middles_by_histograms(const Array& keys, const Shape& window) {
    const int64_t height = window[0], width = window[1], taps = height * width;
    const int64_t rows = keys.extent(0) - height + 1, columns = keys.extent(1) - width + 1,
                  planes = keys.elements() / (keys.extent(0) * keys.extent(1));
    // Each band starts by counting a whole window, so it is no narrower than one. An even number
    // of them is easier to share out.
    const int64_t bands = std::max<int64_t>(
        std::min(cached_rows / (keys.extent(0) * planes), columns / width) / 2 * 2, 2);
    const int64_t steps = divide_up(columns, bands);
    // Counts may wrap round, as their differences do not.
    const DType type = taps <= UINT16_MAX ? DType::U16 : DType::U32;
    // One more row comes before the first window.
    const Array padded = plan::stored(pad(reshape(keys, {keys.extent(0), keys.extent(1), planes}),
                                          {1, 0}, {0, bands * steps - columns}, Edge::Zero));
    const Shape shape{levels, padded.extent(0), bands, planes, 1};
    const Array level = plan::stored(cast(index_along(keys.device(), {levels}, 0), type)),
                row = count_along(padded, 1, shape[1]);
    const Array row_before = plan::stored(maximum(subtract(row, like(row, 1)), like(row, 0)));
    auto counted = [&](int64_t first, int64_t count) {
        plan::View part{.offsets = {0, first, 0}};
        part.add(1, -1);
        part.add(shape[1], 0);
        part.add(bands, 1, steps);
        part.add(planes, 2);
        part.add(count, 1);
        return cast(less_equal(cast(plan::view(padded, part), type), level), type);
    };

    std::vector<Array> middles;
    for (int64_t rank = (taps - 1) / 2; rank <= taps / 2; ++rank)
        middles.push_back(plan::allocate(keys.device(), DType::U8, {rows, steps, bands, planes}));
    Array counts = scan(sum(counted(0, width), {4}), 1);
    for (int64_t step = 0; step < steps; ++step) {
        if (step > 0) {
            const Array own = subtract(counts, plan::gather(counts, {1}, {row_before}, shape));
            counts =
                scan(add(own, subtract(counted(step + width - 1, 1), counted(step - 1, 1))), 1);
        }
        const Array within =
            subtract(slice_along(counts, 1, {height, rows}), slice_along(counts, 1, {0, rows}));
        for (int64_t rank = (taps - 1) / 2; Array & middle : middles) {
            const Array is_below = less_equal(within, like(within, static_cast<double>(rank++)));
            assign(middle, {{0, rows}, {step, 1}},
                   reshape(sum(cast(is_below, type), {0}), {rows, 1, bands, planes}));
        }
    }
    Shape whole = keys.shape();
    whole[0] = rows;
    whole[1] = steps * bands;
    auto joined = [&](const Array& x) { return crop(reshape(x, whole), {0, 0}, {rows, columns}); };
    return {joined(middles.front()), joined(middles.back())};
}

}  // namespace flashover::ops
