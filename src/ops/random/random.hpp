// Counter-based random numbers. Each element is a function of its index, so it fuses like any
// other.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Philox4x32-10. An array reserves its counters when it is made, so fusion cannot change its
/// values.
class RandomEngine {
public:
    uint64_t seed();

    /// Also starts the stream again.
    void set_seed(uint64_t seed);

    /// Floats lie in [0, 1), and integers take their whole range.
    Array uniform(runtime::Device& device, DType type, const Shape& shape);
    Array normal(runtime::Device& device, DType type, const Shape& shape);

private:
    Array draw(const ir::Function& function, runtime::Device& device, DType type,
               const Shape& shape);

    std::mutex mutex_;
    uint64_t seed_ = 0, counter_ = 0;
};

}  // namespace flashover::ops
