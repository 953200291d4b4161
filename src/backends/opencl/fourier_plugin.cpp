// The only file that needs VkFFT. It is built as a plug-in, because VkFFT links the OpenCL loader.
#ifdef FLASHOVER_VKFFT_PLUGIN

#include "backends/opencl/fourier_plugin.hpp"

#include <clocale>

// VkFFT would change the whole process's locale while it prints a kernel. Only this thread's is
// changed instead.
#define setlocale(...) ([]() -> char* { return nullptr; }())
#define VKFFT_BACKEND 3
#define CL_TARGET_OPENCL_VERSION 120
#include <vkFFT.h>

namespace flashover::backends::opencl {
namespace {

class VkPlan final : public FourierPlan {
public:
    VkPlan(const runtime::Transform& transform, cl_context context, cl_device_id device)
        : context_(context), device_(device),
          is_inverse_(transform.direction == runtime::Direction::Inverse),
          bytes_(elements(transform.lengths) * transform.batch * size_of(transform.type)) {
        VkFFTConfiguration wanted{};
        wanted.context = &context_;
        wanted.device = &device_;
        wanted.FFTdim = transform.lengths.size();
        std::ranges::copy(transform.lengths, wanted.size);
        wanted.numberBatches = transform.batch;
        wanted.doublePrecision = is_double(transform.type) ? 1 : 0;
        (is_inverse_ ? wanted.makeInversePlanOnly : wanted.makeForwardPlanOnly) = 1;
        wanted.useLUT = 1;  // the device's quick sines lose digits
        wanted.isInputFormatted = wanted.userTempBuffer = wanted.specifyOffsetsAtLaunch = 1;
        wanted.bufferSize = wanted.inputBufferSize = wanted.tempBufferSize = &bytes_;

        static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
        const locale_t before = uselocale(plain);
        status_ = initializeVkFFT(&application_, wanted);
        uselocale(before);
    }
    VkPlan(const VkPlan&) = delete;
    VkPlan& operator=(const VkPlan&) = delete;
    ~VkPlan() override {
        if (status_ == VKFFT_SUCCESS) deleteVkFFT(&application_);
    }

    int status() const { return status_; }

    bool needs_spare() const override {
        const VkFFTPlan& plan =
            *(is_inverse_ ? application_.localFFTPlan_inverse : application_.localFFTPlan);
        return std::ranges::max(plan.numAxisUploads) > 1;
    }

    int run(void* queue, void* input, int64_t offset, void* output, void* spare) override {
        const std::lock_guard lock(mutex_);
        queue_ = static_cast<cl_command_queue>(queue);
        input_ = static_cast<cl_mem>(input);
        output_ = static_cast<cl_mem>(output);
        spare_ = static_cast<cl_mem>(spare);
        VkFFTLaunchParams launch{};
        launch.commandQueue = &queue_;
        launch.inputBuffer = &input_;
        launch.inputBufferOffset = offset;
        launch.buffer = &output_;
        launch.tempBuffer = &spare_;
        return VkFFTAppend(&application_, is_inverse_ ? 1 : -1, &launch);
    }

private:
    // VkFFT keeps the addresses of all that it is given.
    cl_context context_;
    cl_device_id device_;
    bool is_inverse_;
    uint64_t bytes_;
    VkFFTResult status_;

    std::mutex mutex_;  // guards the rest
    VkFFTApplication application_{};
    cl_command_queue queue_ = nullptr;
    cl_mem input_ = nullptr, output_ = nullptr, spare_ = nullptr;
};

}  // namespace

extern "C" [[gnu::visibility("default")]] int flashover_plan_fourier(
    const runtime::Transform& transform, void* context, void* device,
    std::shared_ptr<FourierPlan>& plan) {
    const auto made = std::make_shared<VkPlan>(transform, static_cast<cl_context>(context),
                                               static_cast<cl_device_id>(device));
    if (made->status() == VKFFT_SUCCESS) plan = made;
    return made->status();
}

}  // namespace flashover::backends::opencl

#endif
