#include "ops/image/segmentation.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/filters.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/image/regions.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/convolve.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;

using plan::first_real;
using plan::stored;

/// The regions of `mask` that hold any of the flat indices `seeds`, all of which are in the mask.
Array regions_at(const Array& mask, const Array& seeds) {
    static constexpr ir::Procedure mark{
        "mark_regions", 4, [](const ir::Task& task) {
            const Value place = task.as_index(task.input(1)({task.index(0)}).real);
            const ir::Source& labels = task.input(0);
            const Value plane = place / labels.extent(0);
            task.output(0).set({labels({place % labels.extent(0), plane}).real, plane},
                               Element::constant(task.builder(), DType::U32, 1));
        }};
    const int64_t pixels = mask.extent(0) * mask.extent(1), planes = mask.elements() / pixels;
    const Array labels = reshape(stored(label_regions(mask, true, DType::U32)), {pixels, planes});
    // No two regions meet a square of four pixels.
    const int64_t most = divide_up(mask.extent(0), 2) * divide_up(mask.extent(1), 2);
    Array is_marked = zeros(mask.device(), DType::U32, {most + 1, planes});
    if (!seeds.is_empty()) plan::run(mark, {seeds.elements()}, {labels, seeds}, {is_marked});
    return reshape(cast(plan::gather(is_marked, {0}, {labels}, labels.shape()), DType::B8),
                   mask.shape());
}

/// The slope where it is steeper than one pixel uphill and one downhill, and otherwise zero. A
/// sharp step lies between two equal slopes, of which the first is kept.
Array find_ridges(const Array& image, bool adds_parts) {
    static constexpr Function length{
        "gradient_length", 8, [](Elements x, DType type) {
            return Element{type,
                           call(ir::Maths::Sqrt, x[0].real * x[0].real + x[1].real * x[1].real)};
        }};
    // The operands are a 3 by 3 window of slopes, and the gradient.
    static constexpr Function thin{
        "keep_ridge", 30, [](Elements x, DType type) {
            const Value down = ir::absolute(x[9].real), right = ir::absolute(x[10].real);
            const Value is_steep = down >= right,
                        rises_together = equal(x[9].real < 0, x[10].real < 0);
            const Value lean = ir::minimum(down, right) / ir::maximum(down, right);
            auto beside = [&](int side) {
                const Value straight = select(is_steep, x[4 + side].real, x[4 + 3 * side].real);
                const Value crossing = select(is_steep, x[4 - 2 * side].real, x[4 + 2 * side].real);
                return (1 - lean) * straight +
                       lean * select(rises_together, x[4 + 4 * side].real, crossing);
            };
            const Value slope = x[4].real;
            return Element{type, select((slope >= beside(1)) & (slope > beside(-1)), slope, 0)};
        }};
    const Array bell = gaussian_kernel(image.device(), 5, 1, 1.4, 0);
    const auto [down, right] = sobel(convolve_separably(image, bell, bell, Extent::Same));
    const Array slopes = adds_parts ? add(absolute(down), absolute(right))
                                    : combine(length, image.type(), {down, right});
    // The outermost pixels have no neighbour on one side, and so are never ridges.
    const Shape inner{image.extent(0) - 2, image.extent(1) - 2};
    std::vector<Array> operands;
    for (int place = 0; place < 9; ++place)
        operands.push_back(crop(slopes, {place % 3, place / 3}, inner));
    for (const Array& part : {down, right}) operands.push_back(crop(part, {1, 1}, inner));
    return pad(combine(thin, image.type(), {operands.begin(), operands.end()}), {1, 1}, {1, 1},
               Edge::Zero);
}

/// The level that best parts each plane's values in two, by the variance between the classes.
Array otsu_level(const Array& values, const Array& peak) {
    static constexpr Function between{"between_classes", 12, [](Elements x, DType type) {
                                          const Value below = x[0].real, above = x[1].real - below;
                                          const Value gap =
                                              x[2].real / below - (x[3].real - x[2].real) / above;
                                          return Element{type, below * above * gap * gap};
                                      }};
    // Slopes on the scale of an 8-bit image get a bin for each unit. Any other scale is relative.
    constexpr int64_t most_bins = 2048;
    const Array has_units =
        logical_and(less_equal(like(peak, 32), peak), less_equal(peak, like(peak, most_bins)));
    const Array bins = select(has_units, call(ir::Maths::Floor, peak), like(peak, 256));
    const Array width = stored(divide(peak, bins));
    const Array places =
        minimum(maximum(divide(values, width), like(values, 0)), subtract(bins, like(bins, 1)));
    const Array counts = cast(plan::bin(cast(places, DType::S32), 2, most_bins), values.type());
    const Array weighted = multiply(counts, cast(count_along(counts, 0, most_bins), values.type()));
    const Array sizes = scan(counts, 0), masses = scan(weighted, 0);
    auto total = [&](const Array& running) { return crop(running, {most_bins - 1}, {1}); };
    const Array size = total(sizes), mass = total(masses);
    const Array variances = combine(between, values.type(), {sizes, size, masses, mass});
    const Array best =
        cast(find_extreme(variances, {0}, Extreme::FirstGreatest).second, peak.type());
    return select(has_units, best, multiply(best, width));
}

struct Estimate {
    double mean, variance;
};

