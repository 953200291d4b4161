// Fourier transforms through cuFFT.
#pragma once

#include "runtime/device.hpp"
#include "runtime/fourier.hpp"

namespace flashover::backends::cuda {

runtime::Fourier* make_fourier(runtime::Device& device);

}  // namespace flashover::backends::cuda
