#include "plan/matrix_library.hpp"

#include "plan/evaluate.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"
#include "runtime/linear_algebra.hpp"

namespace flashover::plan {
namespace {

struct Prepared {
    runtime::Matrix matrix;
    std::shared_ptr<graph::Storage> storage;
};

int64_t batch_count(const Array& array) {
    return array.elements() / array.extent(0) / array.extent(1);
}

/// Describes the array as it lies, or a copy of it if no library could read it there.
Prepared prepare(const Array& array) {
    if (is_lazy(array)) evaluate(array);
    std::unique_lock lock(graph::mutex());
    const std::shared_ptr<graph::Storage> storage = array.node()->storage;
    const int64_t rows = array.extent(0), columns = array.extent(1);
    const std::optional<Layout> layout =
        array.node()->layout().reshaped({rows, columns, batch_count(array)});
    lock.unlock();
    for (int fast = 0; fast < 2 && layout && layout->strides[2] >= 0; ++fast) {
        const int64_t length = layout->shape[fast];
        const int64_t stride = layout->shape[1 - fast] == 1 ? length : layout->strides[1 - fast];
        if ((length > 1 && layout->strides[fast] != 1) || stride < length || stride > INT32_MAX)
            continue;
        const auto use = fast == 0 ? runtime::Matrix::Use::Plain : runtime::Matrix::Use::Transposed;
        return {{storage->buffer.handle(), layout->offset, stride, layout->strides[2], use},
                storage};
    }
    return prepare(copy(array));
}

}  // namespace

bool is_lazy(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    return !array.node()->is_stored();
}

bool suits_matrix_library(const Array& left, const Array& right) {
    return left.device().linear_algebra != nullptr && is_floating(left.type()) &&
           left.type() != DType::F16 &&
           std::max({left.extent(0), left.extent(1), right.extent(1), batch_count(left)}) <=
               INT32_MAX;
}

Array multiply_by_library(const Array& left, const Array& right) {
    runtime::Device& device = left.device();
    Shape shape = left.shape();
    shape[1] = right.extent(1);
    auto node = make_node(device, left.type(), shape);
    const Prepared first = prepare(left), second = prepare(right);
    auto storage = std::make_shared<graph::Storage>(
        runtime::Buffer(device.allocator, elements(shape) * size_of(left.type())));
    device.linear_algebra->multiply({left.type(),
                                     static_cast<int>(shape[0]),
                                     static_cast<int>(shape[1]),
                                     static_cast<int>(left.extent(1)),
                                     static_cast<int>(batch_count(left)),
                                     first.matrix,
                                     second.matrix,
                                     {storage->buffer.handle(), 0, shape[0], shape[0] * shape[1]}});
    node->attach(std::move(storage), dense_strides(shape), 0);
    return Array(std::move(node));
}

}  // namespace flashover::plan
