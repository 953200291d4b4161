#include "ops/image/filters.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/shape/shape.hpp"
#include "plan/host.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

std::vector<double> bell(int length, double sigma) {
    if (!(sigma > 0)) sigma = 0.25 * length;
    std::vector<double> weights(length);
    double total = 0;
    for (int i = 0; i < length; ++i) {
        // Measured from the nearest tap, so that a narrow bell cannot underflow to nothing.
        const double distance = i - (length - 1) / 2.0, nearest = length % 2 == 0 ? 0.5 : 0;
        total += weights[i] =
            std::exp((nearest * nearest - distance * distance) / sigma / sigma / 2);
    }
    for (double& weight : weights) weight /= total;
    return weights;
}

}  // namespace

std::pair<Array, Array> sobel(const Array& image) {
    if (image.is_empty()) return {image, image};
    const Neighbours at(image, {3, 3}, Edge::Mirror);
    auto derivative = [&](int down, int right) {
        auto corners = [&](int side) {
            return add(at(side * down - right, side * right - down),
                       at(side * down + right, side * right + down));
        };
        const Array middle = subtract(at(down, right), at(-down, -right));
        return add(subtract(corners(1), corners(-1)), add(middle, middle));
    };
    return {derivative(1, 0), derivative(0, 1)};
}

std::pair<Array, Array> gradient(const Array& image) {
    static constexpr ir::Function slope{
        "slope", 4, [](ir::Elements x, DType type) {
            const ir::Element rise = scalar::subtract(x[0], x[1]);
            const ir::Value index = x[2].real, is_edge = equal(index, 0) | equal(index, x[3].real);
            const ir::Value scale = select(is_edge, rise.real.like(1), 0.5);
            const ir::Element scaled = rise.each([&](ir::Value part) { return part * scale; });
            return ir::Element::of(type, scaled.real, scaled.imaginary);
        }};
    if (image.is_empty()) return {image, image};
    const Neighbours at(image, {3, 3}, Edge::Clamp);
    auto derivative = [&](int axis) {
        const Array after = at(1 - axis, axis), before = at(axis - 1, -axis);
        const Array index = index_along(image.device(), after.shape(), axis);
        const Array last = like(index, static_cast<double>(image.extent(axis) - 1));
        return combine(slope, image.type(), {after, before, index, last});
    };
    return {derivative(0), derivative(1)};
}

Array gaussian_kernel(runtime::Device& device, int rows, int columns, double row_sigma,
                      double column_sigma) {
    if (rows < 1 || columns < 1 || int64_t{rows} * columns > 1 << 28)
        fail(Cause::Size, "a kernel of {} by {} does not have from 1 to 2^28 weights", rows,
             columns);
    const std::vector<double> down = bell(rows, row_sigma);
    std::vector<float> weights;
    for (double across : bell(columns, column_sigma))
        for (double weight : down) weights.push_back(static_cast<float>(weight * across));
    return plan::from_host(device, DType::F32, {rows, columns}, weights.data());
}

}  // namespace flashover::ops
