// The host's cores. A launch has finished by the time it returns.
#include "backends/backends.hpp"
#include "backends/cpu/assembler.hpp"
#include "backends/cpu/heap.hpp"
#include "base/library.hpp"
#include "emit/llvm.hpp"
#include "runtime/thread_pool.hpp"

#include <fmt/core.h>
#include <gnu/libc-version.h>
#include <pthread.h>
#include <unistd.h>

#include <fstream>

namespace flashover::backends {
namespace {

constexpr int64_t scratch_bytes = 256 << 10;

struct alignas(64) Scratch {
    std::array<std::byte, scratch_bytes> bytes{};
};

class CpuKernel final : public runtime::Executable {
public:
    CpuKernel(cpu::LinkedKernel linked, bool has_scratch)
        : linked_(std::move(linked)), has_scratch_(has_scratch) {}

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t work) const override {
        constexpr int64_t worth_sharing = 1 << 17;
        auto run = [&](int64_t first, int64_t end) {
            linked_.entry(words.data(), first, end, has_scratch_ ? scratch() : nullptr);
        };
        if (groups == 1 || work < worth_sharing)
            run(0, groups);
        else
            runtime::share_out(groups, run);
    }

private:
    /// Not `thread_local`, which `exit` destroys before the globals that may still launch kernels.
    static void* scratch() {
        static const pthread_key_t key = [] {
            pthread_key_t made = 0;
            pthread_key_create(&made, [](void* own) { delete static_cast<Scratch*>(own); });
            return made;
        }();
        if (pthread_getspecific(key) == nullptr) pthread_setspecific(key, new Scratch);
        return pthread_getspecific(key);
    }

    cpu::LinkedKernel linked_;
    bool has_scratch_;
};

std::string processor_name() {
    std::ifstream info("/proc/cpuinfo");
    for (std::string line; std::getline(info, line);)
        if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
    return "CPU";
}

class CpuDevice final : public runtime::Device {
public:
    CpuDevice() {
        description = {.name = processor_name(),
                       .platform = "CPU",
                       .toolkit = "LLVM",
                       .compute = "128-bit vectors",
                       .memory_bytes = runtime::host_memory_bytes()};
        memory = runtime::Memory::Host;
        target.scratch_bytes = scratch_bytes;
        target.argument_bytes = 1 << 16;
#ifdef __x86_64__
        target.streaming_bytes =
            std::clamp<int64_t>(sysconf(_SC_LEVEL3_CACHE_SIZE), 8 << 20, 32 << 20);
        target.has_fused_multiply_add = __builtin_cpu_supports("fma");
        if (__builtin_cpu_supports("avx2")) target.vector_bytes = 32;
        if (__builtin_cpu_supports("avx512bw")) target.vector_bytes = 64;
        description.compute = fmt::format("{}-bit vectors", 8 * target.vector_bytes);
#endif
    }

    void* allocate(int64_t bytes) override { return heap_.take(bytes); }
    void release(void* buffer, int64_t bytes) override { heap_.give(buffer, bytes); }

    void copy(const runtime::Transfer& transfer, bool) override {
        copy_on_host(transfer, static_cast<std::byte*>(transfer.buffer));
    }

    void synchronize() override {}
    runtime::Marker mark() override {
        return [] {};
    }

    std::string source(const ir::Kernel& kernel) override {
        return emit::llvm_source(kernel, [&](ir::Maths function, ir::Scalar scalar) {
            return find_routine(function, scalar);
        });
    }

    std::string compiler() override {
        // The last two decide which maths routines a kernel calls.
        return fmt::format("{} {} {}", cpu::assembler_identity(), target.vector_bytes,
                           gnu_get_libc_version());
    }
    std::string compile(const std::string& source) override { return cpu::assemble(source); }

    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string& binary) override {
        return std::make_shared<CpuKernel>(cpu::link(binary), kernel.scratch_bytes() > 0);
    }

private:
    /// glibc's vector routine where it has one, else its scalar one.
    emit::Routine find_routine(ir::Maths function, ir::Scalar scalar) const {
        const std::string plain =
            fmt::format("{}{}", name(function), scalar == ir::Scalar::F32 ? "f" : "");
#ifdef __x86_64__
        static const auto* const vector_maths =
            new Library({"libmvec.so.1"}, "glibc's vector maths");
        const int lanes = target.vector_bytes / size_of(scalar);
        const char extension = target.vector_bytes == 64   ? 'e'
                               : target.vector_bytes == 32 ? 'd'
                                                           : 'b';
        const std::string symbol = fmt::format("_ZGV{}N{}{}_{}", extension, lanes,
                                               function >= ir::Maths::Atan2 ? "vv" : "v", plain);
        if (vector_maths->has(symbol.c_str())) return {symbol, lanes};
#endif
        return {plain, 1};
    }

    cpu::Heap heap_;
};

}  // namespace

Devices find_cpu_devices() { return {new CpuDevice}; }

}  // namespace flashover::backends
