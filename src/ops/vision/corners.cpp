// Corners that are the peaks of a response at every pixel.
#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/filters.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/vision/features.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

/// The pixels of at least `least` that beat their eight neighbours. The response starts `margin`
/// pixels into the image.
Corners peaks(const Array& response, double least, int64_t margin) {
    static constexpr ir::Function is_peak{"is_peak", 18, [](ir::Elements x, DType) {
                                              Value beats = x[0].real >= x[1].real;
                                              for (const Element& other : x.subspan(2))
                                                  beats = beats & (x[0].real > other.real);
                                              return Element::flag(beats);
                                          }};
    plan::evaluate(response);
    const Array inner = interior(response, 1);
    std::vector<Array> operands{inner, like(response, least)};
    for (int place = 0; place < 9; ++place)
        if (place != 4) operands.push_back(interior(response, 1, place % 3 - 1, place / 3 - 1));
    const Array found = where(combine(is_peak, DType::B8, {operands.begin(), operands.end()}),
                              inner.elements() <= INT32_MAX ? DType::S32 : DType::S64);

    const Array height = like(found, inner.extent(0));
    const Array rows = cast(modulo(found, height), DType::S32),
                columns = cast(divide(found, height), DType::S32), start = like(rows, margin + 1);
    const std::array all{
        add(rows, start), add(columns, start),
        reshape(plan::gather(inner, {0, 1}, {rows, columns}, {found.elements(), 1}),
                found.shape())};
    plan::evaluate(all);
    return {all[0], all[1], all[2]};
}

}  // namespace

Corners susan_corners(const Array& picture, int64_t radius, double difference, double area,
                      int64_t edge) {
    static constexpr ir::Function likeness{
        "likeness", 28, [](ir::Elements x, DType type) {
            const Value ratio = (x[0].real - x[1].real) * x[2].real, square = ratio * ratio;
            // Past this the likeness is lost in any sum, and would soon be a slow denormal.
            // A NaN stays, so that no disc that holds one is a corner.
            const Value power = minimum(80, square * square * square);
            return Element{type, select(is_true(x[3]), call(ir::Maths::Exp, -power), 0)};
        }};
    require_above(difference, 0, "brightness threshold");
    require_above(area, 0, "area threshold");
    if (radius < 1 || radius > edge)
        fail(Cause::Argument, "the radius {} is not from 1 to the edge, {}", radius, edge);
    const Array image = as_floats(as_picture(picture));
    if (!has_interior(image, edge + 1)) return Corners::none(image.device());
    plan::evaluate(image);

    const int64_t reach = radius - 1, side = 2 * reach + 1;
    const Array around = windows(interior(image, edge - reach), side, side);
    auto squared_offset = [&](int axis) {
        const Array index = cast(index_along(image.device(), {1, 1, side, side}, axis), DType::S64);
        const Array offset = subtract(index, like(index, reach));
        return multiply(offset, offset);
    };
    const Array distance = add(squared_offset(2), squared_offset(3));
    const Array in_disc = less(distance, like(distance, radius * radius));
    const Array centre = interior(image, edge), scale = like(image, 1 / difference);
    const Array alike =
        sum(combine(likeness, image.type(), {around, centre, scale, in_disc}), {2, 3});
    const Array shortfall = maximum(subtract(like(alike, area), alike), like(alike, 0));
    return peaks(reshape(shortfall, centre.shape()), 0, edge);
}

Corners harris_corners(const Array& picture, int64_t side, double sigma, double k,
                       double least_response) {
    require_above(k, 0, "weight of the trace");
    require_above(static_cast<double>(side), 0, "side of the window");
    const Array image = as_floats(as_picture(picture));
    const int64_t margin = side / 2 + 1;
    if (!has_interior(image, margin + 1)) return Corners::none(image.device());

    const Array weights =
        sigma > 0 ? gaussian_kernel(image.device(), static_cast<int>(side), 1, sigma, sigma)
                  : plan::broadcast(like(image, 1.0 / side), {side});
    // An even window reaches further after its pixel than before.
    const int64_t skipped = 1 - side % 2;
    const Array used =
        slice(image, {{skipped, image.extent(0) - skipped}, {skipped, image.extent(1) - skipped}});
    // Under a wide window a peak is so flat that sums in f32 may put its top on the next pixel.
    const DType type = side > 16 && image.device().target.has_doubles ? DType::F64 : image.type();
    auto average = [&](const Array& x) { return smooth_within(x, weights); };
    Corners found = peaks(corner_response(cast(used, type), k, average), least_response, margin);
    found.scores = cast(found.scores, image.type());
    return found;
}

}  // namespace flashover::ops
