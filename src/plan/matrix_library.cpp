#include "plan/matrix_library.hpp"

#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

struct Prepared {
    runtime::Matrix matrix;
    std::shared_ptr<graph::Storage> storage;
};

/// Where an array lies, if it is stored.
std::pair<std::shared_ptr<graph::Storage>, Layout> locate(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    return {array.node()->storage, array.node()->layout()};
}

/// Describes the array as it lies, or a copy of it if no library could read it there.
Prepared prepare(const Array& array) {
    if (is_lazy(array)) evaluate(array);
    const auto [storage, whole] = locate(array);
    const std::optional<Layout> layout =
        whole.reshaped({array.extent(0), array.extent(1), batch_count(array)});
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

int64_t batch_count(const Array& array) { return elements(batched(array, 1)); }

Shape batched(const Array& array, int64_t rows, int64_t columns) {
    Shape shape{rows, columns};
    for (int axis = 2; axis < array.rank(); ++axis) shape.push_back(array.extent(axis));
    return shape;
}

bool suits_matrix_library(const Array& left, const Array& right) {
    const runtime::LinearAlgebra* library = left.device().linear_algebra;
    int64_t largest = elements(batched(left, left.extent(0), right.extent(1)));
    for (const Array* operand : {&left, &right}) {
        const auto storage = locate(*operand).first;
        largest = std::max({largest, operand->elements(),
                            storage ? storage->buffer.bytes() / size_of(left.type()) : 0});
    }
    return library != nullptr && is_floating(left.type()) &&
           library->multiplies(left.type(), largest) &&
           std::max({left.extent(0), left.extent(1), right.extent(1), batch_count(left)}) <=
               INT32_MAX;
}

Array multiply_by_library(const Array& left, const Array& right) {
    const Prepared first = prepare(left), second = prepare(right);
    const int64_t rows = left.extent(0), columns = right.extent(1);
    Array result = allocate(left.device(), left.type(), batched(left, rows, columns));
    left.device().linear_algebra->multiply(
        {left.type(),
         static_cast<int>(rows),
         static_cast<int>(columns),
         static_cast<int>(left.extent(1)),
         static_cast<int>(batch_count(left)),
         first.matrix,
         second.matrix,
         {locate(result).first->buffer.handle(), 0, rows, rows * columns}});
    return result;
}

std::vector<Array> factorise(runtime::Factoring job, const Array& changed, const Operands& inputs,
                             SmallVector<Blank> blanks) {
    runtime::Device& device = changed.device();
    check_limits(job, changed.extent(0), changed.extent(1));
    for (const Array& input : inputs) check_limits(job, input.extent(0), input.extent(1));
    for (const Blank& blank : blanks) runtime::check_limits({}, blank.rows, blank.columns);

    std::vector<Array> results{copy(changed)};
    blanks.push_back({DType::S32, 1});
    for (const auto& [type, rows, columns] : blanks) {
        const Shape shape = batched(changed, rows, columns);
        results.push_back(changed.is_empty() ? constant(device, Number(type, 0), shape)
                                             : allocate(device, type, shape));
    }
    if (changed.is_empty()) return results;

    std::vector<std::shared_ptr<graph::Storage>> kept;  // until the launch is in the queue
    auto add = [&](const Array& array, bool is_read, bool is_written) {
        evaluate(array);
        auto [storage, layout] = locate(array);
        if (storage && !is_dense(layout.shape, layout.strides)) {
            const Array dense = copy(array);
            evaluate(dense);
            std::tie(storage, layout) = locate(dense);
        }
        const int size = size_of(array.type());
        job.operands.push_back({storage ? storage->buffer.handle() : nullptr, layout.offset * size,
                                array.extent(0) * array.extent(1) * size, is_read, is_written});
        kept.push_back(std::move(storage));
    };
    add(results[0], true, true);
    for (const Array& input : inputs) add(input, true, false);
    for (const Array& blank : std::span(results).subspan(1)) add(blank, false, true);
    job.type = changed.type();
    job.rows = static_cast<int>(changed.extent(0));
    job.columns = static_cast<int>(changed.extent(1));
    job.batch = batch_count(changed);
    runtime::factorise(device, job);
    return results;
}

}  // namespace flashover::plan
