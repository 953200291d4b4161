// CUB's radix sort. Each type of key adds seconds of compilation, so there are only three.
#include "backends/cuda/sort_plugin.hpp"

#include <cub/device/device_radix_sort.cuh>

namespace flashover {

/// An f32 in our order. CUB's own puts a NaN first if its sign bit is set.
enum class FloatBits : uint32_t {};

}  // namespace flashover

CUB_NAMESPACE_BEGIN
template <>
struct NumericTraits<flashover::FloatBits> : NumericTraits<uint32_t> {
    // The bits that come first and last: -infinity, and a NaN.
    static constexpr uint32_t LOWEST_KEY = 0xff800000, MAX_KEY = 0xff800001;

    static __host__ __device__ constexpr uint32_t TwiddleIn(uint32_t bits) {
        return flashover::runtime::FloatOrder::key_of(bits);
    }
    static __host__ __device__ constexpr uint32_t TwiddleOut(uint32_t key) {
        return flashover::runtime::FloatOrder::bits_of(key);
    }
};
CUB_NAMESPACE_END

namespace {

using FloatTraits = cub::Traits<flashover::FloatBits>;
static_assert(FloatTraits::TwiddleIn(FloatTraits::LOWEST_KEY) == 0 &&
              FloatTraits::TwiddleOut(~0U) == FloatTraits::MAX_KEY);

__global__ void probe() {}

}  // namespace

bool flashover_can_sort() {
    cudaFuncAttributes attributes;
    return cudaFuncGetAttributes(&attributes, probe) == cudaSuccess;
}

const char* flashover_sort_row(const flashover::runtime::Sorting* sorting, const void* from,
                               void* to, void* scratch, size_t* scratch_bytes, void* stream) {
    using flashover::DType;
    auto sort_as = [&](auto key) {
        using Key = decltype(key);
        return cub::DeviceRadixSort::SortKeys(
            scratch, *scratch_bytes, static_cast<const Key*>(from), static_cast<Key*>(to),
            static_cast<uint32_t>(sorting->length), sorting->low_bit, sorting->high_bit,
            static_cast<cudaStream_t>(stream));
    };
    cudaGetLastError();  // CUB would report an earlier call's failure as its own
    const cudaError_t status = sorting->type == DType::F32   ? sort_as(flashover::FloatBits{})
                               : sorting->type == DType::U32 ? sort_as(uint32_t{})
                                                             : sort_as(uint64_t{});
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
