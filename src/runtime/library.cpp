#include "runtime/library.hpp"

#include "base/error.hpp"

#include <dlfcn.h>

namespace flashover::runtime {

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

}  // namespace flashover::runtime
