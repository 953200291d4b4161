#include "backends/opencl/fourier.hpp"

#include "backends/opencl/fourier_plugin.hpp"
#include "backends/opencl/memory_object.hpp"
#include "runtime/optional_library.hpp"
#include "runtime/trace.hpp"

namespace flashover::backends::opencl {
namespace {

struct Plugin {
    Library library = load_plugin("vkfft", "the plug-in that transforms through VkFFT");
    PlanFourier* plan = library["flashover_plan_fourier"];
};

int64_t elements_in(const runtime::Transform& transform) {
    return elements(transform.lengths) * transform.batch;
}

/// For other lengths VkFFT would keep tables several times as large as the data.
bool has_small_factors(int64_t length) {
    for (int factor = 2; factor <= 13; ++factor)
        while (length % factor == 0) length /= factor;
    return length == 1;
}

}  // namespace

// Its real transforms work on two signals at once, so a NaN in one would reach the other. Its
// kernels index with 32 bits.
bool Fourier::accepts(const runtime::Transform& transform) {
    return !transform.is_real && transform.lengths.size() <= 3 &&
           elements_in(transform) >= least_elements_ && elements_in(transform) < 1 << 30 &&
           std::ranges::all_of(transform.lengths, has_small_factors) &&
           runtime::load_if_installed<Plugin>() != nullptr && find_plan(transform) != nullptr;
}

void Fourier::run(const runtime::Transform& transform, void* input, int64_t offset, void* output) {
    const auto plan = std::static_pointer_cast<FourierPlan>(find_plan(transform));
    if (plan == nullptr) fail(Cause::Driver, "VkFFT failed to make a plan that it had made before");
    const int64_t bytes = elements_in(transform) * size_of(transform.type);
    using enum MemoryObject::Use;
    const MemoryObject from(device_, input, offset + bytes, Input),
        to(device_, output, bytes, Output);
    const runtime::Buffer spare =
        plan->needs_spare() ? runtime::Buffer(device_.allocator, bytes) : runtime::Buffer();
    const MemoryObject between =
        plan->needs_spare() ? MemoryObject(device_, spare.handle(), bytes, Output) : to;
    if (const int status =
            plan->run(device_.native().queue, from.get(), offset, to.get(), between.get()))
        fail(Cause::Driver, "VkFFT failed with status {} on {} transforms of shape {}", status,
             transform.batch, to_string(transform.lengths));
    to.publish();
}

runtime::Fourier::Plan Fourier::find_plan(const runtime::Transform& transform) {
    return plan_for(transform, [&]() -> Plan {
        const runtime::Native native = device_.native();
        std::shared_ptr<FourierPlan> plan;
        const int status = runtime::load_if_installed<Plugin>()->plan(transform, native.context,
                                                                      native.device, plan);
        if (status != 0 && runtime::tracing().plan)
            runtime::report(fmt::format(
                "transforming by generated kernels, since VkFFT failed with status {}\n", status));
        return plan;
    });
}

}  // namespace flashover::backends::opencl
