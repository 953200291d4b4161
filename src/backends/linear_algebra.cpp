#include "backends/backends.hpp"
#include "backends/cpu/blas.hpp"
#include "backends/cuda/blas.hpp"
#include "backends/opencl/blas.hpp"
#include "backends/vendor_libraries.hpp"

namespace flashover::backends {

runtime::LinearAlgebra* find_linear_algebra(runtime::Device& device) {
    switch (static_cast<Backend>(device.description.backend)) {
    case Backend::Cpu: return new cpu::Blas;
    case Backend::Cuda: return new cuda::Blas(device);
    // On a CPU, CLBlast takes seconds to build its first kernel.
    default: return device.description.is_accelerator ? new opencl::Blas(device) : nullptr;
    }
}

}  // namespace flashover::backends
