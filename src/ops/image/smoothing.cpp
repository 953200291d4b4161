#include "ops/image/smoothing.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/filters.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;

/// Inputs: the image, the radius, the most steps and the square of the tolerance.
void shift_to_mean(const ir::Task& task) {
    const ir::Source& image = task.input(0);
    const Value radius = task.as_index(task.input(1)({}).real), reach = task.input(3)({}).real;
    const int64_t channels = task.setting(0);
    auto place = [&](Value i, Value j, int channel) {
        return ir::Indices{i, j, task.index(2) + channel, task.index(3)};
    };
    auto read = [&](Value i, Value j, int channel) {
        return convert(image(place(i, j, channel)).real, reach.scalar());
    };
    const ir::Variable row(task.index(0)), column(task.index(1)), steps_left(task.input(2)({}));
    std::vector<ir::Variable> color;
    for (int channel = 0; channel < channels; ++channel)
        color.emplace_back(read(row.value(), column.value(), channel));

    task.loop_while(
        [&] { return steps_left.value() > 0; },
        [&] {
            const Value i = row.value(), j = column.value(), zero = steps_left.value().like(0);
            const ir::Variable count(zero), row_sum(zero), column_sum(zero);
            std::vector<ir::Variable> sums;
            for (int channel = 0; channel < channels; ++channel) sums.emplace_back(reach.like(0));
            auto around = [&](Value middle, int axis, const std::function<void(Value)>& visit) {
                task.loop(ir::maximum(middle - radius, 0),
                          ir::minimum(middle + radius + 1, image.extent(axis)), visit);
            };
            around(j, 1, [&](Value y) {
                around(i, 0, [&](Value x) {
                    std::vector<Value> values;
                    Value distance;
                    for (int channel = 0; channel < channels; ++channel) {
                        const Value gap =
                            values.emplace_back(read(x, y, channel)) - color[channel].value();
                        distance = channel == 0 ? gap * gap : distance + gap * gap;
                    }
                    // Selecting is quicker than a branch that no processor could predict.
                    const Value is_near = distance <= reach,
                                counts = convert(is_near, zero.scalar());
                    for (int channel = 0; channel < channels; ++channel)
                        sums[channel].set(sums[channel].value() +
                                          select(is_near, values[channel], 0));
                    count.set(count.value() + counts);
                    row_sum.set(row_sum.value() + counts * convert(x, zero.scalar()));
                    column_sum.set(column_sum.value() + counts * convert(y, zero.scalar()));
                });
            });
            task.when(
                count.value() > 0,
                [&] {
                    row.set(task.as_index(row_sum.value() / count.value()));
                    column.set(task.as_index(column_sum.value() / count.value()));
                    const Value moved = ir::absolute(convert(row.value() - i, reach.scalar())) +
                                        ir::absolute(convert(column.value() - j, reach.scalar()));
                    Value change = moved;
                    for (int channel = 0; channel < channels; ++channel) {
                        Value mean = sums[channel].value() / convert(count.value(), reach.scalar());
                        if (!is_floating(image.type())) mean = call(ir::Maths::Trunc, mean);
                        const Value gap = mean - color[channel].value();
                        change = change + gap * gap;
                        color[channel].set(mean);
                    }
                    steps_left.set(
                        select(equal(moved, 0) | (change <= 1), zero, steps_left.value() - 1));
                },
                [&] { steps_left.set(zero); });
        });
    for (int channel = 0; channel < channels; ++channel)
        task.output(0).set(place(task.index(0), task.index(1), channel),
                           ir::cast(color[channel].get(), image.type()));
}

/// The operands are a 3 by 3 window, the time step, and what scales a squared slope.
template <Flow Kind>
Element diffusion_step(Elements x, DType type) {
    const Value centre = x[4].real, zero = centre.like(0);
    Value inflow = zero, rising = zero, falling = zero;
    for (int axis : {0, 1}) {
        auto at = [&](int along, int across) {
            return x[4 + (axis == 0 ? along + 3 * across : across + 3 * along)].real;
        };
        // The flow through the face between two pixels, written alike for both so that they share
        // it.
        auto through = [&](int first) {
            const Value rise = at(first + 1, 0) - at(first, 0);
            const Value tilt =
                ((at(first, 1) - at(first, -1)) + (at(first + 1, 1) - at(first + 1, -1))) * 0.25;
            const Value slope = rise * rise + tilt * tilt, scaled = slope * x[10].real;
            if (Kind == Flow::Quadratic) return rise / (1 - scaled);
            const Value flow = rise * call(ir::Maths::Exp, scaled);
            return Kind == Flow::Curvature ? flow / call(ir::Maths::Sqrt, slope + 1e-10) : flow;
        };
        inflow = inflow + (through(0) - through(-1));
        for (int side : {-1, 1}) {
            const Value gap = at(side, 0) - centre;
            rising = rising + select(gap > 0, gap * gap, 0);
            falling = falling + select(gap < 0, gap * gap, 0);
        }
    }
    // A level set moves at a speed that only its upwind side decides.
    if (Kind == Flow::Curvature)
        inflow = inflow * call(ir::Maths::Sqrt, select(inflow > 0, rising, falling));
    return {type, centre + x[9].real * inflow};
}

}  // namespace

