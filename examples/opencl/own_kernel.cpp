// An OpenCL kernel of your own works on an array, between two lazy expressions. It writes to a
// buffer of your own, which then becomes an array.
#include <af/opencl.h>
#include <arrayfire.h>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

namespace {

/// The steps that each number's Collatz sequence takes to reach 1.
const char* source = R"(
kernel void count_steps(global uint* counts, global const uint* numbers) {
    uint steps = 0;
    for (ulong n = numbers[get_global_id(0)]; n > 1; ++steps) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
    counts[get_global_id(0)] = steps;
})";

void check(cl_int status) {
    if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

af::array count_steps(const af::array& numbers) {
    cl_int status = CL_SUCCESS;
    cl_program program =
        clCreateProgramWithSource(afcl::getContext(), 1, &source, nullptr, &status);
    check(status);
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
    cl_kernel kernel = clCreateKernel(program, "count_steps", &status);
    check(status);
    cl_mem output =
        clCreateBuffer(afcl::getContext(), CL_MEM_READ_WRITE, numbers.bytes(), nullptr, &status);
    check(status);

    // device() evaluates and locks. On Flashover's queue, the kernel needs no synchronisation.
    const std::unique_ptr<cl_mem> input(numbers.device<cl_mem>());
    const size_t count = numbers.elements();
    check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &output));
    check(clSetKernelArg(kernel, 1, sizeof(cl_mem), input.get()));
    check(clEnqueueNDRangeKernel(afcl::getQueue(), kernel, 1, nullptr, &count, nullptr, 0, nullptr,
                                 nullptr));
    numbers.unlock();
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    return afcl::array(numbers.dims(), output, u32);  // it releases the buffer when it goes
}

}  // namespace

int main() try {
    if ((af::getAvailableBackends() & AF_BACKEND_OPENCL) == 0) {
        std::puts("Skipped: there is no OpenCL device.");
        return 77;
    }
    af::setBackend(AF_BACKEND_OPENCL);
    unsigned terms = 0, place = 0;
    af::max(&terms, &place, count_steps(af::range(af::dim4(10000), 0, u32) + 1U) + 1U);
    std::printf("Up to 10000, %u has the longest sequence: %u terms.\n", place + 1, terms);
    return place + 1 == 6171 && terms == 262 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
