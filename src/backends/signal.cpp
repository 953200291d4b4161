#include "backends/backends.hpp"
#include "backends/cpu/fourier.hpp"
#include "backends/cuda/convolver.hpp"
#include "backends/cuda/fourier.hpp"
#include "backends/opencl/fourier.hpp"
#include "backends/vendor_libraries.hpp"

namespace flashover::backends {

runtime::Fourier* find_fourier(runtime::Device& device) {
    switch (static_cast<Backend>(device.description.backend)) {
    case Backend::Cpu: return cpu::make_fourier();
    case Backend::Cuda: return cuda::make_fourier(device);
    default: return device.description.is_accelerator ? new opencl::Fourier(device) : nullptr;
    }
}

runtime::Convolver* find_convolver(runtime::Device& device) {
    const bool is_cuda = static_cast<Backend>(device.description.backend) == Backend::Cuda;
    return is_cuda ? cuda::make_convolver(device) : nullptr;
}

}  // namespace flashover::backends
