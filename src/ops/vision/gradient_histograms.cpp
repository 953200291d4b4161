// Each point's surroundings are resampled on a grid of its own size and direction. Every point then
// has the same weights from samples to cells, and a histogram is one contraction.
#include "ops/vision/gradient_histograms.hpp"

#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/sample.hpp"
#include "ops/sort/sort.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"

#include <cmath>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Maths;
using ir::Value;

constexpr double whole_turn = 2 * std::numbers::pi;

struct Pooling {
    int side;        // how many slopes are taken each way
    double spacing;  // between them, in sigmas
    double falloff;  // the sigma of their weights, in spacings
    int cells, bins;
    double spread;  // how many bins away a slope's vote reaches

    /// How much of a slope at (x, y) spacings from the centre belongs to a cell.
    double (*share)(int cell, double x, double y);
};

double tent(double distance) { return std::max(1 - std::abs(distance), 0.0); }

double square_share(int cell, double x, double y) {
    const std::div_t place = std::div(cell, 4);
    return tent(x / 4 + 1.5 - place.rem) * tent(y / 4 + 1.5 - place.quot);
}

/// A disc, and two rings of eight sectors, which end at 6, 11 and 15 fifteenths of the radius.
double log_polar_share(int cell, double x, double y) {
    const double radius = std::hypot(x, y) * 1.5;
    auto within = [&](double end) { return std::clamp((end - radius) / 4 + 0.5, 0.0, 1.0); };
    if (cell == 0) return within(6);
    const double ring = cell <= 8 ? within(11) - within(6) : within(15) - within(11);
    return ring * tent(std::remainder(std::atan2(y, x) * 8 / whole_turn - (cell - 1), 8));
}

constexpr Pooling all_around{17, 0.5, 3, 1, 36, 3, [](int, double, double) { return 1.0; }};
constexpr Pooling square{20, 0.75, 8, 16, 8, 1, square_share};
constexpr Pooling log_polar{20, 0.75, 8, 17, 16, 1, log_polar_share};

template <const Pooling& Which>
const std::vector<float>& weights_of() {
    static const auto* const table = new std::vector<float>([] {
        std::vector<float> weights;
        const double middle = (Which.side - 1) / 2.0;
        for (int sample = 0; sample < Which.side * Which.side; ++sample) {
            const std::div_t place = std::div(sample, Which.side);
            const double x = place.quot - middle, y = place.rem - middle;
            const double bell = std::exp(-(x * x + y * y) / (2 * Which.falloff * Which.falloff));
            for (int cell = 0; cell < Which.cells; ++cell)
                weights.push_back(static_cast<float>(bell * Which.share(cell, x, y)));
        }
        return weights;
    }());
    return *table;
}

/// Bilinear samples, `side` by `side` for each point, which repeat the image's edge.
Array resample(const Array& stack, const Keypoints& points, const Array& angles, int64_t side,
               double spacing) {
    const Shape each{1, 1, points.count()};
    const Array step = multiply(points.sigma, like(angles, spacing));
    const Array sine = reshape(multiply(call(Maths::Sin, angles), step), each),
                cosine = reshape(multiply(call(Maths::Cos, angles), step), each);
    const Array layer = reshape(cast(call(Maths::Rint, points.level), DType::S32), each);
    plan::evaluate(std::array{sine, cosine, layer});
    auto offsets = [&](int axis) {
        const Array index = cast(index_along(stack.device(), {side, side, 1}, axis), DType::F32);
        return subtract(index, like(index, (side - 1) / 2.0));
    };
    const Array y = offsets(0), x = offsets(1);
    const Array rows = add(reshape(points.row, each), add(multiply(x, sine), multiply(y, cosine)));
    const Array columns =
        add(reshape(points.column, each), subtract(multiply(x, cosine), multiply(y, sine)));
    const Array images =
        plan::gather(stack, {2}, {layer}, {stack.extent(0), stack.extent(1), points.count()});
    Array samples = sample(images, {0, 1}, {rows, columns}, Interpolation::Linear);
    plan::evaluate(samples);
    return samples;
}

/// The operands are a slope's strength and its direction in bins, its weight for the cell, the bin,
/// the number of bins, and the spread.
ir::State add_vote(const ir::State& total, ir::Elements x) {
    const Value gap = ir::absolute(x[1].real - x[3].real);
    const Value nearness = maximum(x[5].real - minimum(gap, ir::absolute(gap - x[4].real)), 0);
    return {{DType::F32, multiply_add(nearness * x[0].real, x[2].real, total[0].real)}};
}

