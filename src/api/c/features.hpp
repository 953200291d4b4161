// The handles of sets of features.
#pragma once

#include "ops/vision/features.hpp"

#include <af/features.h>

namespace flashover::api {

af_features make_handle(const ops::Features& features);

}  // namespace flashover::api
