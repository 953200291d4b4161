#pragma once

#include <filesystem>
#include <string_view>

namespace flashover {

std::string read_file(const std::filesystem::path& path);

/// Writes by renaming, so that a failure leaves any earlier file whole.
void replace_file(const std::filesystem::path& path, std::string_view contents);

}  // namespace flashover
