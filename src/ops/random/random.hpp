// Random numbers. With a counter-based generator each element is a function of its index, so it
// fuses like any other.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Philox4x32-10, Threefry2x32-16, and MT19937-64, which runs on the host.
enum class Generator { Philox, Threefry, Mersenne };

/// An array takes its part of the stream when it is made, so fusion cannot change its values.
class RandomEngine {
public:
    uint64_t seed();

    /// Also starts the stream again.
    void set_seed(uint64_t seed);

    /// Floats lie in [0, 1), and integers take their whole range.
    Array uniform(runtime::Device& device, DType type, const Shape& shape,
                  Generator generator = Generator::Philox);
    Array normal(runtime::Device& device, DType type, const Shape& shape,
                 Generator generator = Generator::Philox);

private:
    struct Twister;

    Array draw(bool is_normal, Generator generator, runtime::Device& device, DType type,
               const Shape& shape);
    Array twisted_bits(runtime::Device& device, DType type, const Shape& shape);

    std::mutex mutex_;
    uint64_t seed_ = 0, counter_ = 0;
    std::shared_ptr<Twister> twister_;  // made on first use
};

}  // namespace flashover::ops
