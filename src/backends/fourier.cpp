#include "backends/vendor_libraries.hpp"

namespace flashover::backends {

runtime::Fourier* find_fourier(runtime::Device&) { return nullptr; }

}  // namespace flashover::backends
