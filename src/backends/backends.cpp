#include "backends/backends.hpp"

#include "backends/vendor_libraries.hpp"
#include "base/error.hpp"
#include "runtime/trace.hpp"

#include <algorithm>
#include <filesystem>

namespace flashover::backends {
namespace {

struct Found {
    Devices devices;
    std::string problem = "it has no devices";
};

template <Backend Which, Devices (*Find)()>
const Found& find_once() {
    static const Found* const found = [] {
        auto* result = new Found;
        try {
            result->devices = Find();
        } catch (const Error& error) {
            result->problem = error.what();
        }
        for (int index = 0; runtime::Device * device : result->devices) {
            device->description.backend = static_cast<int>(Which);
            device->description.index = index++;
            device->linear_algebra = find_linear_algebra(*device);
            device->fourier = find_fourier(*device);
            device->sorter = find_sorter(*device);
        }
        return result;
    }();
    return *found;
}

const Found& find(Backend backend) {
    switch (backend) {
    case Backend::Cpu: return find_once<Backend::Cpu, find_cpu_devices>();
    case Backend::Cuda: return find_once<Backend::Cuda, find_cuda_devices>();
    case Backend::OpenCl: return find_once<Backend::OpenCl, find_opencl_devices>();
    case Backend::OneApi: break;
    }
    static const Found* const absent = new Found{{}, "this release does not include it"};
    return *absent;
}

/// Starting a CPU-only OpenCL driver takes longer than most short programs run.
bool may_have_gpu() {
    std::error_code ignored;
    return std::ranges::any_of(
        std::array{"/dev/dri", "/dev/kfd", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"},
        [&](const char* path) { return std::filesystem::exists(path, ignored); });
}

}  // namespace

const char* name(Backend backend) {
    if (backend == Backend::Cpu) return "CPU";
    if (backend == Backend::Cuda) return "CUDA";
    return backend == Backend::OpenCl ? "OpenCL" : "oneAPI";
}

const Devices& devices(Backend backend) {
    const Found& found = find(backend);
    if (found.devices.empty())
        fail(Cause::Library, "the {} backend is not available: {}", name(backend), found.problem);
    return found.devices;
}

bool is_present(Backend backend) { return !find(backend).devices.empty(); }

Backend default_backend() {
    if (const std::string named = runtime::environment("FLASHOVER_BACKEND"); !named.empty()) {
        for (Backend backend : {Backend::Cpu, Backend::Cuda, Backend::OpenCl, Backend::OneApi})
            if (strcasecmp(named.c_str(), name(backend)) == 0) return backend;
        fail(Cause::Argument, "FLASHOVER_BACKEND is '{}', not cpu, cuda or opencl", named);
    }
    if (is_present(Backend::Cuda)) return Backend::Cuda;
    const bool has_gpu = may_have_gpu() && is_present(Backend::OpenCl) &&
                         devices(Backend::OpenCl)[0]->description.is_accelerator;
    return has_gpu ? Backend::OpenCl : Backend::Cpu;
}

}  // namespace flashover::backends
