#include "backends/opencl/driver.hpp"

#include "base/error.hpp"
#include "runtime/process.hpp"

#include <algorithm>
#include <bit>

namespace flashover::backends::opencl {
namespace {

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

std::string text(cl_device_id device, cl_device_info what) {
    return query_text([&](auto... rest) { return cl().get_info(device, what, rest...); });
}

}  // namespace

const Loader& cl() {
    static const auto* const only = new Loader;
    static const runtime::DriverOwner owner;
    owner.require("OpenCL");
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

uint64_t info(cl_device_id device, cl_device_info what) {
    uint64_t value = 0;
    cl().get_info(device, what, sizeof value, &value, nullptr);
    return value;
}

std::string platform_name(cl_device_id device) {
    const auto platform = std::bit_cast<cl_platform_id>(info(device, CL_DEVICE_PLATFORM));
    return query_text(
        [&](auto... rest) { return cl().get_platform_info(platform, CL_PLATFORM_NAME, rest...); });
}

runtime::Description describe(cl_device_id device, const char* platform) {
    return {.name = text(device, CL_DEVICE_NAME),
            .platform = platform,
            .toolkit = text(device, CL_DRIVER_VERSION),
            .compute = text(device, CL_DEVICE_OPENCL_C_VERSION),
            .memory_bytes = static_cast<int64_t>(info(device, CL_DEVICE_GLOBAL_MEM_SIZE)),
            .is_accelerator = (info(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) == 0};
}

Target target_for(cl_device_id device) {
    const bool is_nvidia =
        text(device, CL_DEVICE_EXTENSIONS).find("cl_nv_device_attribute_query") !=
        std::string::npos;
    constexpr cl_device_info nvidia_capability = 0x4000;
    // NVIDIA keeps a few bytes of local memory for itself.
    const auto scratch =
        static_cast<int64_t>(std::min<uint64_t>(info(device, CL_DEVICE_LOCAL_MEM_SIZE), 48 << 10)) -
        64;
    return {.has_thread_groups = true,
            .has_fused_multiply_add = (info(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_FMA) != 0,
            .has_doubles = info(device, CL_DEVICE_DOUBLE_FP_CONFIG) != 0,
            .has_native_maths = true,
            .prefers_narrow_addresses = true,
            .group_threads = static_cast<int>(std::bit_floor(
                std::min<uint64_t>(info(device, CL_DEVICE_MAX_WORK_GROUP_SIZE), 256))),
            .subgroup_threads = is_nvidia ? 32 : 0,
            .has_matrix_units = is_nvidia && info(device, nvidia_capability) >= 8,
            .busy_threads = static_cast<int64_t>(info(device, CL_DEVICE_MAX_COMPUTE_UNITS)) * 2048,
            .scratch_bytes = scratch,
            .argument_bytes = static_cast<int64_t>(info(device, CL_DEVICE_MAX_PARAMETER_SIZE))};
}

std::shared_ptr<_cl_kernel> build(cl_context context, cl_device_id device,
                                  const std::string& source) {
    cl_int status = CL_SUCCESS;
    const char* lines = source.c_str();
    const std::unique_ptr<_cl_program, decltype(cl().release_program)> program(
        cl().create_program(context, 1, &lines, nullptr, &status), cl().release_program);
    check(status, "create a program");
    const bool can_round =
        (info(device, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    const char* options = can_round ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
    status = cl().build(program.get(), 1, &device, options, nullptr, nullptr);
    if (status != CL_BUILD_PROGRAM_FAILURE) {
        check(status, "build a program");
    } else {
        fail(Cause::Internal, "OpenCL refused a kernel: {}", query_text([&](auto... rest) {
                 return cl().get_build_info(program.get(), device, CL_PROGRAM_BUILD_LOG, rest...);
             }));
    }
    cl_kernel compiled = cl().create_kernel(program.get(), "run", &status);
    check(status, "create a kernel");
    return {compiled, cl().release_kernel};
}

std::vector<size_t> parameter_sizes(const ir::Kernel& kernel) {
    std::vector<size_t> sizes(kernel.buffer_count(), sizeof(void*));
    for (ir::Scalar scalar : kernel.arguments) sizes.push_back(size_of(scalar));
    return sizes;
}

runtime::Marker mark(cl_command_queue queue) {
    cl_event created = nullptr;
    check(cl().mark(queue, 0, nullptr, &created), "mark its queue");
    const std::shared_ptr<_cl_event> event(created, cl().release_event);
    check(cl().flush(queue), "start its work");
    return [event] {
        cl_event only = event.get();
        check(cl().await(1, &only), "wait for an event");
    };
}

}  // namespace flashover::backends::opencl
