// Factorisations through cuSOLVER.
#pragma once

#include "runtime/device.hpp"
#include "runtime/linear_algebra.hpp"

namespace flashover::backends::cuda {

/// Any routine but SolveTriangle and Eigen. It makes the device's `handle` if that is null.
void run_solver(runtime::Device& device, void*& handle, const runtime::Factoring& job);

}  // namespace flashover::backends::cuda
