// Copy on write.
#pragma once

#include "plan/views.hpp"

namespace flashover::plan {

/// Makes `target` an array whose `region` holds `value`, which has the region's shape and the
/// target's type. No other array changes. The cost follows the region when the target is not
/// shared.
void assign(Array& target, const View& region, const Array& value);

}  // namespace flashover::plan
