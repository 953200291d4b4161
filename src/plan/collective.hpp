// Patterns in which points depend on each other, or on where the data sends them. Each launches at
// once: element-wise producers and views fuse into it, and its results are stored.
#pragma once

#include "ir/procedure.hpp"
#include "plan/patterns.hpp"

namespace flashover::plan {

using Outputs = SmallVector<std::reference_wrapper<Array>>;

/// A stored array whose elements are still to be written.
Array allocate(runtime::Device& device, DType type, const Shape& shape);

/// Runs a task for each point of `domain`. An output keeps the elements that no task writes. It
/// changes in place if nothing else holds it, and otherwise becomes a copy first. A costly lazy
/// input is stored first, unless it has just as many elements as there are tasks.
void run(const ir::Procedure& procedure, const Shape& domain, const Operands& inputs,
         const Outputs& outputs, const Shape& settings = {});

enum class Prefix { Inclusive, Exclusive };

/// The running fold along `axis`, and of its state the part `result`. The operands broadcast to
/// `shape`. Steps keep their order if the state has several parts, so such a reducer need not
/// commute.
Array scan(const ir::Reducer& reducer, const Shape& shape, int axis, const Operands& operands,
           Prefix prefix, int result = 0);

/// Bit i % 32 of the u32 word i / 32 along axis 0 says whether element i of a b8 array is true.
/// Bits past the end are zero.
Array pack_bits(const Array& mask);

/// The places of the `total` bits that are set in a vector of words, ascending, as an integer type.
/// `ends` counts those in each word and the words before it.
Array expand_bits(const Array& words, const Array& ends, int64_t total, DType type);

/// How often each number from 0 to `count - 1` occurs along the first `rank` axes of `bins`, which
/// are s32 and in range. The result is u32, with `count` on axis 0 and 1 on the rest of those axes.
Array bin(const Array& bins, int rank, int64_t count);

}  // namespace flashover::plan
