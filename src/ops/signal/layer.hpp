// A neural network's convolution layer, and its gradients, by a library or as matrix products
// over windows.
#pragma once

#include "ops/shape/shape.hpp"
#include "ops/signal/windows.hpp"
#include "plan/signal_library.hpp"

#include <functional>

namespace flashover::ops {

/// The axes of a signal are rows, columns, channels and images. Those of a filter are rows,
/// columns, channels and filters. The output has one channel for each filter, and the signal's
/// type.
class ConvolutionLayer {
public:
    /// The slidings take their taps from the filter.
    ConvolutionLayer(const Array& signal, const Array& filter, const Slidings& slidings);

    const Shape& output_shape() const { return output_; }
    Array output() const;

    // Each takes the gradient with respect to the output.
    Array signal_gradient(const Array& gradient) const;
    Array filter_gradient(const Array& gradient) const;
    Array bias_gradient(const Array& gradient) const;

private:
    Array checked(const Array& gradient) const;
    Array weights() const;
    std::optional<Array> by_library(runtime::Layer::Part wanted, const Array& gradient = {}) const;

    /// Windows take many times their images' memory, so only a few images are unwrapped at once.
    std::vector<Slice> groups() const;
    Array by_groups(const Array& x, const Shape& shape,
                    const std::function<Array(const Array&)>& compute) const;

    Array signal_, filter_;  // in one type
    Slidings slidings_;
    Shape output_;
    int64_t pixels_, depth_;  // of one channel of the output, and of the sum for each
};

}  // namespace flashover::ops
