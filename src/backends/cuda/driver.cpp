#include "backends/cuda/driver.hpp"

#include "base/error.hpp"
#include "runtime/process.hpp"

namespace flashover::backends::cuda {

const Driver& driver() {
    static const auto* const only = new Driver;
    static const runtime::DriverOwner owner;
    owner.require("CUDA");
    return *only;
}

void check(int status) {
    if (status == 0) return;
    const char* message = nullptr;
    driver().describe(status, &message);
    fail(status == out_of_memory ? Cause::Memory : Cause::Driver, "CUDA error {}: {}", status,
         message != nullptr ? message : "unknown");
}

}  // namespace flashover::backends::cuda
