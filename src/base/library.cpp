#include "base/library.hpp"

#include "base/error.hpp"

#include <dlfcn.h>

#include <cinttypes>
#include <filesystem>
#include <fstream>

namespace flashover {

Library::Library(const std::vector<std::string>& names, const char* purpose) {
    std::string problem;
    for (const std::string& name : names) {
        // Local, because OpenCL drivers bring an LLVM of their own that must not meet ours.
        handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
        name_ = name;
        if (handle_ != nullptr) return;
        if (problem.empty()) problem = dlerror();
    }
    fail(Cause::Library, "cannot load {}: {}", purpose, problem);
}

bool Library::has(const char* symbol) const { return dlsym(handle_, symbol) != nullptr; }

Library::Symbol Library::operator[](const std::string& symbol) const {
    void* address = dlsym(handle_, symbol.c_str());
    if (address == nullptr) fail(Cause::Library, "{} lacks the function {}", name_, symbol);
    return {address};
}

Library load_plugin(const std::string& name, const char* purpose) {
    // Found from the code's address, because the path that loaded it may be relative.
    std::ifstream maps("/proc/self/maps");
    const auto here = reinterpret_cast<uintptr_t>(&load_plugin);
    std::filesystem::path folder;
    for (std::string line; folder.empty() && std::getline(maps, line);) {
        uintptr_t first = 0, end = 0;
        if (std::sscanf(line.c_str(), "%" SCNxPTR "-%" SCNxPTR, &first, &end) == 2 &&
            first <= here && here < end)
            folder = std::filesystem::path(line.substr(line.find('/'))).parent_path();
    }
    if (folder.empty())
        fail(Cause::Library, "cannot load {}: Flashover's folder is unknown", purpose);
    // A program that links the library's objects, as the tests do, lies one folder down.
    const std::filesystem::path file = "flashover/" + name + ".so";
    std::error_code ignored;
    const bool is_above = !exists(folder / file, ignored) && exists(folder / ".." / file, ignored);
    return {{folder / (is_above ? ".." : "") / file}, purpose};
}

}  // namespace flashover
