// An octave is a stack of ever more blurred images. Keypoints are the extrema of the differences of
// neighbouring images, over place and blur together.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/geometry.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"
#include "ops/vision/gradient_histograms.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <cmath>
#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;
using Triple = std::array<Value, 3>;

/// No keypoint is nearer than this to an edge of its octave.
constexpr int64_t margin = 5;

/// `layer` has the first blur already. The blur doubles after `settings.layers` images.
Array blur_stack(Array layer, const SiftSettings& settings) {
    const int64_t rows = layer.extent(0), columns = layer.extent(1), count = settings.layers + 3;
    Array stack = plan::allocate(layer.device(), DType::F32, {rows, columns, count});
    const double ratio = std::exp2(1.0 / settings.layers);
    for (int64_t place = 0; place < count; ++place) {
        if (place > 0)
            layer = blurred(
                layer, settings.sigma * std::pow(ratio, place - 1) * std::sqrt(ratio * ratio - 1));
        plan::evaluate(layer);
        assign(stack, {{0, rows}, {0, columns}, {place, 1}}, layer);
    }
    return stack;
}

/// Flat places among the inner differences, within the margin.
Array find_extrema(const Array& stack, const SiftSettings& settings) {
    static constexpr ir::Function is_extreme{
        "is_extreme", 60, [](ir::Elements x, DType) {
            const Value threshold = x[0].real, centre = x[1 + 13].real;
            Value highest = threshold, lowest = -threshold;
            for (const Element& near : x.subspan(1)) {
                highest = maximum(highest, near.real);
                lowest = minimum(lowest, near.real);
            }
            return Element::flag((centre >= highest) | (centre <= lowest));
        }};
    const int64_t layers = settings.layers;
    const Array differences =
        subtract(slice_along(stack, 2, {1, layers + 2}), slice_along(stack, 2, {0, layers + 2}));
    std::vector<Array> operands{like(stack, 0.5 * settings.contrast / layers)};
    for (int place = 0; place < 27; ++place)
        operands.push_back(interior(slice_along(differences, 2, {place / 9, layers}), margin,
                                    place % 3 - 1, place / 3 % 3 - 1));
    return where(combine(is_extreme, DType::B8, {operands.begin(), operands.end()}), DType::S64);
}

/// The quadratic through the differences around a pixel.
struct Quadratic {
    Value centre;
    Triple slope;
    std::array<Triple, 3> curvature;

    Quadratic(const ir::Source& stack, const Triple& at) {
        auto moved = [&](int axis, int step, int other, int other_step) {
            Triple place = at;
            place[axis] = place[axis] + step;
            place[other] = place[other] + other_step;
            return stack({place[0], place[1], place[2] + 1}).real -
                   stack({place[0], place[1], place[2]}).real;
        };
        centre = moved(0, 0, 0, 0);
        for (int i = 0; i < 3; ++i) {
            const Value after = moved(i, 1, i, 0), before = moved(i, -1, i, 0);
            slope[i] = (after - before) * 0.5;
            curvature[i][i] = after + before - centre * 2;
            for (int j = 0; j < i; ++j)
                curvature[i][j] = curvature[j][i] = (moved(i, 1, j, 1) - moved(i, 1, j, -1) -
                                                     moved(i, -1, j, 1) + moved(i, -1, j, -1)) *
                                                    0.25;
        }
    }

    Value cofactor(int i, int j) const {
        auto entry = [&](int down, int right) {
            return curvature[(i + down) % 3][(j + right) % 3];
        };
        return entry(1, 1) * entry(2, 2) - entry(1, 2) * entry(2, 1);
    }

    Triple offset_to_extremum() const {
        Triple offset;
        for (int i = 0; i < 3; ++i) {
            const Triple row{cofactor(i, 0), cofactor(i, 1), cofactor(i, 2)};
            offset[i] = -dot(row, slope) / dot(row, curvature[i]);
        }
        return offset;
    }

    static Value dot(const Triple& a, const Triple& b) {
        return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
    }
};

/// Follows one extremum until its quadratic's own lies in the same pixel. The inputs are the stack,
/// the extrema, the least response and the greatest trace^2 / determinant. The outputs are the row,
/// column, level and response, and the pixel's number, or -1 if it is dropped.
void refine_extremum(const ir::Task& task) {
    const ir::Source& stack = task.input(0);
    const Value own = task.index(0);
    const std::array<int64_t, 3> first{margin, margin, 1};
    const Triple counts{stack.extent(0) - 2 * margin, stack.extent(1) - 2 * margin,
                        stack.extent(2) - 3};
    const ir::Variable pixel(task.as_index(task.input(1)({own}).real)), tries(task.as_index(5));
    for (int part = 0; part < 5; ++part)
        task.output(part).set({own},
                              Element::constant(task.builder(), task.output(part).type(), -1));

    auto step = [&] {
        const Value line = pixel.value() / counts[0];
        const Triple within{pixel.value() % counts[0], line % counts[1], line / counts[1]};
        const Triple at{within[0] + first[0], within[1] + first[1], within[2] + first[2]};
        const Quadratic fit(stack, at);
        const Triple offset = fit.offset_to_extremum();
        const Value response = ir::absolute(fit.centre + Quadratic::dot(fit.slope, offset) * 0.5);
        // A little over a half, so that an extremum between two pixels settles in one of them.
        Value is_settled = !is_nan(response), is_inside = is_settled, next = task.as_index(0);
        for (int axis = 2; axis >= 0; --axis) {
            const Value moved = within[axis] + task.as_index(offset[axis] > 0.6) -
                                task.as_index(offset[axis] < -0.6);
            is_settled = is_settled & equal(moved, within[axis]);
            is_inside = is_inside & (moved >= 0) & (moved < counts[axis]);
            next = next * counts[axis] + moved;
        }
        const Value trace = fit.curvature[0][0] + fit.curvature[1][1];
        const Value is_good = (response >= task.input(2)({}).real) &
                              (trace * trace < task.input(3)({}).real * fit.cofactor(2, 2));
        task.when(is_settled & is_good, [&] {
            for (int axis = 0; axis < 3; ++axis)
                task.output(axis).set(
                    {own}, {DType::F32, convert(at[axis], ir::Scalar::F32) + offset[axis]});
            task.output(3).set({own}, {DType::F32, response});
            task.output(4).set({own}, {DType::S64, convert(next, ir::Scalar::S64)});
        });
        tries.set(select(is_inside & !is_settled, tries.value() - 1, 0));
        pixel.set(next);
    };
    task.loop_while([&] { return tries.value() > 0; }, step);
}

