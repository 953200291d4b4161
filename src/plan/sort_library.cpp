#include "plan/sort_library.hpp"

#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"
#include "runtime/sorter.hpp"

namespace flashover::plan {

bool suits_sort_library(runtime::Device& device, DType type, int64_t length, int64_t rows) {
    return device.sorter != nullptr && device.sorter->suits({type, length, rows});
}

Array sort_by_library(const Array& words, Bits bits) {
    evaluate(words);
    std::unique_lock lock(graph::mutex());
    const std::shared_ptr<graph::Storage> from = words.node()->storage;
    const Layout layout = words.node()->layout();
    lock.unlock();
    if (!is_dense(layout.shape, layout.strides)) return sort_by_library(copy(words), bits);

    runtime::Device& device = words.device();
    auto node = make_node(device, words.type(), words.shape());
    auto to = std::make_shared<graph::Storage>(
        runtime::Buffer(device.allocator, words.elements() * size_of(words.type())));
    const int64_t length = words.extent(0);
    device.sorter->sort({words.type(), length, words.elements() / length, bits.low, bits.high},
                        from->buffer.handle(), layout.offset, to->buffer.handle());
    node->attach(std::move(to), dense_strides(words.shape()), 0);
    return Array(std::move(node));
}

}  // namespace flashover::plan
