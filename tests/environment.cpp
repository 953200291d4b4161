// ArrayFire's environment variables. The library reads each once, so each case is a new process.
#include "harness/folder.hpp"
#include "harness/values.hpp"
#include "runtime/trace.hpp"

#include <af/opencl.h>
#include <arrayfire.h>
#include <cstdlib>

using namespace af;
using namespace harness;

namespace {

/// Expects `check` to hold in a process that starts with the variable, and that process to write
/// something that matches `pattern` on standard error.
void expect_with(const char* variable, const std::string& value, const std::string& pattern,
                 const std::function<bool()>& check) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    auto run = [&] {
        setenv(variable, value.c_str(), 1);
        std::_Exit(check() ? 0 : 1);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), pattern) << variable << '=' << value;
}

bool computes() {
    setBackend(AF_BACKEND_CPU);
    return sum<int>(stored(range(100000) > 2)) == 99997;
}

bool has_opencl() { return af_set_backend(AF_BACKEND_OPENCL) == AF_SUCCESS; }

}  // namespace

TEST(Environment, PrintsErrors) {
    expect_with("AF_PRINT_ERRORS", "1", "af_eval: ", [] { return af_eval(nullptr) != AF_SUCCESS; });
    expect_with("AF_PRINT_ERRORS", "0", "^$", [] { return af_eval(nullptr) != AF_SUCCESS; });
}

TEST(Environment, TracesKernels) {
    expect_with("AF_TRACE", "mem,jit", "plan for", computes);
    expect_with("AF_JIT_KERNEL_TRACE", "stderr", "define ", computes);
    expect_with("AF_JIT_KERNEL_TRACE", "stdout", "define ",
                [] { return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 && computes(); });
    expect_with("AF_JIT_KERNEL_TRACE", "", "^$", [] {
        const Folder folder;
        setenv("AF_JIT_KERNEL_TRACE", folder.path("").c_str(), 1);
        return computes() && !std::filesystem::is_empty(folder.path(""));
    });
}

TEST(Environment, KeepsNoFreedMemoryWhileDebugging) {
    auto holds_memory = [] {
        size_t held = 0, buffers = 0, used = 0, used_buffers = 0;
        deviceMemInfo(&held, &buffers, &used, &used_buffers);
        return held > used;
    };
    expect_with("AF_MEM_DEBUG", "1", "", [&] { return computes() && !holds_memory(); });
    expect_with("AF_MEM_DEBUG", "0", "", [&] { return computes() && holds_memory(); });
}

TEST(Environment, WaitsForEachKernel) {
    expect_with("AF_SYNCHRONOUS_CALLS", "1", "^$",
                [] { return computes() && flashover::runtime::tracing().waits; });
}

TEST(Environment, ChoosesOpenClDevices) {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    expect_with("AF_OPENCL_DEFAULT_DEVICE", "1", "",
                [] { return !has_opencl() || getDevice() == (getDeviceCount() > 1 ? 1 : 0); });
    unsetenv("POCL_DEVICES");
    expect_with("AF_OPENCL_DEVICE_TYPE", "ACC", "",
                [] { return !has_opencl() || afcl::getDeviceType() == AFCL_DEVICE_TYPE_ACC; });
    expect_with("AF_OPENCL_DEFAULT_DEVICE", "99", "DEFAULT_DEVICE is '99'|no OpenCL", [] {
        return has_opencl() ? getDevice() == 0 : std::fputs("no OpenCL", stderr) >= 0;
    });
}
