#include "backends/cuda/sorter.hpp"

#include "backends/cuda/sort_plugin.hpp"
#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/trace.hpp"

namespace flashover::backends::cuda {
namespace {

struct Plugin {
    Library library = load_plugin("cub", "the plug-in that sorts through CUB");
    decltype(&flashover_can_sort) can_sort = library["flashover_can_sort"];
    decltype(&flashover_sort_row) sort_row = library["flashover_sort_row"];
};

const Plugin& plugin() {
    static const auto* const only = new Plugin;
    return *only;
}

}  // namespace

bool Sorter::suits(const runtime::Sorting& sorting) {
    // Each row takes several launches of its own, which many short rows would not repay.
    if (sorting.length > INT32_MAX || (sorting.rows > 1 && sorting.length < 1 << 21)) return false;
    std::call_once(probed_, [&] {
        device_.native();
        std::string problem = "the plug-in was not compiled for this GPU";
        try {
            is_usable_ = plugin().can_sort();
        } catch (const Error& error) {
            problem = error.what();
        }
        if (!is_usable_ && runtime::tracing().plan)
            runtime::report(fmt::format("sorting by generated kernels, since {}\n", problem));
    });
    return is_usable_;
}

void Sorter::sort(const runtime::Sorting& sorting, const void* from, int64_t offset, void* to) {
    size_t scratch_bytes = 0;
    auto sort_row = [&](int64_t row, void* scratch) {
        const int64_t size = size_of(sorting.type), first = row * sorting.length;
        if (const char* problem = plugin().sort_row(
                &sorting, static_cast<const char*>(from) + (offset + first) * size,
                static_cast<char*>(to) + first * size, scratch, &scratch_bytes,
                device_.native().queue))
            fail(Cause::Driver, "CUB: {}", problem);
    };
    sort_row(0, nullptr);
    const runtime::Buffer scratch(device_.allocator, static_cast<int64_t>(scratch_bytes));
    for (int64_t row = 0; row < sorting.rows; ++row) sort_row(row, scratch.handle());
}

}  // namespace flashover::backends::cuda
