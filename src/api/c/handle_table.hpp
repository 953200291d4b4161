// A handle is a place in a table and that place's generation, so a stale one is seen for what it
// is.
#pragma once

#include "base/error.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <mutex>
#include <optional>
#include <vector>

namespace flashover::api {

/// Part of every handle, so that one kind cannot pass for another.
enum class HandleKind : uint32_t {
    Array,
    Features,
    RandomEngine,
    Event,
    MemoryManager,
    Window,
    ImageMemory
};

/// Declare one `constinit`. It is never destroyed, because globals release handles after `main`.
template <typename Item, HandleKind Kind>
class HandleTable {
public:
    void* add(Item item) {
        const std::lock_guard lock(mutex_);
        if (free_ == nullptr) free_ = new std::vector<uint32_t>;
        if (free_->empty()) {
            if (size_ == page_size * most_pages)
                fail(Cause::Memory, "there are already {} handles", size_);
            if (size_ % page_size == 0) pages_[size_ / page_size] = new Place[page_size];
            free_->push_back(size_++);
        }
        const uint32_t number = free_->back();
        free_->pop_back();
        Place& place =
            pages_[number / page_size].load(std::memory_order_relaxed)[number % page_size];
        place.item.emplace(std::move(item));
        return std::bit_cast<void*>(uintptr_t{place.advance()} << 32 | (number ^ tag));
    }

    /// The reference lasts until the handle is released.
    Item& operator[](const void* handle) { return *find(handle).item; }

    void release(const void* handle) {
        std::optional<Item> last;  // freed after the lock is
        const std::lock_guard lock(mutex_);
        Place& place = find(handle);
        free_->push_back(number_of(handle));
        place.advance();
        last.emplace(std::move(*place.item));
        place.item.reset();
    }

private:
    struct Place {
        std::atomic<uint32_t> generation{0};  // odd while in use
        std::optional<Item> item;

        uint32_t advance() {
            const uint32_t next = generation.load(std::memory_order_relaxed) + 1;
            generation.store(next, std::memory_order_release);
            return next;
        }
    };

    // Pages never move, so looking a handle up needs no lock.
    static constexpr uint32_t page_size = 1 << 12, most_pages = 1 << 16;
    static constexpr uint32_t tag = static_cast<uint32_t>(Kind) * page_size * most_pages;

    static uint32_t number_of(const void* handle) {
        return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(handle)) ^ tag;
    }

    Place& find(const void* handle) {
        const uint32_t number = number_of(handle);
        const uint64_t generation = reinterpret_cast<uintptr_t>(handle) >> 32;
        Place* page = number / page_size < most_pages
                          ? pages_[number / page_size].load(std::memory_order_acquire)
                          : nullptr;
        if (page == nullptr || generation % 2 == 0 ||
            page[number % page_size].generation.load(std::memory_order_acquire) != generation) {
            static constexpr std::array nouns{
                "an array",         "a set of features", "a random engine",   "an event",
                "a memory manager", "a window",          "an image in memory"};
            const char* const noun = nouns[static_cast<size_t>(Kind)];
            if (handle == nullptr) fail(Cause::Handle, "it needs {}, but the handle is null", noun);
            fail(Cause::Handle, "{} is not {}: it was released or never made", handle, noun);
        }
        return page[number % page_size];
    }

    std::array<std::atomic<Place*>, most_pages> pages_{};
    std::mutex mutex_;
    std::vector<uint32_t>* free_ = nullptr;
    uint32_t size_ = 0;
};

}  // namespace flashover::api
