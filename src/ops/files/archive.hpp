// Files of named arrays, in ArrayFire's format.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Returns the array's number in the file. It has at most four axes. If the save fails or is cut
/// short, the file still holds what it did.
int save_array(const std::string& path, const std::string& key, const Array& x, bool append);

Array read_array(runtime::Device& device, const std::string& path, int64_t number);
Array read_array(runtime::Device& device, const std::string& path, const std::string& key);

/// The number of the first array with that key, or -1.
int find_array(const std::string& path, const std::string& key);

}  // namespace flashover::ops
