// Memory that another library uses too, where neither side knows which will be the last to let go.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

struct Loan {
    void* address = nullptr;  // null for an empty array
    Layout layout;
    std::shared_ptr<void> keeper;  // the memory lasts while this does
};

/// Exposes the array, so that it and the borrower see each other's writes. Arrays that shared its
/// memory until now see neither.
Loan lend(Array& array);

/// An exposed array in the lender's memory. The keeper is dropped on any thread, perhaps under a
/// lock of the graph's.
Array borrow(runtime::Device& device, DType type, const Loan& loan);

/// An equal array that can be held or evaluated without parting the first from exposed memory.
Array second_handle(Array array);

/// An equal array that sees no writes to exposed memory, and that will lie densely in a buffer of
/// about its size once it is evaluated. One that already does is shared.
Array independent_copy(const Array& array);

/// Call before a write. Only the array that was lent or borrowed writes to exposed memory; any
/// other view of it becomes a copy.
void prepare_write(Array& array);

}  // namespace flashover::ops
