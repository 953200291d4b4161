#include "backends/vendor_libraries.hpp"

namespace flashover::backends {

runtime::Sorter* find_sorter(runtime::Device&) { return nullptr; }

}  // namespace flashover::backends
