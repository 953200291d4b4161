#include "plan/patterns.hpp"

#include "base/error.hpp"
#include "plan/exposure.hpp"
#include "plan/pending.hpp"
#include "plan/views.hpp"

namespace flashover::plan {

using Kind = graph::Operation::Kind;

std::shared_ptr<graph::Node> make_node(runtime::Device& device, DType type, const Shape& shape) {
    check_shape(shape);
    if (is_double(type) && !device.target.has_doubles)
        fail(Cause::NoDoubles, "{} has no double precision, which {} needs",
             device.description.name, name(type));
    return std::make_shared<graph::Node>(device, type, shape);
}

void require_same_device(const Array& a, const Array& b) {
    if (&a.device() == &b.device()) return;
    const runtime::Description &first = a.device().description, &second = b.device().description;
    fail(first.backend == second.backend ? Cause::Device : Cause::MixedDevices,
         "the arrays are on different devices: {} {} and {} {}; move one with toDevice",
         first.platform, first.index, second.platform, second.index);
}

namespace {

Array make_leaf(runtime::Device& device, graph::Operation&& operation, const Number& number,
                const Shape& shape) {
    auto node = make_node(device, number.type(), shape);
    if (elements(shape) == 0) return Array(std::move(node));
    node->operation = std::move(operation);
    node->number = number;
    node->pending_nodes.store(1, std::memory_order_relaxed);
    return Array(std::move(node));
}

}  // namespace

// Boost's small vectors are not inlined otherwise, and every operation comes through here.
[[gnu::flatten]] Array make_lazy(graph::Operation&& operation, DType type, const Shape& shape,
                                 const Operands& operands) {
    constexpr auto relaxed = std::memory_order_relaxed;
    runtime::Device& device = operands[0].get().device();
    auto node = make_node(device, type, shape);
    if (elements(shape) == 0) return Array(std::move(node));
    node->operation = std::move(operation);
    int64_t nodes = node->operation.weight(), bytes = 0;
    bool reads_exposed = false;
    for (const Array& operand : operands) {
        if (&operand.device() != &device) require_same_device(operands[0], operand);
        node->operands.push_back(operand.node());
        nodes += operand.node()->pending_nodes.load(relaxed);
        bytes += operand.node()->pending_bytes.load(relaxed);
        operand.node()->was_read.store(true, relaxed);
        reads_exposed = reads_exposed || is_exposed(operand);
    }
    node->pending_nodes.store(nodes, relaxed);
    node->pending_bytes.store(bytes, relaxed);
    Array array(std::move(node));
    if (reads_exposed) read_now(array);
    limit_pending(array, operands);
    return array;
}

Array constant(runtime::Device& device, const Number& value, const Shape& shape) {
    return make_leaf(device, {.kind = Kind::Constant}, value, shape);
}

Array coordinate(runtime::Device& device, const Shape& shape, const Shape& steps, int64_t divisor,
                 int64_t modulus) {
    check_shape(shape);
    const bool is_small = modulus > 0 ? modulus <= INT32_MAX
                                      : Layout{shape, steps}.span().high / divisor <= INT32_MAX;
    return make_leaf(
        device, {.kind = Kind::Coordinate, .divisor = divisor, .modulus = modulus, .steps = steps},
        Number(is_small ? DType::S32 : DType::S64, 0), shape);
}

Array map(const ir::Function& function, DType type, const Shape& shape, const Operands& operands) {
    return make_lazy({.kind = Kind::Apply, .function = &function}, type, shape, operands);
}

Array fold(const ir::Reducer& reducer, const Shape& shape, const Axes& axes,
           const Operands& operands, int result) {
    graph::Operation operation{.kind = Kind::Fold,
                               .result = static_cast<uint8_t>(result),
                               .reducer = &reducer,
                               .axes = axes};
    Shape kept = shape;
    for (int axis : axes) operation.steps.push_back(std::exchange(kept[axis], 1));
    ensure(elements(operation.steps) > 0, "something to fold");
    return make_lazy(std::move(operation), operands[result].get().type(), kept, operands);
}

Array window(const ir::Reducer& reducer, const Array& samples, const Array& weights, int rank) {
    const int outer = std::max({samples.rank(), weights.rank(), rank});
    graph::Operation operation{.kind = Kind::Window, .reducer = &reducer};
    // Both operands gain an axis for each axis of taps.
    View slid{.offsets = Shape(samples.rank())}, spread{.offsets = Shape(weights.rank())};
    Shape shape;
    for (int axis = 0; axis < outer; ++axis) {
        const int64_t length = samples.extent(axis), taps = weights.extent(axis);
        shape.push_back(axis < rank ? length - taps + 1 : std::max(length, taps));
        slid.add(axis < rank ? shape.back() : length, axis);
        spread.add(axis < rank ? 1 : taps, axis);
    }
    for (int axis = 0; axis < rank; ++axis) {
        slid.add(weights.extent(axis), axis);
        spread.add(weights.extent(axis), axis);
        operation.axes.push_back(outer + axis);
        operation.steps.push_back(weights.extent(axis));
    }
    const Array first = view(samples, slid), second = view(weights, spread);
    return make_lazy(std::move(operation), samples.type(), shape, {first, second});
}

Array pad(const Array& array, const Shape& before, const Shape& after, Border border) {
    ensure(before.size() <= 3 && after.size() == before.size(), "at most three padded axes");
    Shape shape = array.shape(), offsets = before;
    shape.resize(std::max(shape.size(), before.size()), 1);
    offsets.resize(shape.size());
    for (size_t axis = 0; axis < before.size(); ++axis) shape[axis] += before[axis] + after[axis];
    return make_lazy({.kind = Kind::Pad, .border = border, .offsets = offsets}, array.type(), shape,
                     {array});
}

Array gather(const Array& source, const Axes& axes, const Operands& indices, const Shape& shape) {
    Operands operands{source};
    operands.insert(operands.end(), indices.begin(), indices.end());
    return make_lazy({.kind = Kind::Gather, .axes = axes}, source.type(), shape, operands);
}

}  // namespace flashover::plan
