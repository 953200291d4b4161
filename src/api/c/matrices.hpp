// What the C functions on matrices share.
#pragma once

#include "api/c/boundary.hpp"

namespace flashover::api {

/// `x` as it is, transposed, conjugated or both.
Array used_as(const Array& x, af_mat_prop use);

/// Gives a handle a new value. Memory that the user can reach takes it too, if it has that shape.
void overwrite(af_array handle, const Array& value);

}  // namespace flashover::api
