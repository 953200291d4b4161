// The OpenCL loader, and what every backend that compiles OpenCL C needs from it.
#pragma once

#include "base/library.hpp"
#include "runtime/device.hpp"

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

namespace flashover::backends::opencl {

struct Loader {
    Library library{{"libOpenCL.so.1"}, "the OpenCL loader"};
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
    decltype(&clGetPlatformInfo) get_platform_info = library["clGetPlatformInfo"];
    decltype(&clRetainContext) retain_context = library["clRetainContext"];
    decltype(&clRetainCommandQueue) retain_queue = library["clRetainCommandQueue"];
    decltype(&clGetCommandQueueInfo) get_queue_info = library["clGetCommandQueueInfo"];
    decltype(&clGetMemObjectInfo) get_buffer_info = library["clGetMemObjectInfo"];
    decltype(&clEnqueueWriteBufferRect) write_box = library["clEnqueueWriteBufferRect"];
    decltype(&clEnqueueReadBufferRect) read_box = library["clEnqueueReadBufferRect"];
    decltype(&clEnqueueMapBuffer) map = library["clEnqueueMapBuffer"];
    decltype(&clEnqueueUnmapMemObject) unmap = library["clEnqueueUnmapMemObject"];
    decltype(&clEnqueueMarkerWithWaitList) mark = library["clEnqueueMarkerWithWaitList"];
    decltype(&clWaitForEvents) await = library["clWaitForEvents"];
    decltype(&clReleaseEvent) release_event = library["clReleaseEvent"];
    decltype(&clFlush) flush = library["clFlush"];
};

const Loader& cl();

bool is_out_of_memory(cl_int status);

/// Throws unless `status` is success. `action` follows "could not".
void check(cl_int status, const char* action);

/// Zero if the device does not say.
uint64_t info(cl_device_id device, cl_device_info what);

std::string platform_name(cl_device_id device);
runtime::Description describe(cl_device_id device, const char* platform);
Target target_for(cl_device_id device);

/// The function `run` of a source.
std::shared_ptr<_cl_kernel> build(cl_context context, cl_device_id device,
                                  const std::string& source);

/// The bytes in each of a kernel's parameters.
std::vector<size_t> parameter_sizes(const ir::Kernel& kernel);

runtime::Marker mark(cl_command_queue queue);

/// A device that works in the user's context, and in their queue unless that is null.
runtime::Device* make_device(cl_device_id device, cl_context context, cl_command_queue queue);

/// The OpenCL device behind one of the backend's, without starting it.
cl_device_id id_of(runtime::Device& device);

}  // namespace flashover::backends::opencl
