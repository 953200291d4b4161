#include "ops/signal/layer.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/linear/matmul.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"

namespace flashover::ops {
namespace {

Array flipped(const Array& filter) { return flip(flip(filter, 0), 1); }

Array widened(const Array& x, DType type) {
    if (!is_floating(type) || is_complex(type))
        fail(Cause::Type, "a layer works on real floating values, not {}", name(type));
    require_real(x);
    if (x.rank() != 4)
        fail(Cause::Size, "the shape {} does not have four axes", to_string(x.shape()));
    return cast(x, type == DType::F16 ? DType::F32 : type);
}

}  // namespace

ConvolutionLayer::ConvolutionLayer(const Array& signal, const Array& filter,
                                   const Slidings& slidings)
    : type_(signal.type()), signal_(widened(signal, type_)), filter_(widened(filter, type_)),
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
    return reshape(flipped(filter_), {depth_, output_[2], 1});
}

Array ConvolutionLayer::checked(const Array& gradient) const {
    if (gradient.shape() != output_)
        fail(Cause::Size, "the gradient has the shape {}, but the layer's output has {}",
             to_string(gradient.shape()), to_string(output_));
    plan::require_same_device(gradient, signal_);
    return widened(gradient, type_);
}

Array ConvolutionLayer::output() const {
    // With the pixels first, each image's product is already laid out as the output is.
    const Array patches = permute(windows_of(signal_, slidings_), {2, 3, 0, 1, 4, 5});
    return cast(
        reshape(matmul(reshape(patches, {pixels_, depth_, output_[3]}), weights()), output_),
        type_);
}

Array ConvolutionLayer::signal_gradient(const Array& gradient) const {
    const Array patches =
        matmul(reshape(checked(gradient), {pixels_, output_[2], output_[3]}), transpose(weights()));
    const Array windows = reshape(patches, {output_[0], output_[1], filter_.extent(0),
                                            filter_.extent(1), filter_.extent(2), output_[3]});
    return cast(add_windows(permute(windows, {2, 3, 0, 1, 4, 5}), signal_.extent(0),
                            signal_.extent(1), slidings_),
                type_);
}

Array ConvolutionLayer::filter_gradient(const Array& gradient) const {
    // The images join the pixels, so that one product sums over both.
    const int64_t samples = pixels_ * output_[3];
    const Array slopes = reshape(permute(checked(gradient), {0, 1, 3, 2}), {samples, output_[2]});
    const Array patches =
        reshape(permute(windows_of(signal_, slidings_), {2, 3, 5, 0, 1, 4}), {samples, depth_});
    plan::evaluate(patches);  // a library reads it transposed where it lies
    return cast(flipped(reshape(matmul(transpose(patches), slopes), filter_.shape())), type_);
}

Array ConvolutionLayer::bias_gradient(const Array& gradient) const {
    return cast(sum(checked(gradient), {0, 1, 3}), type_);
}

}  // namespace flashover::ops
