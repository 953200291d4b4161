#include "harness/backends.hpp"

#include "api/c/boundary.hpp"
#include "backends/backends.hpp"
#include "backends/cuda/toolkit.hpp"
#include "emit/c.hpp"
#include "ir/interpreter.hpp"
#include "runtime/trace.hpp"

#include <af/backend.h>
#include <map>

namespace harness {
namespace {

using namespace flashover;
using Bytes = std::vector<std::byte>;

class Interpreted final : public runtime::Executable {
public:
    explicit Interpreted(ir::Kernel kernel) : kernel_(std::move(kernel)) {}

    void launch(std::span<const uint64_t> words, int64_t groups, int64_t) const override {
        std::vector<std::span<std::byte>> buffers;
        for (uint64_t word : words.first(kernel_.buffer_count()))
            buffers.emplace_back(*std::bit_cast<Bytes*>(word));
        interpret(kernel_, groups, buffers, words.subspan(buffers.size()));
    }

private:
    ir::Kernel kernel_;
};

class InterpretingDevice final : public runtime::Device {
public:
    InterpretingDevice(const Target& modelled, bool uses_nvrtc) : uses_nvrtc_(uses_nvrtc) {
        description = {.backend = 1,
                       .name = "interpreter",
                       .platform = "test",
                       .memory_bytes = int64_t{8} << 30};
        target = modelled;
        row_cost = 1024;                 // so that small boxes take every path
        allocator.rounds_sizes = false;  // so that one element too far is out of bounds
    }

    void* allocate(int64_t bytes) override { return new Bytes(bytes, std::byte{0x7f}); }
    void release(void* buffer, int64_t) override { delete static_cast<Bytes*>(buffer); }
    int64_t room_at(void* buffer) override { return std::ssize(*static_cast<Bytes*>(buffer)); }

    void copy(const runtime::Transfer& transfer, bool) override {
        const auto [bytes, rows, planes] = transfer.box;
        for (const auto [row, plane] : {transfer.on_device, transfer.on_host}) {
            ensure(rows == 1 || (row >= bytes && row <= INT32_MAX),
                   "a row pitch that drivers take");
            ensure(planes == 1 || (plane >= rows * row && plane % row == 0),
                   "a plane pitch that drivers take");
        }
        const int64_t end = transfer.offset + bytes + (rows - 1) * transfer.on_device.row +
                            (planes - 1) * transfer.on_device.plane;
        ensure(transfer.offset >= 0 && end <= room_at(transfer.buffer), "a copy within its buffer");
        copy_on_host(transfer, static_cast<Bytes*>(transfer.buffer)->data());
    }

    void synchronize() override {}
    runtime::Marker mark() override {
        return [] {};
    }

    std::string source(const ir::Kernel& kernel) override {
        return uses_nvrtc_ ? emit::c_source(kernel, emit::Dialect::Cuda) : "";
    }
    std::string compiler() override { return uses_nvrtc_ ? "NVRTC, for tests" : ""; }
    std::string compile(const std::string& source) override {
        return uses_nvrtc_ ? backends::cuda::compile(source, 90) : "";
    }
    std::shared_ptr<runtime::Executable> load(const ir::Kernel& kernel,
                                              const std::string&) override {
        if (uses_nvrtc_ && !kernel.is_batched && emit::can_batch(kernel) &&
            ++batchable_ % 16 == 1) {
            ir::Kernel batched = kernel;
            batched.is_batched = true;
            kernels.find({&batched});
        }
        return std::make_shared<Interpreted>(kernel);
    }

private:
    bool uses_nvrtc_;
    std::atomic<int> batchable_{0};  // a sample of those is compiled in its batched form too
};

bool has_nvrtc() try { return !backends::cuda::compiler_version().empty(); } catch (const Error&) {
    return false;
}

runtime::Device& simulated_gpu() {
    static auto* const device = new InterpretingDevice(
        backends::cuda::target_for(1),
        has_nvrtc() && runtime::environment("FLASHOVER_TEST_NO_NVRTC").empty());
    return *device;
}

/// Lets a processor run the schedules of those with narrower vectors.
void narrow(Target& target) {
    const std::string bytes = runtime::environment("FLASHOVER_TEST_VECTOR_BYTES");
    if (bytes.empty()) return;
    target.vector_bytes = std::min(target.vector_bytes, std::stoi(bytes));
    target.has_fused_multiply_add = target.has_fused_multiply_add && target.vector_bytes > 16;
}

}  // namespace

bool is_full_run() { return !runtime::environment("FLASHOVER_TEST_FULL").empty(); }

bool runs_every_test() {
    return is_full_run() || !runtime::environment("FLASHOVER_TEST_EVERY").empty();
}

runtime::Device& interpreter_for(const Target& target) {
    static auto* const devices = new std::vector<InterpretingDevice*>;
    for (InterpretingDevice* device : *devices)
        if (device->target == target) return *device;
    return *devices->emplace_back(new InterpretingDevice(target, false));
}

void Backends::SetUp() {
    const std::string test = testing::UnitTest::GetInstance()->current_test_info()->name();
    const std::string text =
        test.substr(0, test.find('/')) + runtime::environment("FLASHOVER_TEST_SEED");
    std::seed_seq seed(text.begin(), text.end());
    random.seed(seed);

    if (GetParam() == "simulated_gpu") return api::set_active_device(simulated_gpu());
    try {
        const std::map<std::string, af::Backend> by_name{{"cpu", AF_BACKEND_CPU},
                                                         {"cuda", AF_BACKEND_CUDA},
                                                         {"opencl", AF_BACKEND_OPENCL},
                                                         {"oneapi", AF_BACKEND_ONEAPI}};
        af::setBackend(by_name.at(GetParam()));
    } catch (const af::exception& error) {
        if (GetParam() == "cpu") throw;
        GTEST_SKIP() << error.what();
    }
    if (GetParam() == "cpu") narrow(api::active_device().target);
}

bool Backends::sampled() {
    const bool is_quick = GetParam() == "cpu" || api::active_device().description.is_accelerator;
    // A prime, so that the sample does not fall in step with a test's loops.
    const int every = is_quick || is_full_run() ? 1 : GetParam() == "simulated_gpu" ? 3 : 11;
    return cases_++ % every == 0;
}

INSTANTIATE_TEST_SUITE_P(, Backends,
                         testing::Values("cpu", "cuda", "opencl", "oneapi", "simulated_gpu"),
                         [](const auto& info) { return info.param; });

TEST(Nvrtc, CompilesTheSimulatedKernels) {
    if (!has_nvrtc()) GTEST_SKIP() << "NVRTC is not installed, so no CUDA source was compiled";
    EXPECT_THROW(backends::cuda::compile("not a program", 90), Error);
    EXPECT_TRUE(backends::cuda::compile("extern \"C\" __global__ void run() {}", 90)
                    .starts_with("\177ELF"));
}

Using::Using(runtime::Device& device) : before_(api::active_device()) {
    api::set_active_device(device);
}
Using::~Using() { api::set_active_device(before_); }

Meter::Meter() {
    af::resetPeakMemory();
    start_ = af::getStatistics();
}

}  // namespace harness

/// PoCL never frees its compiler's passes, nor do a window's font and bus libraries their tables.
extern "C" [[gnu::visibility("default")]] const char* __lsan_default_suppressions() {
    return "leak:libpocl\nleak:libfontconfig\nleak:libdbus";
}
