// The writes behind indexing.hpp.
#pragma once

#include "ops/shape/indexing.hpp"

namespace flashover::ops {

enum class Write { Replace, Add };

/// Chooses from the target as if it had `shape`. `values` broadcasts to the choice. The cost
/// follows the choice, unless the target is shared.
void write_chosen(Array& target, const Shape& shape, const Choices& choices, const Array& values,
                  Write how);

}  // namespace flashover::ops
