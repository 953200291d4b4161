// What the VkFFT plug-in provides. It uses nothing of the library's but these declarations.
#pragma once

#include "runtime/fourier.hpp"

namespace flashover::backends::opencl {

/// The kernels and tables of one complex transform. Statuses are VkFFT's, and zero is success.
class FourierPlan {
public:
    virtual ~FourierPlan() = default;

    /// Whether a run needs a spare buffer as large as its output.
    virtual bool needs_spare() const = 0;

    /// Takes a cl_command_queue and three cl_mem. `offset` is the input's, in bytes.
    virtual int run(void* queue, void* input, int64_t offset, void* output, void* spare) = 0;
};

/// The type of the plug-in's one export, `flashover_plan_fourier`. It takes a cl_context and a
/// cl_device_id.
using PlanFourier = int(const runtime::Transform& transform, void* context, void* device,
                        std::shared_ptr<FourierPlan>& plan);

}  // namespace flashover::backends::opencl
