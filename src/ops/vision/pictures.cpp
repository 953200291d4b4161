#include "ops/vision/pictures.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/filters.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {

Array as_picture(const Array& image) {
    require_real(image);
    if (image.elements() != image.extent(0) * image.extent(1))
        fail(Cause::Size, "the shape {} is not one grey image", to_string(image.shape()));
    if (std::max(image.extent(0), image.extent(1)) > 1 << 24)
        fail(Cause::Size, "f32 cannot hold the places in an image of shape {}",
             to_string(image.shape()));
    return reshape(image, {image.extent(0), image.extent(1)});
}

Array as_floats(const Array& image) {
    require_real(image);
    return is_double(image.type()) ? image : cast(image, DType::F32);
}

void require_above(double setting, double floor, const char* role) {
    if (!std::isfinite(setting) || setting <= floor)
        fail(Cause::Argument, "the {} is {:g}, and must be greater than {}", role, setting, floor);
}

bool has_interior(const Array& image, int64_t margin) {
    return std::min(image.extent(0), image.extent(1)) > 2 * margin;
}

Array interior(const Array& image, int64_t margin, int64_t down, int64_t right) {
    return slice(image, {{margin + down, image.extent(0) - 2 * margin},
                         {margin + right, image.extent(1) - 2 * margin}});
}

Array windows(const Array& image, int64_t rows, int64_t columns) {
    plan::View view = plan::View::whole(image.shape());
    view.shape[0] -= rows - 1;
    view.shape[1] -= columns - 1;
    view.add(rows, 0);
    view.add(columns, 1);
    return plan::view(image, view);
}

std::pair<Array, Array> slopes(const Array& image) {
    auto slope = [&](int down, int right) {
        return multiply(
            subtract(interior(image, 1, down, right), interior(image, 1, -down, -right)),
            like(image, 0.5));
    };
    return {slope(1, 0), slope(0, 1)};
}

Array smooth_within(const Array& image, const Array& weights) {
    const Array taps = cast(weights, image.type());
    const Array down = plan::window(sum_of_products, image, flatten(taps), 1);
    // A tile would be mostly halo, and compute that again for each of its neighbours.
    if (taps.elements() > 32) plan::evaluate(down);
    return plan::window(sum_of_products, down, reshape(taps, {1, taps.elements()}), 2);
}

Array blurred(const Array& image, double sigma) {
    // A window wider than the image would only see more of its edge.
    const int radius = static_cast<int>(
        std::min<double>(std::ceil(3.5 * sigma), std::max(image.extent(0), image.extent(1))));
    return smooth_within(plan::pad(image, {radius, radius}, {radius, radius}, Border::Clamp),
                         gaussian_kernel(image.device(), 2 * radius + 1, 1, sigma, sigma));
}

Array corner_response(const Array& image, double k,
                      const std::function<Array(const Array&)>& average) {
    static constexpr ir::Function response{
        "corner_response", 7, [](ir::Elements x, DType type) {
            const ir::Value trace = x[0].real + x[1].real;
            return ir::Element{
                type, x[0].real * x[1].real - x[2].real * x[2].real - x[3].real * (trace * trace)};
        }};
    const auto [down, across] = slopes(image);
    const Array downs = average(multiply(down, down)), acrosses = average(multiply(across, across)),
                mixed = average(multiply(down, across)), weight = like(image, k);
    return combine(response, image.type(), {downs, acrosses, mixed, weight});
}

}  // namespace flashover::ops
