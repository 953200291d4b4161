#include "runtime/device.hpp"

#include "base/layout.hpp"

#include <cstdlib>

namespace flashover::runtime {

void* Device::allocate_pinned(int64_t bytes) {
    return std::aligned_alloc(buffer_alignment, round_up(bytes, buffer_alignment));
}

void Device::release_pinned(void* address) { std::free(address); }

void Device::upload(void* buffer, const void* from, int64_t bytes) {
    transfer(*this, {Transfer::Direction::Upload,
                     {bytes},
                     buffer,
                     0,
                     static_cast<std::byte*>(const_cast<void*>(from))});
}

void Device::download(void* to, void* buffer, int64_t offset, int64_t bytes) {
    transfer(*this,
             {Transfer::Direction::Download, {bytes}, buffer, offset, static_cast<std::byte*>(to)});
}

}  // namespace flashover::runtime
