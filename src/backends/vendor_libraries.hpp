// Gives a device the vendor libraries that suit its backend. Each loads on first use.
#pragma once

#include "runtime/device.hpp"

namespace flashover::backends {

runtime::LinearAlgebra* find_linear_algebra(runtime::Device& device);
runtime::Fourier* find_fourier(runtime::Device& device);
runtime::Convolver* find_convolver(runtime::Device& device);
runtime::Sorter* find_sorter(runtime::Device& device);

}  // namespace flashover::backends
