#include "api/c/handles.hpp"

#include "base/error.hpp"

#include <bit>

namespace flashover::api {
namespace {

struct Place {
    std::atomic<uint32_t> generation{0};  // odd while in use
    Array array;
};

// Pages never move, so looking a handle up needs no lock.
constexpr uint32_t page_size = 1 << 12, most_pages = 1 << 16;

struct Table {
    std::array<std::atomic<Place*>, most_pages> pages{};
    std::mutex mutex;
    std::vector<uint32_t>* free =
        nullptr;  // never destroyed: global arrays are released after main
    uint32_t size = 0;
};

constinit Table table;

uint32_t number_of(af_array handle) {
    return static_cast<uint32_t>(reinterpret_cast<uintptr_t>(handle));
}

Place& find(af_array handle) {
    const uint32_t number = number_of(handle);
    const uint64_t generation = reinterpret_cast<uintptr_t>(handle) >> 32;
    Place* page = number / page_size < most_pages
                      ? table.pages[number / page_size].load(std::memory_order_acquire)
                      : nullptr;
    if (page == nullptr || generation % 2 == 0 ||
        page[number % page_size].generation.load(std::memory_order_acquire) != generation)
        fail(Cause::Handle, "{} is not an array: it was released or never made", handle);
    return page[number % page_size];
}

}  // namespace

af_array make_handle(Array array) {
    const std::lock_guard lock(table.mutex);
    if (table.free == nullptr) table.free = new std::vector<uint32_t>;
    if (table.free->empty()) {
        if (table.size == page_size * most_pages)
            fail(Cause::Memory, "there are already {} arrays", table.size);
        if (table.size % page_size == 0) table.pages[table.size / page_size] = new Place[page_size];
        table.free->push_back(table.size++);
    }
    const uint32_t number = table.free->back();
    table.free->pop_back();
    Place& place =
        table.pages[number / page_size].load(std::memory_order_relaxed)[number % page_size];
    place.array = std::move(array);
    const uint32_t generation = place.generation.load(std::memory_order_relaxed) + 1;
    place.generation.store(generation, std::memory_order_release);
    return std::bit_cast<af_array>(uintptr_t{generation} << 32 | number);
}

Array& get(af_array handle) { return find(handle).array; }

void release(af_array handle) {
    Array last;  // freed after the lock is
    const std::lock_guard lock(table.mutex);
    Place& place = find(handle);
    table.free->push_back(number_of(handle));
    place.generation.store(place.generation.load(std::memory_order_relaxed) + 1,
                           std::memory_order_release);
    last = std::move(place.array);
}

}  // namespace flashover::api
