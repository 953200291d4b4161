// Convolution layers through cuDNN.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends::cuda {

runtime::Convolver* make_convolver(runtime::Device& device);

}  // namespace flashover::backends::cuda
