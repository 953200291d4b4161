#include "api/cpp/wrap.hpp"

#include <af/device.h>
#include <af/exception.h>
#include <cstdio>
#include <memory>

namespace af {

exception::exception(const char* message, af_err code) : message_{}, code_(code) {
    std::snprintf(message_, sizeof message_, "%s",
                  message != nullptr ? message : af_err_to_string(code));
}

exception::exception() : exception(nullptr, AF_ERR_UNKNOWN) {}
exception::exception(const char* message) : exception(message, AF_ERR_UNKNOWN) {}
exception::exception(const char* file, unsigned line, af_err code)
    : exception(af_err_to_string(code), file, line, code) {}

exception::exception(const char* message, const char* file, unsigned line, af_err code)
    : message_{}, code_(code) {
    std::snprintf(message_, sizeof message_, "%s (%s:%u)", message, file, line);
}

exception::exception(const char* message, const char* function, const char* file, unsigned line,
                     af_err code)
    : exception((std::string(function) + ": " + message).c_str(), file, line, code) {}

void wrapping::throw_last_error(af_err code) {
    char* message = nullptr;
    af_get_last_error(&message, nullptr);
    const std::unique_ptr<char, decltype(&af_free_host)> owner(message, af_free_host);
    throw exception(message, code);
}

void wrapping::fail(af_err code, const std::string& message) {
    throw exception(message.c_str(), code);
}

}  // namespace af