int64_t checked_radius(double spatial_sigma, double value_sigma) {
    if (!(spatial_sigma >= 0 && value_sigma >= 0))
        fail(Cause::Argument,
             "the spatial sigma {} and the chromatic sigma {} are not both 0 or more",
             spatial_sigma, value_sigma);
    return static_cast<int64_t>(std::clamp(1.5 * spatial_sigma, 1.0, 0x1p30));
}

double gaussian_steepness(double sigma) { return -std::min(0.5 / sigma / sigma, 1e38); }

Array mean_shift(const Array& image, double spatial_sigma, double tolerance, int64_t steps,
                 bool is_color) {
    static constexpr ir::Procedure shift{"mean_shift", 1000, shift_to_mean};
    const int64_t wanted_radius = checked_radius(spatial_sigma, tolerance);
    if (steps < 1) fail(Cause::Argument, "the number of iterations is {}", steps);
    require_real(image);
    if (image.is_empty()) return image;
    if (is_color && image.extent(2) != 3)
        fail(Cause::Size, "the shape {} does not have three channels along axis 2",
             to_string(image.shape()));

    const int64_t rows = image.extent(0), columns = image.extent(1), channels = is_color ? 3 : 1;
    const int64_t batches = image.elements() / (rows * columns * image.extent(2));
    const Array planes = reshape(image, {rows, columns, image.extent(2), batches});
    plan::evaluate(planes);
    runtime::Device& device = image.device();
    const bool is_wide =
        size_of(image.type()) >= 4 && image.type() != DType::F32 && device.target.has_doubles;
    const Array radius = plan::constant(
        device, Number::integer(DType::S64, std::min(wanted_radius, std::max(rows, columns))));
    const Array most_steps = plan::constant(device, Number::integer(DType::S64, steps));
    const Array reach =
        plan::constant(device, Number(is_wide ? DType::F64 : DType::F32, tolerance * tolerance));
    Array result = plan::allocate(device, image.type(), planes.shape());
    plan::run(shift, {rows, columns, image.extent(2) / channels, batches},
              {planes, radius, most_steps, reach}, {result}, {channels});
    return reshape(result, image.shape());
}

Array diffuse(const Array& image, double time_step, double conductance, int64_t steps, Flow flow) {
    static constexpr std::array<Function, 3> step_for{
        {{"exponential_diffusion", 100, diffusion_step<Flow::Exponential>},
         {"quadratic_diffusion", 60, diffusion_step<Flow::Quadratic>},
         {"curvature_diffusion", 150, diffusion_step<Flow::Curvature>}}};
    if (!(std::abs(conductance) > 0) || !std::isfinite(time_step) || steps < 1)
        fail(Cause::Argument, "it cannot take {} steps of {} with a conductance of {}", steps,
             time_step, conductance);
    require_real(image);
    if (image.is_empty()) return image;

    Array now = with_rank(image, 3);
    plan::evaluate(now);
    for (int64_t step = 0; step < steps; ++step) {
        const auto [down, right] = gradient(now);
        const Array usual = mean(add(multiply(down, down), multiply(right, right)), {0, 1, 2});
        std::vector<Array> operands = Neighbours(now, {3, 3}, Edge::Clamp).each();
        operands.push_back(like(now, time_step));
        // A flat image has no usual slope, and must not get an infinite scale.
        operands.push_back(
            maximum(divide(like(now, gaussian_steepness(conductance)), usual), like(now, -1e38)));
        now = combine(step_for[static_cast<int>(flow)], now.type(),
                      {operands.begin(), operands.end()});
        plan::evaluate(now);
    }
    return reshape(now, image.shape());
}

}  // namespace flashover::ops
