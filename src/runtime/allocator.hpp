// Keeps freed buffers for reuse. The queue is in order, so a buffer is reusable as soon as it is
// freed.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <utility>
#include <vector>

namespace flashover::runtime {

class Device;

/// Kernels assume that every buffer starts at a multiple of this.
constexpr int64_t buffer_alignment = 64;

int64_t host_memory_bytes();

struct Usage {
    int64_t held_bytes = 0;  // taken from the device
    int64_t held_buffers = 0;
    int64_t used_bytes = 0;  // of those, lent out
    int64_t used_buffers = 0;
    int64_t peak_bytes = 0;  // the most that was lent out
};

/// Where buffers come from: an Allocator, or a user's memory manager. None is ever destroyed.
class Lender {
public:
    /// It may round `bytes` up.
    virtual void* take(int64_t& bytes) = 0;
    virtual void give(void* buffer, int64_t bytes) = 0;

    /// Returns the unused buffers to the device.
    virtual void collect() = 0;

    /// Says that the user has locked or unlocked a buffer.
    virtual void note_lock(void*, bool) {}

protected:
    ~Lender() = default;
};

class Allocator final : public Lender {
public:
    /// Pinned memory is the host's, held where the device can reach it.
    enum class Space { Device, Pinned };

    Allocator(Device& device, Space space) : device_(device), space_(space) {}

    /// Rounds sizes up into classes that waste at most an eighth.
    bool rounds_sizes = true;

    /// The least distance between classes. It counts as the next power of two.
    std::atomic<int64_t> step_bytes{256};

    /// While this is set, new buffers come from it instead.
    std::atomic<Lender*> manager{nullptr};

    Usage usage();
    void reset_peak();
    void collect() override;

    /// The size of the memory that it draws on.
    int64_t capacity() const;

    /// Straight from the device and back. Null when memory has run out.
    void* allocate(int64_t bytes);
    void release(void* buffer, int64_t bytes);

    Lender& lender() {
        Lender* const other = manager.load(std::memory_order_acquire);
        return other != nullptr ? *other : *this;
    }

private:
    void* take(int64_t& bytes) override;
    void give(void* buffer, int64_t bytes) override;
    void lend(int64_t bytes);

    Device& device_;
    Space space_;
    std::mutex mutex_;
    std::unordered_map<int64_t, std::vector<void*>> unused_;
    Usage usage_;
};

/// Device memory, which goes back to its lender if it has one.
class Buffer {
public:
    Buffer() = default;
    Buffer(Allocator& allocator, int64_t bytes)
        : lender_(&allocator.lender()), bytes_(bytes), handle_(lender_->take(bytes_)) {}
    Buffer(Buffer&& other) noexcept { *this = std::move(other); }
    Buffer& operator=(Buffer&& other) noexcept {
        std::swap(lender_, other.lender_);
        std::swap(bytes_, other.bytes_);
        std::swap(handle_, other.handle_);
        return *this;
    }
    ~Buffer() {
        if (lender_ != nullptr) lender_->give(handle_, bytes_);
    }

    /// Memory that something else keeps alive.
    static Buffer borrowed(void* handle, int64_t bytes) {
        Buffer buffer;
        buffer.bytes_ = bytes;
        buffer.handle_ = handle;
        return buffer;
    }

    /// Leaves this one borrowing from the result.
    Buffer disown() {
        Buffer owner = borrowed(handle_, bytes_);
        std::swap(owner.lender_, lender_);
        return owner;
    }

    void* handle() const { return handle_; }
    int64_t bytes() const { return bytes_; }
    Lender* lender() const { return lender_; }

private:
    Lender* lender_ = nullptr;
    int64_t bytes_ = 0;
    void* handle_ = nullptr;
};

}  // namespace flashover::runtime
