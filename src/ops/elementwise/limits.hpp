// Complex functions where a part is infinite or NaN. The formulas give NaN at many such points,
// where C's Annex G and the Python Array API ask for the limit.
#pragma once

#include "graph/array.hpp"
#include "ir/maths.hpp"

namespace flashover::ops {

Array call_with_limits(ir::Maths function, const Array& x);

namespace scalar {

ir::Element call_with_limits(ir::Maths function, const ir::Element& z);
ir::Value is_finite(ir::Value x);

}  // namespace scalar
}  // namespace flashover::ops
