// Taking a value twice does no harm. So long runs are covered by shorter ones that overlap, and a
// box around the pixel may repeat the edges. Any other mask takes the greatest of unsigned scores,
// in which zero is the worst value and so can stand for everything outside.
#include "ops/image/morphology.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/image/pixel_keys.hpp"
#include "ops/reduce/reduce.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

#include <cmath>
#include <map>

namespace flashover::ops {
namespace {

/// One pass over a box reads this many places at most.
constexpr int64_t widest_pass = 12;

/// One kernel reads this many places under a mask at most.
constexpr size_t most_reads = 48;

/// Offsets from the pixel, along each axis.
using Box = SmallVector<Interval>;

/// From the first place that the box reaches to the last.
Array reached_by(const Box& box, const Array& x, Edge edge) {
    Shape before, after, corner, size;
    for (int axis = 0; axis < count_of(box); ++axis) {
        before.push_back(std::max<int64_t>(-box[axis].low, 0));
        after.push_back(std::max<int64_t>(box[axis].high, 0));
        corner.push_back(before.back() + box[axis].low);
        size.push_back(x.extent(axis) + box[axis].width());
    }
    Array padded = pad(x, before, after, edge);
    if (std::equal(size.begin(), size.end(), padded.shape().begin())) return padded;
    return crop(padded, corner, size);
}

/// None of them is NaN.
template <Morphology Which>
constexpr ir::Function best{"best_of", 5, [](ir::Elements x, DType type) {
                                ir::Value most = x[0].real;
                                for (const ir::Element& next : x.subspan(1))
                                    most = Which == Morphology::Dilate
                                               ? ir::maximum(most, next.real)
                                               : ir::minimum(most, next.real);
                                return ir::Element{type, most};
                            }};

Array best_of(std::span<const Array> parts, Morphology which = Morphology::Dilate) {
    if (parts.size() == 1) return parts[0];
    return combine(which == Morphology::Dilate ? best<Morphology::Dilate> : best<Morphology::Erode>,
                   parts[0].type(), {parts.begin(), parts.end()});
}

/// Where runs of `have` must start to cover one of `want`.
Shape covering_starts(int64_t have, int64_t want) {
    Shape starts;
    for (int64_t start = 0; start < want; start += have)
        starts.push_back(std::min(start, want - have));
    return starts;
}

/// From the best of each `have` elements along an axis to the best of each `want`.
Array lengthen(const Array& x, int axis, int64_t have, int64_t want, Morphology which) {
    Shape size = x.shape(), corner(size.size());
    size[axis] -= want - have;
    std::vector<Array> parts;
    for (int64_t start : covering_starts(have, want)) {
        corner[axis] = start;
        parts.push_back(crop(x, corner, size));
    }
    return best_of(parts, which);
}

/// The best number at each place where the window fits.
Array slide(const Array& x, const Shape& window, Morphology which) {
    return plan::window(which == Morphology::Dilate ? keeping_greatest : keeping_least, x,
                        plan::broadcast(like(x, 0), window), count_of(window));
}

/// The box holds the pixel.
Array best_in_box(const Array& x, const Box& box, Morphology which) {
    Array found = reached_by(box, x, Edge::Clamp);
    Shape sides;
    for (Interval offsets : box) sides.push_back(offsets.width() + 1);
    while (sides.size() > 1 && sides.back() == 1) sides.pop_back();
    if (elements(sides) <= widest_pass) return plan::reshape(slide(found, sides, which), x.shape());
    // Axis 0 comes last, when the other axes have no halo left: its reads are the unaligned ones.
    for (int axis = count_of(sides) - 1; axis >= 0; --axis) {
        const int64_t length = sides[axis];
        if (length == 1) continue;
        const double passes = std::ceil(std::log(length) / std::log(widest_pass));
        const auto growth = static_cast<int64_t>(std::ceil(std::pow(length, 1 / passes)));
        Shape line(axis + 1, 1);
        line[axis] = growth;
        found = slide(found, line, which);
        for (int64_t have = growth; have < length; have *= growth)
            found = lengthen(found, axis, have, std::min(have * growth, length), which);
    }
    return plan::reshape(found, x.shape());
}

/// The offsets of a window that can land inside the array.
Box reach_of(const Array& x, const Shape& window) {
    Box box;
    for (int axis = 0; axis < count_of(window); ++axis)
        box.push_back(intersection({-(window[axis] / 2), (window[axis] - 1) / 2},
                                   {1 - x.extent(axis), x.extent(axis) - 1}));
    return box;
}

/// The mask's unbroken runs along axis 0, as far as they can land inside the array.
std::vector<Box> find_runs(const Array& x, const Array& mask, const Shape& window) {
    std::vector<char> is_set(mask.elements());
    if (const auto known = plan::known_elements(mask))
        std::ranges::transform(*known, is_set.begin(),
                               [](const Number& number) { return number.value().real() > 0; });
    else
        plan::to_host(less(like(mask, 0), mask), is_set.data());

    const Box reach = reach_of(x, window);
    std::vector<Box> runs;
    for (int64_t k = reach[2].low; k <= reach[2].high; ++k) {
        for (int64_t j = reach[1].low; j <= reach[1].high; ++j) {
            const int64_t line = (k + window[2] / 2) * window[1] + j + window[1] / 2;
            const char* middle = &is_set[line * window[0] + window[0] / 2];
            for (int64_t i = reach[0].low; i <= reach[0].high; ++i) {
                if (middle[i] == 0) continue;
                if (i == reach[0].low || middle[i - 1] == 0)
                    runs.push_back({{i, i}, {j, j}, {k, k}});
                runs.back()[0].high = i;
            }
        }
    }
    return runs;
}

/// Each run is read from a table of the best in every run of 1, 4, 16 or more elements.
Array best_in_runs(const Array& scores, const std::vector<Box>& runs, const Box& box) {
    if (runs.empty()) return plan::broadcast(like(scores, 0), scores.shape());
    constexpr int64_t growth = 4;
    std::map<int64_t, Array> tables{{1, reached_by(box, scores, Edge::Zero)}};
    std::vector<std::pair<int64_t, Shape>> reads;
    for (const Box& run : runs) {
        const int64_t length = run[0].width() + 1;
        int64_t have = 1;
        for (; have * growth <= length; have *= growth)
            if (!tables.contains(have * growth))
                tables[have * growth] =
                    lengthen(tables[have], 0, have, have * growth, Morphology::Dilate);
        for (int64_t start : covering_starts(have, length))
            reads.emplace_back(have, Shape{run[0].low + start - box[0].low, run[1].low - box[1].low,
                                           run[2].low - box[2].low});
    }
    // With the tables stored, the places are arguments, and one kernel serves group after group.
    const bool is_long = reads.size() > most_reads;
    if (is_long)
        for (const auto& [length, table] : tables) plan::evaluate(table);
    std::vector<Array> parts;
    for (const auto& [length, corner] : reads) {
        if (is_long && parts.size() == most_reads / 2) {
            parts = {best_of(parts)};
            plan::evaluate(parts[0]);
        }
        parts.push_back(
            crop(tables[length], corner, {scores.extent(0), scores.extent(1), scores.extent(2)}));
    }
    return best_of(parts);
}

}  // namespace

Array box_extreme(const Array& x, const Shape& window, Morphology which) {
    if (std::ranges::min(window) < 1)
        fail(Cause::Argument, "the window {} is empty", to_string(window));
    require_real(x);
    return x.is_empty() ? x : best_in_box(x, reach_of(x, window), which);
}

Array masked_extreme(const Array& x, const Array& mask, int rank, Morphology which) {
    plan::require_same_device(x, mask);
    require_real(x);
    require_real(mask);
    const Shape window{mask.extent(0), mask.extent(1), rank > 2 ? mask.extent(2) : 1};
    if (mask.is_empty() || elements(window) != mask.elements())
        fail(Cause::Size, "the mask {} is empty or has more than {} axes", to_string(mask.shape()),
             rank);
    if (x.is_empty()) return x;
    if (const auto value = plan::known_constant(mask); value && value->value().real() > 0)
        return box_extreme(x, window, which);

    const std::vector<Box> runs = find_runs(x, mask, window);
    Box box = runs.empty() ? Box(3) : runs[0];
    int64_t covered = 0;
    for (const Box& run : runs) {
        std::ranges::transform(box, run, box.begin(), hull);
        covered += run[0].width() + 1;
    }
    // The smallest box around both the mask and the pixel.
    int64_t room = 1;
    for (Interval offsets : box) room *= hull(offsets, {}).width() + 1;
    if (covered == room) return best_in_box(x, box, which);

    const Order best_first = which == Morphology::Dilate ? Order::Descending : Order::Ascending;
    const Array scores = best_in_runs(bitwise_not(pixel_keys(x, best_first)), runs, box);
    Array result =
        plan::reshape(from_pixel_keys(bitwise_not(scores), x.type(), best_first), x.shape());
    if (!is_floating(x.type())) return result;
    // Where the mask covers no number, the best score reads as NaN.
    return which == Morphology::Dilate ? maximum(result, like(x, -HUGE_VAL))
                                       : minimum(result, like(x, HUGE_VAL));
}

}  // namespace flashover::ops
