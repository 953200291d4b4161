#include "ops/memory/sharing.hpp"

#include "plan/exposure.hpp"
#include "plan/patterns.hpp"
#include "plan/views.hpp"

namespace flashover::ops {

Loan lend(Array& array) {
    if (array.is_empty()) return {nullptr, {array.shape(), dense_strides(array.shape())}};
    if (!plan::is_exposed(array)) plan::expose_alone(array);
    const std::lock_guard lock(graph::mutex());
    const graph::Storage& storage = *array.node()->storage;
    // Holding the storage itself would make every write look as if it had a reader to spare.
    return {storage.buffer.handle(), array.node()->layout(), storage.claim};
}

Array borrow(runtime::Device& device, DType type, const Loan& loan) {
    check_shape(loan.layout.shape);
    if (elements(loan.layout.shape) == 0)
        return Array(plan::make_node(device, type, loan.layout.shape));
    Array array = plan::adopt(device, type, loan.layout, loan.address);
    std::shared_ptr<runtime::Claim>& claim = array.node()->storage->claim;
    if (claim->origin == runtime::Claim::Origin::Foreign) claim->set_locked(true);
    const auto both = std::make_shared<std::array<std::shared_ptr<void>, 2>>(
        std::array<std::shared_ptr<void>, 2>{loan.keeper, claim});
    claim = {both, claim.get()};
    return array;
}

Array second_handle(Array array) {
    if (!plan::is_exposed(array)) return array;
    return plan::view(array, plan::View::whole(array.shape()));
}

Array independent_copy(const Array& array) {
    std::unique_lock lock(graph::mutex());
    const graph::Node& node = *array.node();
    const bool needs_own =
        node.storage && (node.storage->is_exposed || !is_dense(node.shape, node.operation.steps) ||
                         node.storage->buffer.bytes() / 2 > array.elements() * size_of(node.type));
    lock.unlock();
    return needs_own ? plan::copy(array) : array;
}

void prepare_write(Array& array) {
    if (!plan::is_exposed(array)) return;
    {
        const std::lock_guard lock(graph::mutex());
        graph::Storage& storage = *array.node()->storage;
        const std::lock_guard viewers_lock(storage.viewers_mutex);
        if (&storage.viewers.front() == array.node().get()) return;
    }
    array = plan::copy(array);
}

}  // namespace flashover::ops
