// Memory whose address the user knows. It lasts while an array uses it or the user has it locked.
#pragma once

#include "runtime/allocator.hpp"

#include <memory>

namespace flashover::runtime {

class Claim : public std::enable_shared_from_this<Claim> {
public:
    /// Foreign memory was allocated by the user. It is freed with its last array, unless it is
    /// locked then, which leaves it to the user.
    enum class Origin { Device, Pinned, Foreign };

    static std::shared_ptr<Claim> make(Device& device, Buffer buffer, Origin origin);

    /// The claim that holds `address`, or null.
    static std::shared_ptr<Claim> find(const void* address);

    Claim(Device& on, Buffer memory, Origin from)
        : device(on), buffer(std::move(memory)), origin(from) {}
    ~Claim();

    /// The caller holds the claim meanwhile.
    void set_locked(bool locked);
    bool is_locked() const { return is_locked_; }

    Device& device;
    const Buffer buffer;
    const Origin origin;

private:
    std::atomic<bool> is_locked_{false};
    std::shared_ptr<Claim> self_;  // what a lock holds
};

}  // namespace flashover::runtime
