// The nodes that operations are made from. Callers have checked shapes and types.
#pragma once

#include "graph/array.hpp"

#include <functional>

namespace flashover::plan {

using Operands = SmallVector<std::reference_wrapper<const Array>>;

/// A node without storage or operands, after checking that the device can hold such an array.
std::shared_ptr<graph::Node> make_node(runtime::Device& device, DType type, const Shape& shape);

void require_same_device(const Array& a, const Array& b);

/// An empty shape gives an empty stored array instead.
Array make_lazy(graph::Operation&& operation, DType type, const Shape& shape,
                const Operands& operands);

Array constant(runtime::Device& device, const Number& value, const Shape& shape = {});

/// The sum of each index times its step, / divisor % modulus. The type is s32 where that is enough.
Array coordinate(runtime::Device& device, const Shape& shape, const Shape& steps,
                 int64_t divisor = 1, int64_t modulus = 0);

/// The operands broadcast to `shape`.
Array map(const ir::Function& function, DType type, const Shape& shape, const Operands& operands);

/// The operands broadcast to `shape`, which keeps an extent of 1 for each of `axes`.
Array fold(const ir::Reducer& reducer, const Shape& shape, const Axes& axes,
           const Operands& operands, int result = 0);

/// Slides `weights` over the first `rank` axes of `samples`, wherever they fit, and folds each
/// sample with its weight. Later axes broadcast. `rank` is at most three.
Array window(const ir::Reducer& reducer, const Array& samples, const Array& weights, int rank);

/// Extends the first three axes at most. A mirror is narrower than the array.
Array pad(const Array& array, const Shape& before, const Shape& after, Border border);

/// Reads `source` along `axes` at `indices`, which are in range and broadcast to `shape`.
Array gather(const Array& source, const Axes& axes, const Operands& indices, const Shape& shape);

}  // namespace flashover::plan
