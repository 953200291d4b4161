// Errors that the user can act on, kept apart from faults in Flashover itself.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>

namespace flashover {

enum class Cause {
    Argument,
    Size,
    Type,
    MixedTypes,
    Batch,
    Handle,
    MixedDevices,
    Device,
    Unsupported,
    NotConfigured,
    NoGraphics,
    NoDoubles,
    Memory,
    Library,
    Driver,
    File,
    Internal,
};

class Error : public std::runtime_error {
public:
    Error(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
    Cause cause() const { return cause_; }

private:
    Cause cause_;
};

template <typename... Values>
[[noreturn]] void fail(Cause cause, fmt::format_string<Values...> format, Values&&... values) {
    throw Error(cause, fmt::format(format, std::forward<Values>(values)...));
}

/// States something that no input can make false.
inline void ensure(bool holds, const char* claim) {
    if (!holds) fail(Cause::Internal, "internal error, please report it: expected {}", claim);
}

}  // namespace flashover
