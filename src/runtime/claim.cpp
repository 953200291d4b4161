#include "runtime/claim.hpp"

#include "base/error.hpp"
#include "runtime/device.hpp"

#include <map>

namespace flashover::runtime {
namespace {

struct Entry {
    uintptr_t end = 0;
    std::weak_ptr<Claim> claim;
};

struct Registry {
    std::mutex mutex;
    std::map<uintptr_t, Entry> by_start;
};

Registry& registry() {
    static auto* const only = new Registry;
    return *only;
}

uintptr_t number(const void* address) { return reinterpret_cast<uintptr_t>(address); }

}  // namespace

std::shared_ptr<Claim> Claim::make(Device& device, Buffer buffer, Origin origin) {
    auto claim = std::make_shared<Claim>(device, std::move(buffer), origin);
    const bool is_handle = device.memory == Memory::Handles && origin != Origin::Pinned;
    // Drivers count the references to a handle, and each array that wraps one takes over its own.
    if (is_handle && origin == Origin::Foreign) return claim;
    const uintptr_t start = number(claim->buffer.handle());
    const std::lock_guard lock(registry().mutex);
    registry().by_start[start] = {start + (is_handle ? 1 : claim->buffer.bytes()), claim};
    return claim;
}

std::shared_ptr<Claim> Claim::find(const void* address) {
    const std::lock_guard lock(registry().mutex);
    const auto after = registry().by_start.upper_bound(number(address));
    if (after == registry().by_start.begin()) return nullptr;
    const Entry& entry = std::prev(after)->second;
    return number(address) < entry.end ? entry.claim.lock() : nullptr;
}

Claim::~Claim() {
    std::unique_lock lock(registry().mutex);
    const auto entry = registry().by_start.find(number(buffer.handle()));
    if (entry != registry().by_start.end() && entry->second.claim.expired())
        registry().by_start.erase(entry);
    lock.unlock();
    if (origin != Origin::Foreign || is_locked_) return;
    try {
        device.synchronize();
        device.release(buffer.handle(), 0);
    } catch (const Error&) {
        return;  // the driver will not free it, and there is no caller to tell
    }
}

void Claim::set_locked(bool locked) {
    std::unique_lock lock(registry().mutex);
    if (is_locked_.exchange(locked) == locked || origin == Origin::Foreign) return;
    self_ = locked ? shared_from_this() : nullptr;
    lock.unlock();
    buffer.lender()->note_lock(buffer.handle(), locked);
}

}  // namespace flashover::runtime
