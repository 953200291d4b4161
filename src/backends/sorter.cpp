#include "backends/cpu/sorter.hpp"
#include "backends/backends.hpp"
#include "backends/cuda/sorter.hpp"
#include "backends/vendor_libraries.hpp"

namespace flashover::backends {

runtime::Sorter* find_sorter(runtime::Device& device) {
    switch (static_cast<Backend>(device.description.backend)) {
    case Backend::Cpu: return new cpu::Sorter(device);
    case Backend::Cuda: return new cuda::Sorter(device);
    default: return nullptr;
    }
}

}  // namespace flashover::backends
