#include "runtime/allocator.hpp"

#include "base/error.hpp"
#include "base/layout.hpp"
#include "runtime/device.hpp"
#include "runtime/reclaim.hpp"
#include "runtime/trace.hpp"

#include <unistd.h>

#include <bit>

namespace flashover::runtime {

int64_t host_memory_bytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGE_SIZE); }

Usage Allocator::usage() {
    const std::lock_guard lock(mutex_);
    return usage_;
}

void Allocator::reset_peak() {
    const std::lock_guard lock(mutex_);
    usage_.peak_bytes = usage_.used_bytes;
}

void Allocator::collect() {
    std::unique_lock lock(mutex_);
    const auto unused = std::exchange(unused_, {});
    usage_.held_bytes = usage_.used_bytes;
    usage_.held_buffers = usage_.used_buffers;
    lock.unlock();
    if (unused.empty()) return;
    device_.synchronize();
    for (const auto& [bytes, buffers] : unused)
        for (void* buffer : buffers) release(buffer, bytes);
}

int64_t Allocator::capacity() const {
    return space_ == Space::Pinned ? host_memory_bytes() : device_.description.memory_bytes;
}

void* Allocator::allocate(int64_t bytes) {
    return space_ == Space::Pinned ? device_.allocate_pinned(bytes) : device_.allocate(bytes);
}

void Allocator::release(void* buffer, int64_t bytes) {
    if (space_ == Space::Pinned)
        device_.release_pinned(buffer);
    else
        device_.release(buffer, bytes);
}

void Allocator::lend(int64_t bytes) {
    usage_.used_bytes += bytes;
    usage_.used_buffers += 1;
    usage_.peak_bytes = std::max(usage_.peak_bytes, usage_.used_bytes);
}

void* Allocator::take(int64_t& bytes) {
    const int64_t wanted = bytes;
    if (rounds_sizes) {
        const uint64_t least = step_bytes.load(std::memory_order_relaxed);
        const auto step = static_cast<int64_t>(
            std::max(std::bit_ceil(least), std::bit_floor<uint64_t>(bytes) / 8));
        bytes = (bytes + step - 1) & -step;
    }
    std::unique_lock lock(mutex_);
    if (const auto found = unused_.find(bytes); found != unused_.end() && !found->second.empty()) {
        void* buffer = found->second.back();
        found->second.pop_back();
        lend(bytes);
        return buffer;
    }
    const Usage before = usage_;
    lock.unlock();

    // A program whose sizes keep changing must not hoard every size that it has left behind.
    const int64_t memory = capacity();
    const int64_t hoard = std::max<int64_t>(int64_t{256} << 20, 2 * before.peak_bytes);
    if (before.held_bytes - before.used_bytes > hoard || before.held_bytes + bytes > memory / 4 * 3)
        collect();
    // Checking first matters where the system would overcommit and then kill the process.
    auto may_fit = [&] { return before.used_bytes + bytes <= memory; };
    void* buffer = may_fit() ? allocate(bytes) : nullptr;
    // The size's class may be all that does not fit.
    if (buffer == nullptr) bytes = std::min(bytes, round_up(wanted, buffer_alignment));
    if (buffer == nullptr && may_fit()) {
        free_caches(device_);
        buffer = allocate(bytes);
    }
    if (buffer == nullptr) {
        fail(Cause::Memory, "out of memory on {}: {} bytes were wanted, with {} of {} in use",
             device_.description.name, wanted, before.used_bytes, memory);
    }
    lock.lock();
    usage_.held_bytes += bytes;
    usage_.held_buffers += 1;
    lend(bytes);
    return buffer;
}

void Allocator::give(void* buffer, int64_t bytes) {
    std::unique_lock lock(mutex_);
    try {
        unused_[bytes].push_back(buffer);
    } catch (const std::bad_alloc&) {
        return;  // destructors call this, and it is better to lose the buffer than the process
    }
    usage_.used_bytes -= bytes;
    usage_.used_buffers -= 1;
    lock.unlock();
    if (!tracing().frees) return;
    try {
        collect();
    } catch (const Error& error) {  // destructors call this
        report(fmt::format("flashover: {}\n", error.what()));
    }
}

}  // namespace flashover::runtime
