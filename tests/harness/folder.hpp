// An empty folder that lasts as long as a test.
#pragma once

#include <unistd.h>

#include <filesystem>

namespace harness {

class Folder {
public:
    Folder() { std::filesystem::create_directory(root_); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() { std::filesystem::remove_all(root_); }

    std::string path(const std::string& name) const { return root_ / name; }

private:
    static inline int count = 0;
    std::filesystem::path root_ =
        std::filesystem::temp_directory_path() /
        ("flashover-" + std::to_string(getpid()) + "-" + std::to_string(count++));
};

}  // namespace harness
