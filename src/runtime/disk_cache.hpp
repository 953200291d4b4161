// Compiled kernels on disk. The cache is disposable: any trouble with it only costs a compilation.
#pragma once

#include <optional>
#include <string>

namespace flashover::runtime {

std::optional<std::string> read_cached(const std::string& key);
void write_cached(const std::string& key, const std::string& binary);

std::string cache_directory();

/// Unless `overrides` is set, a directory named by the environment stays in force.
void set_cache_directory(const std::string& path, bool overrides);

}  // namespace flashover::runtime
