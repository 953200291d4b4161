// Any device with OpenCL 1.2.
#include "backends/backends.hpp"
#include "base/error.hpp"
#include "emit/c.hpp"
#include "runtime/library.hpp"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <algorithm>
#include <bit>

namespace flashover::backends {
namespace {

struct Loader {
    runtime::Library library{{"libOpenCL.so.1"}, "the OpenCL loader"};
    decltype(&clGetPlatformIDs) get_platforms = library["clGetPlatformIDs"];
    decltype(&clGetDeviceIDs) get_devices = library["clGetDeviceIDs"];
    decltype(&clGetDeviceInfo) get_info = library["clGetDeviceInfo"];
    decltype(&clCreateContext) create_context = library["clCreateContext"];
    decltype(&clCreateCommandQueue) create_queue = library["clCreateCommandQueue"];
    decltype(&clCreateBuffer) create_buffer = library["clCreateBuffer"];
    decltype(&clReleaseMemObject) release_buffer = library["clReleaseMemObject"];
    decltype(&clEnqueueWriteBuffer) write = library["clEnqueueWriteBuffer"];
    decltype(&clEnqueueReadBuffer) read = library["clEnqueueReadBuffer"];
    decltype(&clFinish) finish = library["clFinish"];
    decltype(&clCreateProgramWithSource) create_program = library["clCreateProgramWithSource"];
    decltype(&clBuildProgram) build = library["clBuildProgram"];
    decltype(&clGetProgramBuildInfo) get_build_info = library["clGetProgramBuildInfo"];
    decltype(&clReleaseProgram) release_program = library["clReleaseProgram"];
    decltype(&clCreateKernel) create_kernel = library["clCreateKernel"];
    decltype(&clReleaseKernel) release_kernel = library["clReleaseKernel"];
    decltype(&clSetKernelArg) set_argument = library["clSetKernelArg"];
    decltype(&clEnqueueNDRangeKernel) launch = library["clEnqueueNDRangeKernel"];
};

const Loader& cl() {
    static const auto* const only = new Loader;
    return *only;
}

bool is_out_of_memory(cl_int status) {
    return status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
           status == CL_INVALID_BUFFER_SIZE;
}

void check(cl_int status, const char* action) {
    if (status == CL_SUCCESS) return;
    if (is_out_of_memory(status))
        fail(Cause::Memory, "out of memory while OpenCL tried to {}", action);
    fail(Cause::Driver, "OpenCL could not {} (error {})", action, status);
}

/// For the calls that give a string's length first.
template <typename Query>
std::string query_text(Query query) {
    size_t size = 0;
    check(query(0, nullptr, &size), "answer a query");
    std::string text(size, '\0');
    check(query(size, text.data(), nullptr), "answer a query");
    text.resize(std::min(size, text.find('\0')));
    return text;
}

class OpenClKernel final : public runtime::Executable {
public:
    OpenClKernel(cl_command_queue queue, cl_kernel compiled, const ir::Kernel& kernel)
        : queue_(queue), kernel_(compiled, cl().release_kernel), threads_(kernel.threads),
          sizes_(kernel.buffer_count(), sizeof(cl_mem)) {
        for (ir::Scalar scalar : kernel.arguments) sizes_.push_back(size_of(scalar));
    }

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t) const override {
        const std::lock_guard lock(mutex_);  // arguments are state of the kernel
        for (size_t i = 0; i < words.size(); ++i)
            check(cl().set_argument(kernel_.get(), i, sizes_[i], &words[i]), "set an argument");
        const size_t total = groups * threads_;
        check(
            cl().launch(queue_, kernel_.get(), 1, nullptr, &total, &threads_, 0, nullptr, nullptr),
            "launch a kernel");
    }

private:
    cl_command_queue queue_;
    std::shared_ptr<_cl_kernel> kernel_;
    size_t threads_;
    std::vector<size_t> sizes_;
    mutable std::mutex mutex_;
};

class OpenClDevice final : public runtime::Device {
public:
    explicit OpenClDevice(cl_device_id device) : device_(device) {
        description = {.name = text(CL_DEVICE_NAME),
                       .platform = "OpenCL",
                       .toolkit = text(CL_DRIVER_VERSION),
                       .compute = text(CL_DEVICE_OPENCL_C_VERSION),
                       .memory_bytes = static_cast<int64_t>(info(CL_DEVICE_GLOBAL_MEM_SIZE)),
                       .is_accelerator = (info(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0};
        const bool is_nvidia =
            text(CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") != std::string::npos;
        // NVIDIA keeps a few bytes of local memory for itself.
        const auto scratch =
            static_cast<int64_t>(std::min<uint64_t>(info(CL_DEVICE_LOCAL_MEM_SIZE), 48 << 10)) - 64;
        target = {.has_thread_groups = true,
                  .has_fused_multiply_add = (info(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA) != 0,
                  .has_doubles = info(CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
                  .has_native_maths = true,
                  .prefers_narrow_addresses = true,
                  .group_threads = static_cast<int>(
                      std::bit_floor(std::min<uint64_t>(info(CL_DEVICE_MAX_WORK_GROUP_SIZE), 256))),
                  .subgroup_threads = is_nvidia ? 32 : 0,
                  .busy_threads = static_cast<int64_t>(info(CL_DEVICE_MAX_COMPUTE_UNITS)) * 2048,
                  .scratch_bytes = scratch,
                  .argument_bytes = static_cast<int64_t>(info(CL_DEVICE_MAX_PARAMETER_SIZE))};
    }

    void* allocate(int64_t bytes) override {
        start();
        cl_int status = CL_SUCCESS;
        cl_mem buffer = cl().create_buffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        if (!is_out_of_memory(status)) check(status, "allocate a buffer");
        return buffer;
    }

    void release(void* buffer, int64_t) override {
        check(cl().release_buffer(static_cast<cl_mem>(buffer)), "free a buffer");
    }

    void upload(void* buffer, const void* from, int64_t bytes) override {
        check(cl().write(queue_, static_cast<cl_mem>(buffer), CL_TRUE, 0, bytes, from, 0, nullptr,
                         nullptr),
              "copy to the device");
    }

    void download(void* to, void* buffer, int64_t offset, int64_t bytes) override {
        check(cl().read(queue_, static_cast<cl_mem>(buffer), CL_TRUE, offset, bytes, to, 0, nullptr,
                        nullptr),
              "copy to the host");
    }

    void synchronize() override {
        start();
        check(cl().finish(queue_), "finish its work");
    }

    runtime::Native native() override {
        start();
        return {device_, context_, queue_};
    }

    std::string source(const ir::Kernel& kernel) override {
        return emit::c_source(kernel, emit::Dialect::OpenCl);
    }
    std::string compiler() override { return {}; }
    std::string compile(const std::string& source) override { return source; }

    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string& source) override {
        start();
        cl_int status = CL_SUCCESS;
        const char* lines = source.c_str();
        const std::unique_ptr<_cl_program, decltype(cl().release_program)> program(
            cl().create_program(context_, 1, &lines, nullptr, &status), cl().release_program);
        check(status, "create a program");
        const bool can_round =
            (info(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
        const char* options = can_round ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
        if (cl().build(program.get(), 1, &device_, options, nullptr, nullptr) != CL_SUCCESS) {
            fail(Cause::Internal, "OpenCL refused a kernel: {}", query_text([&](auto... rest) {
                     return cl().get_build_info(program.get(), device_, CL_PROGRAM_BUILD_LOG,
                                                rest...);
                 }));
        }
        cl_kernel compiled = cl().create_kernel(program.get(), "run", &status);
        check(status, "create a kernel");
        return std::make_shared<OpenClKernel>(queue_, compiled, kernel);
    }

private:
    /// Zero if the device does not say.
    uint64_t info(cl_device_info what) const {
        uint64_t value = 0;
        cl().get_info(device_, what, sizeof value, &value, nullptr);
        return value;
    }

    std::string text(cl_device_info what) const {
        return query_text([&](auto... rest) { return cl().get_info(device_, what, rest...); });
    }

    void start() {
        std::call_once(started_, [&] {
            cl_int status = CL_SUCCESS;
            context_ = cl().create_context(nullptr, 1, &device_, nullptr, nullptr, &status);
            check(status, "create a context");
            queue_ = cl().create_queue(context_, device_, 0, &status);
            check(status, "create a queue");
        });
    }

    cl_device_id device_;
    std::once_flag started_;
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
};

}  // namespace

Devices find_opencl_devices() {
    std::array<cl_platform_id, 32> platforms{};
    cl_uint count = 0;
    if (cl().get_platforms(platforms.size(), platforms.data(), &count) != CL_SUCCESS)
        fail(Cause::Driver, "no OpenCL driver is installed");
    Devices devices;
    for (cl_platform_id platform :
         std::span(platforms).first(std::min<size_t>(count, platforms.size()))) {
        std::array<cl_device_id, 64> found{};
        if (cl().get_devices(platform, CL_DEVICE_TYPE_ALL, found.size(), found.data(), nullptr) !=
            CL_SUCCESS)
            continue;
        for (cl_device_id device : found)
            if (device != nullptr) devices.push_back(new OpenClDevice(device));
    }
    std::ranges::stable_sort(devices, std::greater(), [](const runtime::Device* device) {
        return std::pair(device->description.is_accelerator, device->target.busy_threads);
    });
    return devices;
}

}  // namespace flashover::backends
