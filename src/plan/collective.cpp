#include "plan/collective.hpp"

#include "plan/evaluate.hpp"
#include "plan/views.hpp"

namespace flashover::plan {
namespace {

using Kind = schedule::Routine::Kind;

/// Whether the array's elements are distinct places that nothing else can see.
bool claim(const Array& array) {
    const std::lock_guard lock(graph::mutex());
    const graph::Node& node = *array.node();
    if (!node.is_stored() || array.node().use_count() > 1 || node.storage.use_count() > 1 ||
        !is_dense(node.shape, node.operation.steps))
        return false;
    node.storage->host_copy.clear();
    return true;
}

}  // namespace

Array allocate(runtime::Device& device, DType type, const Shape& shape) {
    auto node = make_node(device, type, shape);
    if (const int64_t bytes = elements(shape) * size_of(type); bytes > 0)
        node->attach(std::make_shared<graph::Storage>(runtime::Buffer(device.allocator, bytes)),
                     dense_strides(shape), 0);
    return Array(std::move(node));
}

void run(const ir::Procedure& procedure, const Shape& domain, const Operands& inputs,
         const Outputs& outputs, const Shape& settings) {
    std::vector<RoutinePort> sources;
    for (const Array& input : inputs)
        sources.push_back({input, input.elements() != elements(domain)});
    std::vector<Array> sinks;
    for (Array& output : outputs) {
        if (!output.is_empty() && !claim(output)) output = stored(copy(output));
        sinks.push_back(output);
    }
    evaluate_routine({Kind::Procedure, domain, settings, &procedure}, std::move(sources), sinks);
}

}  // namespace flashover::plan
