#pragma once

#include "base/files.hpp"

#include <cstdlib>

namespace harness {

/// Gives the fuzzers a file to start from, if they have named a folder for that.
inline void offer_as_seed(std::string_view file) {
    if (const char* folder = std::getenv("FLASHOVER_TEST_CORPUS")) {
        const std::string name = std::to_string(std::hash<std::string_view>()(file));
        flashover::replace_file(std::filesystem::path(folder) / name, file);
    }
}

}  // namespace harness
