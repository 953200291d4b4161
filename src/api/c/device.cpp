// Choosing and describing backends and devices.
#include "api/c/device.hpp"

#include "ops/sparse/sparse.hpp"
#include "plan/host.hpp"
#include "plan/patterns.hpp"
#include "runtime/disk_cache.hpp"
#include "runtime/thread_pool.hpp"
#include "runtime/trace.hpp"

#include <af/backend.h>
#include <af/device.h>
#include <flashover/devices.h>
#include <flashover/runtime.h>
#include <bit>
#include <cstring>

using namespace flashover;
using namespace flashover::api;
using backends::Backend;

namespace {

constexpr std::array all_backends{Backend::Cpu, Backend::Cuda, Backend::OpenCl, Backend::OneApi};

/// The device that this thread last chose under each backend, by the backend's number.
thread_local std::array<runtime::Device*, 9> remembered{};

Backend to_backend(af_backend backend) {
    if (backend == AF_BACKEND_DEFAULT) return backends::default_backend();
    if (std::ranges::find(all_backends, static_cast<Backend>(backend)) == all_backends.end())
        fail(Cause::Argument, "{} is not a backend", static_cast<int>(backend));
    return static_cast<Backend>(backend);
}

unsigned available_backends() {
    unsigned set = 0;
    for (Backend backend : all_backends)
        set |= is_present(backend) ? static_cast<unsigned>(backend) : 0;
    return set;
}

std::string describe_devices() {
    std::string text = fmt::format("Flashover {} ({} backend, ArrayFire {} interface)\n",
                                   FLASHOVER_VERSION, name(active_backend()), AF_VERSION);
    for (const runtime::Device* device : backends::devices(active_backend())) {
        const runtime::Description& about = device->description;
        const bool is_active = device == &active_device();
        text +=
            fmt::format("{}{}{} {}, {} MB, {}\n", is_active ? '[' : '-', about.index,
                        is_active ? ']' : '-', about.name, about.memory_bytes >> 20, about.compute);
    }
    return text;
}

}  // namespace

namespace flashover::api {

Backend active_backend() { return static_cast<Backend>(active_device().description.backend); }

runtime::Device& device_at(Backend backend, int index) {
    const backends::Devices& devices = backends::devices(backend);
    if (index < 0 || index >= count_of(devices))
        fail(Cause::Device, "there is no device {}: the {} backend has {}", index, name(backend),
             devices.size());
    return *devices[index];
}

runtime::Device& device_at(int index) {
    return index == -1 ? active_device() : device_at(active_backend(), index);
}

void require_backend(Backend backend) {
    if (active_backend() != backend)
        fail(Cause::Unsupported, "it is for the {} backend, but {} is active", name(backend),
             name(active_backend()));
}

void choose_device(runtime::Device& device) {
    remembered.at(device.description.backend) = &device;
    set_active_device(device);
}

}  // namespace flashover::api

af_err af_set_backend(af_backend backend) {
    return guard(__func__, [&] {
        const Backend wanted = to_backend(backend);
        const backends::Devices& devices = backends::devices(wanted);
        const auto last = std::ranges::find(devices, remembered.at(static_cast<size_t>(wanted)));
        choose_device(last != devices.end() ? **last : backends::default_device(wanted));
    });
}

af_err flashover_prefer_backend(af_backend backend) {
    return guard(__func__, [&] {
        backends::prefer(backend == AF_BACKEND_DEFAULT ? std::nullopt
                                                       : std::optional(to_backend(backend)));
        if (remembered == decltype(remembered){}) forget_active_device();
    });
}

af_err flashover_to_device(af_array* out, af_array x, af_backend backend, int device) {
    return give(__func__, out, [&] {
        runtime::Device& there = device_at(to_backend(backend), device);
        auto moved = [&](const Array& part) { return plan::to_device(part, there); };
        const ops::Sparse* matrix = find_sparse(x);
        if (matrix == nullptr) return make_handle(moved(get(x)));
        return make_handle(ops::Sparse(matrix->format(), matrix->rows(), matrix->columns(),
                                       moved(matrix->values()), moved(matrix->row_indices()),
                                       moved(matrix->column_indices())));
    });
}

