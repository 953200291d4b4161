// Copy on write.
#pragma once

#include "plan/views.hpp"

namespace flashover::plan {

/// Makes `target` an array whose `region` holds `value`, which has the region's shape and the
/// target's type. No other array changes. The cost follows the region when the target is not
/// shared.
void assign(Array& target, const View& region, const Array& value);

/// Likewise, from the host's elements, which lie `strides` apart.
void assign_from_host(Array& target, const View& region, const void* data, const Shape& strides);

/// Afterwards nothing else views its buffer: small views are moved out, or else it becomes a copy.
void make_exclusive(Array& target);

}  // namespace flashover::plan
