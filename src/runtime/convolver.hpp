// What a device's library for neural networks does.
#pragma once

#include "base/dtype.hpp"
#include "base/layout.hpp"

namespace flashover::runtime {

/// A convolution layer on dense arrays of four axes. Each part follows from the other two: the
/// output from the signal and the filter, and their gradients from that of the output.
struct Layer {
    enum Part { Signal, Filter, Output };

    DType type = DType::F32;
    std::array<Shape, 3> shapes;  // of each part
    std::array<int64_t, 2> step{}, padding{}, dilation{};
};

class Convolver {
public:
    virtual ~Convolver() = default;

    /// Writes the `wanted` one of `parts`. False if the library is not installed, or has no kernel
    /// for this layer.
    virtual bool run(const Layer& layer, Layer::Part wanted, const std::array<void*, 3>& parts) = 0;
};

}  // namespace flashover::runtime
