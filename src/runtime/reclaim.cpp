#include "runtime/reclaim.hpp"

#include "runtime/device.hpp"
#include "runtime/fourier.hpp"

namespace flashover::runtime {

void free_caches(Device& device) {
    if (device.fourier != nullptr) device.fourier->forget_plans();
    for (Allocator* allocator : {&device.allocator, &device.pinned}) {
        allocator->collect();
        if (Lender* manager = allocator->manager) manager->collect();
    }
}

}  // namespace flashover::runtime
