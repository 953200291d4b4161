#include "api/c/boundary.hpp"

#include "backends/backends.hpp"
#include "runtime/trace.hpp"

#include <af/exception.h>
#include <algorithm>
#include <cstring>
#include <system_error>

namespace flashover::api {
namespace {

// Plain data, because the destructors of global arrays may fail after a string's has run.
thread_local std::array<char, 1024> last_error;
thread_local runtime::Device* chosen_device = nullptr;

af_err code_for(Cause cause) {
    switch (cause) {
    case Cause::Argument:
    case Cause::Handle: return AF_ERR_ARG;
    case Cause::Size: return AF_ERR_SIZE;
    case Cause::Type: return AF_ERR_TYPE;
    case Cause::MixedTypes: return AF_ERR_DIFF_TYPE;
    case Cause::Batch: return AF_ERR_BATCH;
    case Cause::MixedDevices: return AF_ERR_ARR_BKND_MISMATCH;
    case Cause::Device: return AF_ERR_DEVICE;
    case Cause::Unsupported: return AF_ERR_NOT_SUPPORTED;
    case Cause::NotConfigured: return AF_ERR_NOT_CONFIGURED;
    case Cause::NoGraphics: return AF_ERR_NO_GFX;
    case Cause::NoDoubles: return AF_ERR_NO_DBL;
    case Cause::Memory: return AF_ERR_NO_MEM;
    case Cause::Library: return AF_ERR_LOAD_LIB;
    case Cause::Driver: return AF_ERR_DRIVER;
    case Cause::File: return AF_ERR_RUNTIME;
    case Cause::Internal: break;
    }
    return AF_ERR_INTERNAL;
}

}  // namespace

af_err record_error(const char* function) noexcept {
    auto record = [&](af_err code, const char* message) {
        std::snprintf(last_error.data(), last_error.size(), "%s: %s", function, message);
        if (runtime::tracing().errors) std::fprintf(stderr, "%s\n", last_error.data());
        return code;
    };
    try {
        throw;
    } catch (const Error& error) {
        return record(code_for(error.cause()), error.what());
    } catch (const std::bad_alloc&) {
        return record(AF_ERR_NO_MEM, "the host is out of memory");
    } catch (const std::length_error&) {
        return record(AF_ERR_NO_MEM, "it needs more memory than any host has");
    } catch (const std::system_error& error) {
        return record(AF_ERR_RUNTIME, error.what());
    } catch (const std::exception& error) {
        return record(AF_ERR_INTERNAL, error.what());
    } catch (...) {
        return record(AF_ERR_UNKNOWN, "a callback threw something that is no std::exception");
    }
}

runtime::Device& active_device() {
    if (chosen_device == nullptr)
        chosen_device = &backends::default_device(backends::default_backend());
    return *chosen_device;
}

void set_active_device(runtime::Device& device) { chosen_device = &device; }
void forget_active_device() { chosen_device = nullptr; }

char* to_host_string(const std::string& text) {
    char* copy = strdup(text.c_str());
    if (copy == nullptr) throw std::bad_alloc();
    return copy;
}

}  // namespace flashover::api

void af_get_last_error(char** message, dim_t* length) {
    auto& text = flashover::api::last_error;
    if (length != nullptr) *length = static_cast<dim_t>(std::strlen(text.data()));
    if (message == nullptr) return;
    *message = strdup(text.data());
    text[0] = '\0';
}

const char* af_err_to_string(af_err code) {
    switch (code) {
    case AF_SUCCESS: return "No error";
    case AF_ERR_NO_MEM: return "Out of memory";
    case AF_ERR_DRIVER: return "The device's driver failed";
    case AF_ERR_RUNTIME: return "The system could not do it";
    case AF_ERR_INVALID_ARRAY: return "Not an array";
    case AF_ERR_ARG: return "Bad argument";
    case AF_ERR_SIZE: return "Bad size";
    case AF_ERR_TYPE: return "Bad element type";
    case AF_ERR_DIFF_TYPE: return "The element types differ";
    case AF_ERR_BATCH: return "The batches differ";
    case AF_ERR_DEVICE: return "The arrays are on different devices";
    case AF_ERR_NOT_SUPPORTED: return "Not supported";
    case AF_ERR_NOT_CONFIGURED: return "Left out of this build";
    case AF_ERR_NONFREE: return "Left out for its licence";
    case AF_ERR_NO_DBL: return "The device has no double precision";
    case AF_ERR_NO_GFX: return "There is no graphics support";
    case AF_ERR_NO_HALF: return "The device has no half precision";
    case AF_ERR_LOAD_LIB: return "A library could not be loaded";
    case AF_ERR_LOAD_SYM: return "A library lacks a function";
    case AF_ERR_ARR_BKND_MISMATCH: return "The arrays are on different backends";
    case AF_ERR_INTERNAL: return "A fault in Flashover";
    default: return "Unknown error";
    }
}
