// Arrays whose memory the user's own code can reach.
//
// Such memory may change at any time, so nothing lazy reads it. Expressions from before it was
// exposed are given a copy, and later ones launch at once.
#pragma once

#include "plan/evaluate.hpp"
#include "runtime/claim.hpp"

namespace flashover::plan {

inline bool is_exposed(const Array& array) {
    return array.node()->is_exposed.load(std::memory_order_relaxed);
}

/// Call on each new lazy array that has an exposed operand.
void read_now(const Array& array);

/// Call on an array that goes to the user. Of exposed memory, only plain parts stay views.
inline Array settled(Array array) {
    if (is_exposed(array)) evaluate(array);
    return array;
}

/// Where an array lies. These store it first, and may replace it by an equal array.
struct Placement {
    Layout layout;  // from the address that `expose` returns
    int64_t allocated_bytes = 0;
    bool is_owner = true;  // it is dense, and no part of another array
};
Placement placement(Array& array);

/// How many arrays and unevaluated operations share the array's values. It evaluates nothing.
int64_t count_holders(const Array& array);

/// The start of the array's buffer, which its copies and parts go on sharing. Null if it is empty.
void* expose(Array& array);

/// Likewise, but first gives the array dense memory that no other array shares.
void* expose_alone(Array& array);

/// Locked memory is exposed, and outlives its arrays. Unlocking ends any exposure.
void lock(Array& array);
void unlock(const Array& array);
bool is_locked(const Array& array);

/// An exposed array in the user's memory, which it takes over unless that came from Flashover.
Array adopt(runtime::Device& device, DType type, const Layout& layout, void* address);

/// A copy of dense elements in the user's memory on the device.
Array copy_from_device(runtime::Device& device, DType type, const Shape& shape,
                       const void* address);

}  // namespace flashover::plan