/// A column of every cell's bins for each point.
Array histograms(const Array& stack, const Keypoints& points, const Array& angles,
                 const Pooling& pooling, const std::vector<float>& table) {
    static const ir::Reducer voting{"vote", 1, sum_of_products.start, add_vote,
                                    sum_of_products.merging};
    const auto [down, across] =
        slopes(resample(stack, points, angles, pooling.side + 2, pooling.spacing));
    const Array length = call(Maths::Sqrt, add(multiply(down, down), multiply(across, across)));
    const Array strength = maximum(length, like(length, 0));  // a NaN has no vote
    const Array direction =
        multiply(call(Maths::Atan2, down, across), like(down, pooling.bins / whole_turn));
    plan::evaluate(std::array{strength, direction});

    const int64_t samples = pooling.side * pooling.side;
    const Shape each{1, 1, samples, points.count()};
    const std::array operands{
        reshape(strength, each),
        reshape(direction, each),
        plan::from_host(stack.device(), DType::F32, {1, pooling.cells, samples, 1}, table.data()),
        cast(index_along(stack.device(), {pooling.bins, 1, 1, 1}, 0), DType::F32),
        like(down, pooling.bins),
        like(down, pooling.spread)};
    const Array votes = plan::fold(voting, {pooling.bins, pooling.cells, samples, points.count()},
                                   {2}, {operands.begin(), operands.end()});
    plan::evaluate(votes);
    return reshape(votes, {pooling.bins * pooling.cells, points.count()});
}

Array normalised(const Array& columns) {
    const Array norms = call(Maths::Sqrt, sum(multiply(columns, columns), {0}));
    return divide(columns, maximum(norms, like(norms, 1e-30)));
}

}  // namespace

Keypoints Keypoints::at(const Array& places) const {
    auto take = [&](const Array& all) { return take_along(all, places, 0); };
    const std::array taken{take(row), take(column), take(level), take(sigma), take(response)};
    plan::evaluate(taken);
    return {taken[0], taken[1], taken[2], taken[3], taken[4]};
}

Directions strong_directions(const Array& stack, const Keypoints& points) {
    // The operands are a bin, the votes before it, in it and after it, and the point's most votes.
    // The result is the top of the parabola through the three, or -1 if the bin is no strong peak.
    static constexpr ir::Function peak_angle{
        "peak_angle", 24, [](ir::Elements x, DType type) {
            const Value before = x[1].real, own = x[2].real, after = x[3].real;
            const Value shift = 0.5 * (after - before) / (own + own - before - after);
            const Value turns = (cast(x[0], type).real + shift) / all_around.bins;
            const Value angle = (turns - call(Maths::Floor, turns)) * whole_turn;
            const Value is_peak = (own > before) & (own >= after) & (own >= 0.8 * x[4].real);
            return Element{type, select(is_peak, select(angle < whole_turn, angle, 0), -1)};
        }};
    const Array upright = zeros(stack.device(), DType::F32, {points.count()});
    const Array votes = histograms(stack, points, upright, all_around, weights_of<all_around>());
    const Array bin = index_along(stack.device(), {all_around.bins, 1}, 0);
    auto beside = [&](int step) {
        const Array other = modulo(add(bin, like(bin, step)), like(bin, all_around.bins));
        return plan::gather(votes, {0}, {other}, votes.shape());
    };
    const Array before = beside(all_around.bins - 1), after = beside(1),
                most = greatest(votes, {0});
    const Array angles = combine(peak_angle, DType::F32, {bin, before, votes, after, most});
    plan::evaluate(angles);
    const Array peaks = where(less_equal(like(angles, 0), angles), DType::S64);
    return {divide(peaks, like(peaks, all_around.bins)), take_along(flatten(angles), peaks, 0)};
}

int64_t descriptor_length(Cells cells) {
    const Pooling& pooling = cells == Cells::Square ? square : log_polar;
    return pooling.cells * pooling.bins;
}

Array describe_gradients(const Array& stack, const Keypoints& points, const Array& angles,
                         Cells cells) {
    const Array votes = cells == Cells::Square
                            ? histograms(stack, points, angles, square, weights_of<square>())
                            : histograms(stack, points, angles, log_polar, weights_of<log_polar>());
    // Capping the strongest entries makes it bear changes of lighting.
    const Array capped = normalised(minimum(normalised(votes), like(votes, 0.2)));
    return minimum(call(Maths::Rint, multiply(capped, like(votes, 512))), like(votes, 255));
}

}  // namespace flashover::ops
