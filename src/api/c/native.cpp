// The drivers' own objects, for users' kernels.
#include "api/c/device.hpp"
#include "backends/cuda/blas.hpp"
#include "backends/opencl/driver.hpp"

#define AF_DEFINE_CUDA_TYPES
#include <af/cuda.h>
#include <af/opencl.h>
#include <flashover/devices.h>

using namespace flashover;
using namespace flashover::api;
using backends::Backend;
namespace opencl = backends::opencl;

namespace {

runtime::Device& active_on(Backend backend) {
    require_backend(backend);
    return active_device();
}

cl_device_id active_id() { return opencl::id_of(active_on(Backend::OpenCl)); }

/// A null context stands for any.
runtime::Device& find_opencl_device(cl_device_id id, cl_context context) {
    require_backend(Backend::OpenCl);
    for (runtime::Device* device : backends::devices(Backend::OpenCl)) {
        if (opencl::id_of(*device) == id &&
            (context == nullptr || device->native().context == context))
            return *device;
    }
    fail(Cause::Argument, "no listed device has that id and context");
}

}  // namespace

af_err afcu_get_stream(cudaStream_t* stream, int index) {
    return give(__func__, stream, [&] {
        require_backend(Backend::Cuda);
        device_at(index).share_queue();
        return device_at(index).native().queue;
    });
}

// Devices are listed in CUDA's order.
af_err afcu_get_native_id(int* native, int index) {
    return give(__func__, native, [&] {
        require_backend(Backend::Cuda);
        return device_at(index).description.index;
    });
}

af_err afcu_set_native_id(int native) {
    return guard(__func__, [&] {
        require_backend(Backend::Cuda);
        choose_device(device_at(Backend::Cuda, native));
    });
}

af_err afcu_cublasSetMathMode(cublasMath_t mode) {
    return guard(__func__, [&] {
        static_cast<backends::cuda::Blas*>(active_on(Backend::Cuda).linear_algebra)
            ->set_math_mode(mode);
    });
}

af_err flashover_get_sycl_queue(void** queue) {
    return give(__func__, queue,
                [] { return backends::sycl_queue_of(active_on(Backend::OneApi)); });
}

af_err afcl_get_context(cl_context* out, bool retain) {
    return give(__func__, out, [&] {
        auto* context = static_cast<cl_context>(active_on(Backend::OpenCl).native().context);
        if (retain) opencl::check(opencl::cl().retain_context(context), "keep a context");
        return context;
    });
}

af_err afcl_get_queue(cl_command_queue* out, bool retain) {
    return give(__func__, out, [&] {
        auto* queue = static_cast<cl_command_queue>(active_on(Backend::OpenCl).native().queue);
        if (retain) opencl::check(opencl::cl().retain_queue(queue), "keep a queue");
        return queue;
    });
}

af_err afcl_get_device_id(cl_device_id* id) { return give(__func__, id, active_id); }

af_err afcl_get_device_type(afcl_device_type* out) {
    return give(__func__, out, [] {
        const uint64_t bits = opencl::info(active_id(), CL_DEVICE_TYPE);
        for (auto type : {AFCL_DEVICE_TYPE_GPU, AFCL_DEVICE_TYPE_ACC, AFCL_DEVICE_TYPE_CPU})
            if ((bits & type) != 0) return type;
        return AFCL_DEVICE_TYPE_UNKNOWN;
    });
}

af_err afcl_get_platform(afcl_platform* out) {
    return give(__func__, out, [] {
        // In the order of afcl_platform.
        constexpr std::array words{"AMD", "Apple", "Intel(R)", "NVIDIA", "Intel Gen", "Portable"};
        const std::string name = opencl::platform_name(active_id());
        for (int number = 0; number < count_of(words); ++number)
            if (name.starts_with(words[number])) return static_cast<afcl_platform>(number);
        return AFCL_PLATFORM_UNKNOWN;
    });
}

af_err afcl_set_device_id(cl_device_id id) {
    return guard(__func__, [&] { choose_device(find_opencl_device(id, nullptr)); });
}

af_err afcl_set_device_context(cl_device_id id, cl_context context) {
    return guard(__func__, [&] { choose_device(find_opencl_device(id, context)); });
}

af_err afcl_add_device_context(cl_device_id id, cl_context context, cl_command_queue queue) {
    return guard(__func__, [&] {
        require_backend(Backend::OpenCl);
        if (id == nullptr || context == nullptr)
            fail(Cause::Argument, "the device or context is null");
        runtime::Device& device = *opencl::make_device(id, context, queue);
        backends::add_device(Backend::OpenCl, device);
        start_managing(device, device_at(0));
    });
}

af_err afcl_delete_device_context(cl_device_id id, cl_context context) {
    return guard(__func__, [&] {
        runtime::Device& device = find_opencl_device(id, context);
        if (!device.description.is_users)
            fail(Cause::Argument, "the program did not add that device");
        if (&device == &active_device()) fail(Cause::Argument, "that device is the active one");
        stop_managing(device);
        backends::remove_device(device);
    });
}
