#include "backends/cuda/toolkit.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/trace.hpp"

#include <algorithm>

namespace flashover::backends::cuda {
namespace {

struct Nvrtc {
    Library library{library_names("nvrtc"), "NVRTC, which compiles kernels for CUDA"};
    int (*version)(int*, int*) = library["nvrtcVersion"];
    int (*count_architectures)(int*) = library["nvrtcGetNumSupportedArchs"];
    int (*list_architectures)(int*) = library["nvrtcGetSupportedArchs"];
    int (*create)(void**, const char*, const char*, int, void*,
                  void*) = library["nvrtcCreateProgram"];
    int (*destroy)(void**) = library["nvrtcDestroyProgram"];
    int (*compile)(void*, int, const char* const*) = library["nvrtcCompileProgram"];

    /// `what` is ProgramLog, CUBIN or PTX.
    std::string fetch(void* program, const std::string& what) const {
        int (*get_size)(void*, size_t*) = library["nvrtcGet" + what + "Size"];
        int (*get)(void*, char*) = library["nvrtcGet" + what];
        size_t size = 0;
        get_size(program, &size);
        std::string text(size, '\0');
        get(program, text.data());
        return text;
    }
};

const Nvrtc& nvrtc() {
    static const auto* const only = new Nvrtc;
    return *only;
}

}  // namespace

std::vector<std::string> library_names(const char* stem, int behind) {
    std::vector<std::string> names;
    for (const std::string& root :
         {std::string(), runtime::environment("CUDA_HOME"), std::string("/usr/local/cuda")})
        for (int version : {13, 12})
            names.push_back(fmt::format("{}{}lib{}.so.{}", root, root.empty() ? "" : "/lib64/",
                                        stem, version - behind));
    return names;
}

Target target_for(int multiprocessors, int capability) {
    return {.has_thread_groups = true,
            .has_native_maths = true,
            .prefers_narrow_addresses = true,
            .group_threads = 256,
            .subgroup_threads = 32,
            .has_matrix_units = capability >= 80,
            .busy_threads = int64_t{multiprocessors} * 2048,
            .scratch_bytes = 48 << 10,
            .argument_bytes = 4096,
            .starts_groups_in_order = true};
}

std::string compiler_version() {
    int major = 0, minor = 0;
    nvrtc().version(&major, &minor);
    return fmt::format("{}.{}", major, minor);
}

std::string compile(const std::string& source, int capability) {
    const Nvrtc& api = nvrtc();
    int count = 0;
    api.count_architectures(&count);
    std::vector<int> known(count);
    api.list_architectures(known.data());
    std::erase_if(known, [&](int architecture) { return architecture > capability; });
    if (known.empty())
        fail(Cause::Unsupported, "NVRTC {} no longer supports compute capability {}",
             compiler_version(), capability);
    const bool is_exact = known.back() == capability;
    const std::string architecture =
        fmt::format("-arch={}_{}", is_exact ? "sm" : "compute", known.back());
    // Contraction would make a fused result differ from the step-by-step one.
    std::vector options{architecture.c_str(), "--fmad=false", "--disable-warnings"};
    int major = 0, minor = 0;
    api.version(&major, &minor);
    if (std::pair(major, minor) >= std::pair(12, 4)) options.push_back("--minimal");
    // Its own cache would only repeat ours, in a folder that the user did not choose.
    if (std::pair(major, minor) >= std::pair(12, 9)) options.push_back("--no-cache");

    void* program = nullptr;
    if (api.create(&program, source.c_str(), "kernel.cu", 0, nullptr, nullptr) != 0)
        fail(Cause::Driver, "NVRTC could not start");
    const std::unique_ptr<void*, int (*)(void**)> owner(&program, api.destroy);
    if (api.compile(program, static_cast<int>(options.size()), options.data()) != 0)
        fail(Cause::Internal, "NVRTC refused a kernel: {}", api.fetch(program, "ProgramLog"));
    return api.fetch(program, is_exact ? "CUBIN" : "PTX");
}

}  // namespace flashover::backends::cuda