af_err flashover_move_beside(af_array x, af_array other) {
    return guard(__func__, [&] {
        Array& moved = get(x);
        runtime::Device& there = outline(other).device();
        if (&moved.device() == &there) return;
        const std::optional<Number> value = plan::known_constant(moved);
        moved =
            value ? plan::constant(there, *value, moved.shape()) : plan::to_device(moved, there);
    });
}

af_err af_get_active_backend(af_backend* backend) {
    return give(__func__, backend, active_backend);
}
af_err af_get_available_backends(int* backends) {
    return give(__func__, backends, available_backends);
}

af_err af_get_backend_count(unsigned* count) {
    return give(__func__, count, [] { return std::popcount(available_backends()); });
}

af_err af_get_backend_id(af_backend* backend, af_array x) {
    return give(__func__, backend, [&] { return outline(x).device().description.backend; });
}

af_err af_get_device_id(int* device, af_array x) {
    return give(__func__, device, [&] { return outline(x).device().description.index; });
}

af_err af_init() { return guard(__func__, active_device); }

af_err af_info() {
    return guard(__func__, [] { std::fputs(describe_devices().c_str(), stdout); });
}

af_err af_info_string(char** text, bool) {
    return give(__func__, text, [] { return to_host_string(describe_devices()); });
}

af_err af_device_info(char* name, char* platform, char* toolkit, char* compute) {
    return guard(__func__, [&] {
        const runtime::Description& about = active_device().description;
        for (char* buffer : {name, platform, toolkit, compute}) required(buffer);
        std::snprintf(name, 64, "%s", about.name.c_str());
        std::snprintf(platform, 10, "%s", about.platform.c_str());
        std::snprintf(toolkit, 64, "%s", about.toolkit.c_str());
        std::snprintf(compute, 10, "%s", about.compute.c_str());
    });
}

af_err af_get_device_count(int* count) {
    return give(__func__, count, [] { return backends::devices(active_backend()).size(); });
}

af_err af_get_device(int* device) {
    return give(__func__, device, [] { return active_device().description.index; });
}

af_err af_set_device(int device) {
    return guard(__func__, [&] { choose_device(device_at(device)); });
}

af_err af_get_dbl_support(bool* available, int device) {
    return give(__func__, available, [&] { return device_at(device).target.has_doubles; });
}

af_err af_get_half_support(bool* available, int device) {
    // f16 is only stored, and every device can do that.
    return give(__func__, available, [&] { return device_at(device), true; });
}

af_err af_sync(int device) {
    return guard(__func__, [&] { device_at(device).synchronize(); });
}

af_err af_set_kernel_cache_directory(const char* path, int overrides) {
    return guard(__func__, [&] {
        runtime::set_cache_directory(&required(path, "the path"), overrides != 0);
    });
}

af_err af_get_kernel_cache_directory(size_t* length, char* path) {
    return guard(__func__, [&] {
        const std::string directory = runtime::cache_directory();
        if (path == nullptr)
            required(length) = directory.size();
        else if (required(length) < directory.size())
            fail(Cause::Size, "the path needs {} bytes, not {}", directory.size(), *length);
        else
            std::memcpy(path, directory.c_str(), std::min(*length, directory.size() + 1));
    });
}

af_err flashover_set_thread_count(int count) {
    return guard(__func__, [&] { runtime::set_thread_count(count); });
}

af_err flashover_get_thread_count(int* count) {
    return give(__func__, count, runtime::thread_count);
}

af_err flashover_get_statistics(flashover_statistics* statistics) {
    return give(__func__, statistics, [] {
        const runtime::Counters& counts = runtime::counters();
        return flashover_statistics{counts.kernels, counts.compilations, counts.launches,
                                    active_device().allocator.usage().peak_bytes};
    });
}

af_err flashover_reset_peak_memory() {
    return guard(__func__, [] { active_device().allocator.reset_peak(); });
}
