#include "backends/cpu/heap.hpp"

#include "base/layout.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <utility>

namespace flashover::backends::cpu {
namespace {

constexpr int64_t huge_page = 2 << 20, least_cut = huge_page / 8;

// Buffers that all began on a page would fight over the same cache sets.
constexpr int64_t staggers = 16, stagger = 256;

int64_t page() { return sysconf(_SC_PAGESIZE); }
int64_t cut_length(int64_t bytes) { return round_up(bytes + staggers * stagger, page()); }

}  // namespace

char* Heap::cut(int64_t length) {
    const std::lock_guard lock(mutex_);
    if (left_ < length) {
        constexpr int64_t run = 16 * huge_page;
        void* fresh =
            mmap(nullptr, run, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (fresh == MAP_FAILED) return nullptr;
        madvise(fresh, run, MADV_HUGEPAGE);
        if (left_ > 0) munmap(next_, left_);
        next_ = static_cast<char*>(fresh);
        left_ = run;
    }
    left_ -= length;
    return std::exchange(next_, next_ + length);
}

void* Heap::take(int64_t bytes) {
    if (bytes < least_cut) return std::aligned_alloc(64, round_up(bytes, 64));
    const int64_t turn = taken_++ % staggers;
    if (bytes < huge_page) {
        char* const block = cut(cut_length(bytes));
        return block == nullptr ? nullptr : block + turn * stagger;
    }
    const int64_t lead = turn * (4096 + stagger), length = round_up(bytes + lead, huge_page);
    auto* const block = static_cast<char*>(std::aligned_alloc(huge_page, length));
    if (block == nullptr) return nullptr;
    madvise(block, length - huge_page, MADV_HUGEPAGE);
    return block + lead;
}

void Heap::give(void* buffer, int64_t bytes) {
    auto start = [&](int64_t alignment) {
        return static_cast<char*>(buffer) - reinterpret_cast<uintptr_t>(buffer) % alignment;
    };
    if (bytes >= least_cut && bytes < huge_page)
        munmap(start(page()), cut_length(bytes));
    else
        std::free(bytes < huge_page ? buffer : start(huge_page));
}

}  // namespace flashover::backends::cpu
