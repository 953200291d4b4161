#include "ops/signal/layer.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/reduce/reduce.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/signal_library.hpp"

namespace flashover::ops {
namespace {

Array flipped(const Array& filter) { return flip(flip(filter, 0), 1); }

Slices only(const Array& x, Slice images) {
    return {{0, x.extent(0)}, {0, x.extent(1)}, {0, x.extent(2)}, images};
}

Array as_operand(const Array& x, DType type) {
    if (!is_floating(type) || is_complex(type))
        fail(Cause::Type, "a layer works on real floating values, not {}", name(type));
    require_real(x);
    if (x.rank() != 4)
        fail(Cause::Size, "the shape {} does not have four axes", to_string(x.shape()));
    return cast(x, type);
}

}  // namespace

ConvolutionLayer::ConvolutionLayer(const Array& signal, const Array& filter,
                                   const Slidings& slidings)
    : signal_(as_operand(signal, signal.type())), filter_(as_operand(filter, signal.type())),
      slidings_(slidings) {
    plan::require_same_device(signal, filter);
    if (signal.extent(2) != filter.extent(2))
        fail(Cause::Size, "the signal {} and the filter {} differ in channels, along axis 2",
             to_string(signal.shape()), to_string(filter.shape()));
    for (int axis : {0, 1}) {
        slidings_[axis].taps = filter.extent(axis);
        output_.push_back(slidings_[axis].count(signal.extent(axis)));
    }
    output_.insert(output_.end(), {filter.extent(3), signal.extent(3)});
    check_shape(output_);
    pixels_ = output_[0] * output_[1];
    depth_ = filter.extent(0) * filter.extent(1) * filter.extent(2);
}

Array ConvolutionLayer::weights() const {
    Array matrix = reshape(flipped(filter_), {depth_, output_[2], 1});
    plan::evaluate(matrix);  // or each image would get a copy of its own
    return matrix;
}

Array ConvolutionLayer::checked(const Array& gradient) const {
    if (gradient.shape() != output_)
        fail(Cause::Size, "the gradient has the shape {}, but the layer's output has {}",
             to_string(gradient.shape()), to_string(output_));
    plan::require_same_device(gradient, signal_);
    return as_operand(gradient, signal_.type());
}

std::optional<Array> ConvolutionLayer::by_library(runtime::Layer::Part wanted,
                                                  const Array& gradient) const {
    if (signal_.is_empty() || filter_.is_empty()) return std::nullopt;
    const auto& [down, across] = slidings_;
    return plan::convolve_by_library({signal_.type(),
                                      {signal_.shape(), filter_.shape(), output_},
                                      {down.step, across.step},
                                      {down.padding, across.padding},
                                      {down.dilation, across.dilation}},
                                     wanted, {signal_, filter_, gradient});
}

std::vector<Slice> ConvolutionLayer::groups() const {
    // A processor's group stays in its cache. A GPU's is large enough to keep it busy.
    const double bytes = signal_.device().target.has_thread_groups ? 0x1p30 : 0x1p23;
    const double each =
        static_cast<double>(pixels_) * static_cast<double>(depth_ + 1) * size_of(signal_.type());
    const int64_t size = std::max<int64_t>(static_cast<int64_t>(bytes / each), 1),
                  images = output_[3];
    std::vector<Slice> all;
    for (int64_t first = 0; first < images || all.empty(); first += size)
        all.push_back({first, std::min(size, images - first)});
    return all;
}

Array ConvolutionLayer::by_groups(const Array& x, const Shape& shape,
                                  const std::function<Array(const Array&)>& compute) const {
    const std::vector<Slice> all = groups();
    if (all.size() == 1) return cast(compute(x), signal_.type());
    plan::evaluate(x);
    Array result = plan::allocate(x.device(), signal_.type(), shape);
    for (Slice group : all) assign(result, only(result, group), compute(slice(x, only(x, group))));
    return result;
}

Array ConvolutionLayer::output() const {
    if (std::optional<Array> result = by_library(runtime::Layer::Output)) return *std::move(result);
    const Array matrix = weights();
    return by_groups(signal_, output_, [&](const Array& images) {
        // With the pixels first, each image's product is already laid out as the output is.
        const int64_t count = images.extent(3);
        const Array patches = permute(windows_of(images, slidings_), {2, 3, 0, 1, 4, 5});
        return reshape(matmul(reshape(patches, {pixels_, depth_, count}), matrix),
                       {output_[0], output_[1], output_[2], count});
    });
}

Array ConvolutionLayer::signal_gradient(const Array& gradient) const {
    const Array all_slopes = checked(gradient);
    if (std::optional<Array> result = by_library(runtime::Layer::Signal, all_slopes))
        return *std::move(result);
    const Array wide = widened(weights());  // the products are added up again
    plan::evaluate(wide);
    const Array matrix = transpose(wide);
    return by_groups(all_slopes, signal_.shape(), [&](const Array& slopes) {
        const int64_t count = slopes.extent(3);
        const Array patches =
            matmul(reshape(widened(slopes), {pixels_, output_[2], count}), matrix);
        const Array windows = reshape(patches, {output_[0], output_[1], filter_.extent(0),
                                                filter_.extent(1), filter_.extent(2), count});
        return add_windows(permute(windows, {2, 3, 0, 1, 4, 5}), signal_.extent(0),
                           signal_.extent(1), slidings_);
    });
}

Array ConvolutionLayer::filter_gradient(const Array& gradient) const {
    const Array slopes = checked(gradient);
    if (std::optional<Array> result = by_library(runtime::Layer::Filter, slopes))
        return *std::move(result);
    plan::evaluate(std::array{signal_, slopes});
    Array total;
    for (Slice group : groups()) {
        // The images join the pixels, so that one product sums over both.
        const int64_t samples = pixels_ * group.count;
        const Array windows = windows_of(widened(slice(signal_, only(signal_, group))), slidings_);
        const Array patches = reshape(permute(windows, {2, 3, 5, 0, 1, 4}), {samples, depth_});
        plan::evaluate(patches);  // a library reads it transposed where it lies
        const Array part =
            matmul(transpose(patches),
                   reshape(permute(widened(slice(slopes, only(slopes, group))), {0, 1, 3, 2}),
                           {samples, output_[2]}));
        total = group.first == 0 ? part : add(total, part);
        plan::evaluate(total);
    }
    return cast(flipped(reshape(total, filter_.shape())), signal_.type());
}

Array ConvolutionLayer::bias_gradient(const Array& gradient) const {
    return cast(sum(widened(checked(gradient)), {0, 1, 3}), signal_.type());
}

}  // namespace flashover::ops
