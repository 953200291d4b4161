// Complex transforms through VkFFT, where its plug-in was built.
#pragma once

#include "runtime/device.hpp"
#include "runtime/fourier.hpp"

namespace flashover::backends::opencl {

class Fourier final : public runtime::Fourier {
public:
    /// VkFFT compiles for about a second for each new shape, which only large jobs repay.
    explicit Fourier(runtime::Device& device, int64_t least_elements = 1 << 20)
        : device_(device), least_elements_(least_elements) {}

    bool accepts(const runtime::Transform& transform) override;
    void run(const runtime::Transform& transform, void* input, int64_t offset,
             void* output) override;

private:
    /// Null if VkFFT could not make one.
    Plan find_plan(const runtime::Transform& transform);

    runtime::Device& device_;
    int64_t least_elements_;
};

}  // namespace flashover::backends::opencl
