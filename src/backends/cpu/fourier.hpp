// Fourier transforms through FFTW.
#pragma once

#include "runtime/fourier.hpp"

namespace flashover::backends::cpu {

runtime::Fourier* make_fourier();

}  // namespace flashover::backends::cpu
