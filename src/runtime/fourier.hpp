// What a device's FFT library does, and the plans that it keeps.
#pragma once

#include "base/dtype.hpp"
#include "base/layout.hpp"

#include <functional>
#include <list>
#include <memory>
#include <mutex>

namespace flashover::runtime {

enum class Direction { Forward, Inverse };

/// A batch of dense, unscaled transforms.
struct Transform {
    DType type = DType::C32;  // of the spectrum
    Direction direction = Direction::Forward;

    /// The signal is real, and the spectrum holds only n / 2 + 1 elements of axis 0.
    bool is_real = false;

    Shape lengths;  // of the signal, each at least 2
    int64_t batch = 1;

    bool overwrites_input() const { return is_real && direction == Direction::Inverse; }
    DType input_type() const { return is_real && !overwrites_input() ? real_type(type) : type; }
    DType output_type() const { return overwrites_input() ? real_type(type) : type; }
    bool operator==(const Transform&) const = default;
};

class Fourier {
public:
    virtual ~Fourier() = default;

    /// False if the library is not installed, or has no such transform.
    virtual bool accepts(const Transform& transform) = 0;

    /// The buffers are distinct. `offset` is in bytes, and a multiple of `alignment`.
    virtual void run(const Transform& transform, void* input, int64_t offset, void* output) = 0;
    static constexpr int alignment = 16;

    void keep_plans(size_t count);
    void forget_plans();

protected:
    using Plan = std::shared_ptr<void>;

    /// Calls `make` unless the plan is among those used last.
    Plan plan_for(const Transform& transform, const std::function<Plan()>& make);

private:
    using Plans = std::list<std::pair<Transform, Plan>>;

    /// Unlocks before it destroys the rest, which may wait for the device.
    void keep_latest(size_t count, std::unique_lock<std::mutex> lock);

    std::mutex mutex_;
    size_t capacity_ = 32;
    Plans plans_;  // the latest first
};

}  // namespace flashover::runtime
