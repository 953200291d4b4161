// The handles of arrays.
#pragma once

#include "graph/array.hpp"

#include <af/defines.h>

namespace flashover::api {

af_array make_handle(Array array);

/// The reference lasts until the handle is released.
Array& get(af_array handle);

void release(af_array handle);

}  // namespace flashover::api
