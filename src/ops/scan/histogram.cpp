#include "ops/scan/histogram.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "plan/collective.hpp"

#include <cmath>

namespace flashover::ops {

Array histogram(const Array& x, int rank, int64_t count, double low, double high) {
    static constexpr ir::Function find_bin{
        "find_bin", 10, [](ir::Elements in, DType type) {
            const ir::Value place =
                maximum((in[0].real - in[1].real) / in[2].real, 0);  // NaN gives way
            return ir::Element{type, convert(minimum(place, in[3].real), ir::Scalar::S32)};
        }};
    require_real(x);
    if (count < 1 || count > INT32_MAX)
        fail(Cause::Argument, "{} bins are not from 1 to 2^31 - 1", count);
    if (!(low <= high) || !std::isfinite(high - low))
        fail(Cause::Argument, "the range from {} to {} is not finite and ascending", low, high);
    int64_t length = 1;
    for (int axis = 0; axis < rank; ++axis) length *= x.extent(axis);
    if (length > UINT32_MAX) fail(Cause::Size, "{} elements are too many for a u32 count", length);

    const bool is_wide =
        x.type() == DType::F64 || count > 1 << 24 ||
        (!is_floating(x.type()) && size_of(x.type()) >= 4 && x.device().target.has_doubles);
    const Array values = cast(x, is_wide ? DType::F64 : DType::F32);
    const Array first = like(values, low),
                width = like(values, (high - low) / static_cast<double>(count)),
                last = like(values, static_cast<double>(count - 1));
    return plan::bin(combine(find_bin, DType::S32, {values, first, width, last}), rank, count);
}

}  // namespace flashover::ops
