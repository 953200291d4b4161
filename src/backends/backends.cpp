#include "backends/backends.hpp"

#include "backends/vendor_libraries.hpp"
#include "base/error.hpp"
#include "runtime/trace.hpp"

#include <algorithm>
#include <filesystem>
#include <list>

namespace flashover::backends {
namespace {

struct Found {
    std::atomic<const Devices*> devices{nullptr};
    std::string problem = "it has no devices";
    std::list<Devices> versions;  // another thread may still be reading an earlier one

    void publish(Devices list) {
        for (int index = 0; runtime::Device * device : list) device->description.index = index++;
        devices = &versions.emplace_back(std::move(list));
    }
};

/// Held to change a list after it was found.
std::mutex changing;

void equip(runtime::Device& device, Backend backend) {
    device.description.backend = static_cast<int>(backend);
    device.linear_algebra = find_linear_algebra(device);
    device.fourier = find_fourier(device);
    device.convolver = find_convolver(device);
    device.sorter = find_sorter(device);
}

template <Backend Which, Devices (*Find)()>
Found& find_once() {
    static Found* const found = [] {
        auto* result = new Found;
        try {
            result->publish(Find());
        } catch (const Error& error) {
            result->publish({});
            result->problem = error.what();
        }
        for (runtime::Device* device : *result->devices) equip(*device, Which);
        return result;
    }();
    return *found;
}

Found& find(Backend backend) {
    switch (backend) {
    case Backend::Cpu: return find_once<Backend::Cpu, find_cpu_devices>();
    case Backend::Cuda: return find_once<Backend::Cuda, find_cuda_devices>();
    case Backend::OpenCl: return find_once<Backend::OpenCl, find_opencl_devices>();
    case Backend::OneApi: break;
    }
    return find_once<Backend::OneApi, find_oneapi_devices>();
}

/// Starting a CPU-only OpenCL driver takes longer than most short programs run.
bool may_have_gpu() {
    std::error_code ignored;
    return std::ranges::any_of(
        std::array{"/dev/dri", "/dev/kfd", "/dev/nvidiactl", "/dev/dxg", "/dev/mali0"},
        [&](const char* path) { return std::filesystem::exists(path, ignored); });
}

Backend fastest() {
    if (is_present(Backend::Cuda)) return Backend::Cuda;
    const bool has_gpu = may_have_gpu() && is_present(Backend::OpenCl) &&
                         default_device(Backend::OpenCl).description.is_accelerator;
    return has_gpu ? Backend::OpenCl : Backend::Cpu;
}

constinit std::atomic<std::optional<Backend>> preferred;

}  // namespace

const char* name(Backend backend) {
    if (backend == Backend::Cpu) return "CPU";
    if (backend == Backend::Cuda) return "CUDA";
    return backend == Backend::OpenCl ? "OpenCL" : "oneAPI";
}

const Devices& devices(Backend backend) {
    const Found& found = find(backend);
    const Devices& list = *found.devices;
    if (list.empty())
        fail(Cause::Library, "the {} backend is not available: {}", name(backend), found.problem);
    return list;
}

runtime::Device& default_device(Backend backend) {
    const Devices& list = devices(backend);
    std::string variable = fmt::format("AF_{}_DEFAULT_DEVICE", name(backend));
    std::ranges::transform(variable, variable.begin(), ::toupper);
    const std::string wanted = runtime::environment(variable.c_str());
    for (runtime::Device* device : list)
        if (wanted == std::to_string(device->description.index)) return *device;
    if (static std::atomic_flag has_warned; !wanted.empty() && !has_warned.test_and_set())
        runtime::report(fmt::format("flashover: using device 0, because {} is '{}', not 0 to {}\n",
                                    variable, wanted, list.size() - 1));
    return *list[0];
}

void add_device(Backend backend, runtime::Device& device) {
    device.description.is_users = true;
    equip(device, backend);
    Found& found = find(backend);
    const std::lock_guard lock(changing);
    Devices list = *found.devices;
    list.push_back(&device);
    found.publish(std::move(list));
}

void remove_device(runtime::Device& device) {
    Found& found = find(static_cast<Backend>(device.description.backend));
    const std::lock_guard lock(changing);
    Devices list = *found.devices;
    std::erase(list, &device);
    found.publish(std::move(list));
}

bool is_present(Backend backend) { return !find(backend).devices.load()->empty(); }

Backend default_backend() {
    if (const std::string named = runtime::environment("FLASHOVER_BACKEND"); !named.empty()) {
        for (Backend backend : {Backend::Cpu, Backend::Cuda, Backend::OpenCl, Backend::OneApi})
            if (strcasecmp(named.c_str(), name(backend)) == 0) return backend;
        fail(Cause::Argument, "FLASHOVER_BACKEND is '{}', not cpu, cuda, opencl or oneapi", named);
    }
    const std::optional<Backend> wanted = preferred;
    if (wanted && is_present(*wanted)) return *wanted;
    const Backend best = fastest();
    if (static std::atomic_flag has_warned; wanted && !has_warned.test_and_set())
        runtime::report(
            fmt::format("flashover: using the {} backend, because {} is not available\n",
                        name(best), name(*wanted)));
    return best;
}

void prefer(std::optional<Backend> backend) { preferred = backend; }

}  // namespace flashover::backends
