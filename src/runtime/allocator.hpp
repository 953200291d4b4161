// Keeps freed buffers for reuse. The queue is in order, so a buffer is reusable as soon as it is
// freed.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace flashover::runtime {

class Device;

struct Usage {
    int64_t held_bytes = 0;  // taken from the device
    int64_t held_buffers = 0;
    int64_t used_bytes = 0;  // of those, lent out
    int64_t used_buffers = 0;
    int64_t peak_bytes = 0;  // the most that was lent out
};

class Allocator {
public:
    explicit Allocator(Device& device) : device_(device) {}

    /// Rounds sizes up into classes that waste at most an eighth.
    bool rounds_sizes = true;

    Usage usage();
    void reset_peak();

    /// Returns the unused buffers to the device.
    void collect();

private:
    friend class Buffer;
    void* take(int64_t& bytes);
    void give(void* buffer, int64_t bytes);
    void lend(int64_t bytes);

    Device& device_;
    std::mutex mutex_;
    std::unordered_map<int64_t, std::vector<void*>> unused_;
    Usage usage_;
};

/// Owns device memory.
class Buffer {
public:
    Buffer() = default;
    Buffer(Allocator& allocator, int64_t bytes)
        : allocator_(&allocator), bytes_(bytes), handle_(allocator.take(bytes_)) {}
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(bytes_, other.bytes_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Buffer() {
        if (handle_ != nullptr) allocator_->give(handle_, bytes_);
    }

    void* handle() const { return handle_; }
    int64_t bytes() const { return bytes_; }

private:
    Allocator* allocator_ = nullptr;
    int64_t bytes_ = 0;
    void* handle_ = nullptr;
};

}  // namespace flashover::runtime