std::optional<Keypoints> find_keypoints(const Array& stack, const SiftSettings& settings) {
    static constexpr ir::Procedure refining{"refine_extremum", 400, refine_extremum};
    const Array extrema = find_extrema(stack, settings);
    const int64_t count = extrema.elements();
    if (count == 0) return std::nullopt;
    auto vector = [&](DType type) { return plan::allocate(stack.device(), type, {count}); };
    Keypoints all{
        vector(DType::F32), vector(DType::F32), vector(DType::F32), {}, vector(DType::F32)};
    Array pixels = vector(DType::S64);
    const Array least_response = like(stack, settings.contrast / settings.layers),
                flattest = like(stack, std::pow(settings.edge_ratio + 1, 2) / settings.edge_ratio);
    plan::run(refining, {count}, {stack, extrema, least_response, flattest},
              {all.row, all.column, all.level, all.response, pixels});
    all.sigma = multiply(call(ir::Maths::Exp2, divide(all.level, like(stack, settings.layers))),
                         like(stack, settings.sigma));

    // Several extrema may have settled in one pixel.
    const Placed sorted = sort_with_places(pixels, 0);
    const Array numbers = add(sorted.values, like(pixels, 1));
    const Array previous = slice(plan::pad(numbers, {1}, {0}, Border::Zero), {{0, count}});
    const Array firsts = where(not_equal(numbers, previous), DType::S64);
    if (firsts.is_empty()) return std::nullopt;
    return all.at(take_along(sorted.places, firsts, 0));
}

/// One pixel of the stack is `scale` pixels of the image.
std::optional<Described> describe_octave(const Array& stack, double scale,
                                         const SiftSettings& settings) {
    const std::optional<Keypoints> found = find_keypoints(stack, settings);
    if (!found) return std::nullopt;
    const Directions directions = strong_directions(stack, *found);
    const double most = std::ceil(settings.most_share * stack.extent(0) * stack.extent(1));
    const Slice kept{0, static_cast<int64_t>(std::min<double>(directions.owners.elements(), most))};
    if (kept.count == 0) return std::nullopt;
    const Keypoints points = found->at(slice(directions.owners, {kept}));
    const Array angles = slice(directions.angles, {kept});
    plan::evaluate(angles);
    const Array descriptors = describe_gradients(stack, points, angles, settings.cells);
    plan::evaluate(descriptors);
    auto times = [](const Array& x, double factor) { return multiply(x, like(x, factor)); };
    return Described{{times(points.column, scale), times(points.row, scale), points.response,
                      times(angles, 180 / std::numbers::pi), times(points.sigma, 2 * scale)},
                     descriptors};
}

}  // namespace

Described sift(const Array& picture, const SiftSettings& settings) {
    if (settings.layers < 1 || settings.layers > 256)
        fail(Cause::Argument, "{} layers are not from 1 to 256", settings.layers);
    require_above(settings.contrast, 0, "contrast threshold");
    if (!(settings.edge_ratio >= 1))
        fail(Cause::Argument, "the edge threshold {:g} is less than 1", settings.edge_ratio);
    require_above(settings.sigma, 0.5, "first sigma");
    require_above(settings.intensity_scale, 0, "intensity scale");
    require_above(settings.most_share, 0, "feature ratio");
    Array image = cast(as_picture(picture), DType::F32);
    image = multiply(image, like(image, settings.intensity_scale));
    double scale = settings.doubles ? 0.5 : 1;

    std::vector<Described> parts;
    if (!image.is_empty()) {
        if (settings.doubles)
            image = resize(image, 2 * image.extent(0), 2 * image.extent(1), Interpolation::Linear);
        // A camera is taken to have blurred the image by half of a pixel.
        const double lacking = settings.sigma * settings.sigma - std::pow(0.5 / scale, 2);
        if (lacking > 0) image = blurred(image, std::sqrt(lacking));
    }
    for (; has_interior(image, margin + 2); scale *= 2) {
        const Array stack = blur_stack(image, settings);
        if (std::optional<Described> part = describe_octave(stack, scale, settings))
            parts.push_back(*std::move(part));
        const Shape half{divide_up(stack.extent(0), 2), divide_up(stack.extent(1), 2)};
        image = plan::copy(
            reshape(slice(stack, {{0, half[0], 2}, {0, half[1], 2}, {settings.layers, 1}}), half));
    }
    return joined(parts, picture.device(), descriptor_length(settings.cells), DType::F32);
}

}  // namespace flashover::ops
