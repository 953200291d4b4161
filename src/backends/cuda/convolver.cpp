#include "backends/cuda/convolver.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/convolver.hpp"
#include "runtime/optional_library.hpp"
#include "runtime/reclaim.hpp"

namespace flashover::backends::cuda {
namespace {

using runtime::Layer;

/// Makes and destroys one kind of descriptor.
struct Kind {
    int (*create)(void**);
    int (*destroy)(void*);
};

/// The functions that compute one part of a layer, from the parts `first` and `second`.
struct Pass {
    Layer::Part first, second;
    int (*work_bytes)(void*, void*, void*, void*, void*, int, size_t*);
    int (*run)(void*, const void*, void*, void*, void*, void*, void*, int, void*, size_t,
               const void*, void*, void*);
};

struct Cudnn {
    Library library{{"libcudnn.so.9", "/usr/local/cuda/lib64/libcudnn.so.9"}, "cuDNN"};
    int (*create)(void**) = library["cudnnCreate"];
    int (*set_stream)(void*, void*) = library["cudnnSetStream"];
    const char* (*describe)(int) = library["cudnnGetErrorString"];
    int (*set_tensor)(void*, int, int, int, int, int, int) = library["cudnnSetTensor4dDescriptor"];
    int (*set_filter)(void*, int, int, int, int, int, int) = library["cudnnSetFilter4dDescriptor"];
    int (*set_sliding)(void*, int, int, int, int, int, int, int,
                       int) = library["cudnnSetConvolution2dDescriptor"];
    int (*set_maths)(void*, int) = library["cudnnSetConvolutionMathType"];
    Kind tensor = kind("Tensor"), filter = kind("Filter"), sliding = kind("Convolution");

    /// In the order of Layer::Part.
    std::array<Pass, 3> passes{pass("BackwardData", Layer::Filter, Layer::Output),
                               pass("BackwardFilter", Layer::Signal, Layer::Output),
                               pass("Forward", Layer::Signal, Layer::Filter)};

    Kind kind(const std::string& name) const {
        return {library["cudnnCreate" + name + "Descriptor"],
                library["cudnnDestroy" + name + "Descriptor"]};
    }

    Pass pass(const std::string& name, Layer::Part first, Layer::Part second) const {
        return {first, second, library["cudnnGetConvolution" + name + "WorkspaceSize"],
                library["cudnnConvolution" + name]};
    }

    void check(int status) const {
        constexpr int host_is_full = 4003, device_is_full = 4004;
        if (status != 0)
            fail(status == host_is_full || status == device_is_full ? Cause::Memory : Cause::Driver,
                 "cuDNN: {}", describe(status));
    }

    /// False if the status says that the arguments are beyond what cuDNN does.
    bool allows(int status) const {
        constexpr int bad_parameter = 2, not_supported = 3;
        if (status / 1000 == bad_parameter || status / 1000 == not_supported) return false;
        check(status);
        return true;
    }

    std::shared_ptr<void> make(Kind of) const {
        void* descriptor = nullptr;
        check(of.create(&descriptor));
        return {descriptor, of.destroy};
    }
};

bool fits_32_bits(const Layer& layer) {
    return std::ranges::all_of(layer.shapes,
                               [](const Shape& shape) { return elements(shape) <= INT32_MAX; }) &&
           std::max({std::ranges::max(layer.step), std::ranges::max(layer.padding),
                     std::ranges::max(layer.dilation)}) <= INT16_MAX;
}

class Convolver final : public runtime::Convolver {
public:
    explicit Convolver(runtime::Device& device) : device_(device) {}

    bool run(const Layer& layer, Layer::Part wanted, const std::array<void*, 3>& parts) override {
        // In this layout its kernels for halves are slower than a matrix product over windows.
        if (layer.type == DType::F16) return false;
        const Cudnn* cudnn = runtime::load_if_installed<Cudnn>();
        if (cudnn == nullptr || !fits_32_bits(layer)) return false;

        // cuDNN lists axes from the slowest, so its planar layout is ours. Singles
        // must not be rounded for the tensor cores.
        constexpr int planar = 0, flips = 0, any_maths = 0, full_precision = 3;
        const int type = is_double(layer.type) ? 1 : 0;
        const std::array descriptors{cudnn->make(cudnn->tensor), cudnn->make(cudnn->filter),
                                     cudnn->make(cudnn->tensor)};
        for (Layer::Part part : {Layer::Signal, Layer::Filter, Layer::Output}) {
            const Shape& shape = layer.shapes[part];
            void* descriptor = descriptors[part].get();
            if (!cudnn->allows(part == Layer::Filter
                                   ? cudnn->set_filter(descriptor, type, planar, shape[3], shape[2],
                                                       shape[1], shape[0])
                                   : cudnn->set_tensor(descriptor, planar, type, shape[3], shape[2],
                                                       shape[1], shape[0])))
                return false;
        }
        const std::shared_ptr<void> sliding = cudnn->make(cudnn->sliding);
        if (!cudnn->allows(cudnn->set_sliding(sliding.get(), layer.padding[1], layer.padding[0],
                                              layer.step[1], layer.step[0], layer.dilation[1],
                                              layer.dilation[0], flips, type)))
            return false;
        cudnn->check(
            cudnn->set_maths(sliding.get(), layer.type == DType::F32 ? full_precision : any_maths));

        // In every pass, algorithm 1 is the plain sums in a fixed order.
        constexpr int algorithm = 1;
        constexpr size_t most_work_bytes = size_t{1} << 30;
        const Pass& pass = cudnn->passes[wanted];
        void *first = descriptors[pass.first].get(), *second = descriptors[pass.second].get(),
             *result = descriptors[wanted].get();
        size_t bytes = 0;
        if (!with_handle(*cudnn,
                         [&] {
                             return pass.work_bytes(handle_, first, second, sliding.get(), result,
                                                    algorithm, &bytes);
                         }) ||
            bytes > most_work_bytes)
            return false;
        const runtime::Buffer work(device_.allocator, std::max<int64_t>(bytes, 1));
        const float single_one = 1;
        const double double_one = 1, zero = 0;
        const void* one =
            is_double(layer.type) ? static_cast<const void*>(&double_one) : &single_one;
        return with_handle(*cudnn, [&] {
            return pass.run(handle_, one, first, parts[pass.first], second, parts[pass.second],
                            sliding.get(), algorithm, work.handle(), bytes, &zero, result,
                            parts[wanted]);
        });
    }

private:
    template <typename Call>
    bool with_handle(const Cudnn& cudnn, Call call) {
        void* stream = device_.native().queue;
        const std::lock_guard lock(mutex_);
        if (handle_ == nullptr) {
            void* made = nullptr;
            with_room(device_, [&] { cudnn.check(cudnn.create(&made)); });
            cudnn.check(cudnn.set_stream(made, stream));
            handle_ = made;
        }
        return with_room(device_, [&] { return cudnn.allows(call()); });
    }

    runtime::Device& device_;
    std::mutex mutex_;  // a handle serves one thread at a time
    void* handle_ = nullptr;
};

}  // namespace

runtime::Convolver* make_convolver(runtime::Device& device) { return new Convolver(device); }

}  // namespace flashover::backends::cuda