/// Of the members, which lie along the first three axes.
Estimate estimate(const Array& values, const Array& is_member) {
    auto total = [&](const Array& x) { return sum(select(is_member, x, like(x, 0)), {0, 1, 2}); };
    const std::array sums{sum(cast(is_member, DType::S64), {0, 1, 2}), total(values)};
    plan::evaluate(sums);
    const double count = first_real(sums[0]), mean = first_real(sums[1]) / count;
    const Array gaps = subtract(values, like(values, mean));
    return {mean, count > 1 ? first_real(total(multiply(gaps, gaps))) / (count - 1) : 0};
}

/// The seeds' indices along one axis, as s64 along axis 2.
Array checked_seeds(const Array& image, const Array& seeds, int axis) {
    plan::require_same_device(image, seeds);
    if (is_floating(seeds.type()))
        fail(Cause::Type, "seeds are integers, not {}", name(seeds.type()));
    Array indices = reshape(cast(seeds, DType::S64), {1, 1, seeds.elements()});
    std::vector<int64_t> on_host(seeds.elements());
    plan::to_host(indices, on_host.data());
    for (int64_t index : on_host)
        if (index < 0 || index >= image.extent(axis))
            fail(Cause::Argument, "a seed is at {} on axis {}, outside the shape {}", index, axis,
                 to_string(image.shape()));
    return indices;
}

Estimate estimate_around(const Array& plane, const std::array<Array, 2>& seeds, int64_t radius) {
    std::array<Array, 2> near, is_inside;
    Shape shape{1, 1, seeds[0].elements()};
    for (int axis : {0, 1}) {
        const auto last = static_cast<double>(plane.extent(axis) - 1);
        const double reach = std::min(static_cast<double>(radius), last);
        shape[axis] = 2 * static_cast<int64_t>(reach) + 1;
        const Array& seed = seeds[axis];
        const Array index = add(cast(count_along(plane, axis, shape[axis]), DType::S64),
                                subtract(seed, like(seed, reach)));
        near[axis] = minimum(maximum(index, like(seed, 0)), like(seed, last));
        is_inside[axis] = equal(index, near[axis]);
    }
    const Array values = plan::gather(plane, {0, 1}, {near[0], near[1]}, shape);
    return estimate(values,
                    logical_and(logical_and(is_inside[0], is_inside[1]), equal(values, values)));
}

}  // namespace

Array find_edges(const Array& image, const EdgeOptions& options) {
    require_real(image);
    if (std::isnan(options.low) || std::isnan(options.high.value_or(0)))
        fail(Cause::Argument, "a threshold is NaN");
    if (image.is_empty() || image.extent(0) < 3 || image.extent(1) < 3)
        return zeros(image.device(), DType::B8, image.shape());

    const Array ridges = stored(find_ridges(cast(image, DType::F32), options.adds_parts));
    const Array peak = stored(greatest(ridges, {0, 1}));
    auto level = [&](const Array& whole, double fraction) {
        return maximum(multiply(whole, like(whole, fraction)),
                       like(whole, std::numeric_limits<float>::min()));
    };
    const Array high =
        options.high ? level(peak, *options.high) : level(otsu_level(ridges, peak), 1);
    const std::array levels{minimum(high, level(options.high ? peak : high, options.low)), high};
    plan::evaluate(levels);
    const Array seeds = where(less_equal(levels[1], ridges), DType::S64);
    return regions_at(less_equal(levels[0], ridges), seeds);
}

Array grow_region(const Array& image, const Array& seed_rows, const Array& seed_columns,
                  const Growth& growth) {
    require_real(image);
    if (image.is_empty() || image.elements() != image.extent(0) * image.extent(1))
        fail(Cause::Argument, "the shape {} is not one plane", to_string(image.shape()));
    if (seed_rows.is_empty() || seed_rows.elements() != seed_columns.elements())
        fail(Cause::Argument, "the seeds have {} rows and {} columns", seed_rows.elements(),
             seed_columns.elements());
    if (growth.rounds < 0) fail(Cause::Argument, "the number of iterations is {}", growth.rounds);
    const std::array seeds{checked_seeds(image, seed_rows, 0),
                           checked_seeds(image, seed_columns, 1)};
    const int64_t rows = image.extent(0), count = seed_rows.elements();
    const Array flat_seeds = reshape(
        stored(add(seeds[0], multiply(seeds[1], like(seeds[1], static_cast<double>(rows))))),
        {count});

    const Array plane =
        stored(reshape(cast(image, is_double(image.type()) ? DType::F64 : DType::F32),
                       {rows, image.extent(1), 1}));
    const Array at_seeds = stored(plan::gather(plane, {0, 1}, {seeds[0], seeds[1]}, {1, 1, count}));
    if (first_real(any(is_nan(at_seeds), {2})) != 0) fail(Cause::Argument, "a seed lies on a NaN");
    const double lowest = first_real(least(at_seeds, {2})),
                 highest = first_real(greatest(at_seeds, {2}));

    Estimate usual = estimate_around(plane, seeds, growth.radius);
    for (int64_t round = 0;; ++round) {
        // The range always holds the seeds.
        const double spread = growth.deviations * std::sqrt(usual.variance);
        const Array is_alike =
            logical_and(less_equal(like(plane, std::fmin(usual.mean - spread, lowest)), plane),
                        less_equal(plane, like(plane, std::fmax(usual.mean + spread, highest))));
        const Array region = stored(regions_at(is_alike, flat_seeds));
        const Estimate next = round < growth.rounds ? estimate(plane, region) : usual;
        if (usual.variance == 0 || (next.mean == usual.mean && next.variance == usual.variance) ||
            round == growth.rounds)
            return reshape(region, image.shape());
        usual = next;
    }
}

}  // namespace flashover::ops
