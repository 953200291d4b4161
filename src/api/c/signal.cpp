#include "api/c/boundary.hpp"
#include "ops/signal/convolve.hpp"

#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Extent to_extent(af_conv_mode mode) {
    if (static_cast<unsigned>(mode) > AF_CONV_EXPAND)
        fail(Cause::Argument, "{} is not a convolution mode", static_cast<int>(mode));
    return mode == AF_CONV_EXPAND ? ops::Extent::Full : ops::Extent::Same;
}

af_err convolve(const char* function, int axes, af_array* out, af_array signal, af_array filter,
                af_conv_mode mode, af_conv_domain domain) {
    return give(function, out, [&] {
        if (static_cast<unsigned>(domain) > AF_CONV_FREQ)
            fail(Cause::Argument, "{} is not a convolution domain", static_cast<int>(domain));
        // An axis that either one lacks becomes a batch.
        return ops::convolve(get(signal), get(filter),
                             std::min({axes, used_axes(get(signal)), used_axes(get(filter))}),
                             to_extent(mode), static_cast<ops::Domain>(domain));
    });
}

}  // namespace

af_err af_convolve1(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve(__func__, 1, out, signal, filter, mode, domain);
}
af_err af_convolve2(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve(__func__, 2, out, signal, filter, mode, domain);
}
af_err af_convolve3(af_array* out, af_array signal, af_array filter, af_conv_mode mode,
                    af_conv_domain domain) {
    return convolve(__func__, 3, out, signal, filter, mode, domain);
}

af_err af_fft_convolve1(af_array* out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve(__func__, 1, out, signal, filter, mode, AF_CONV_FREQ);
}
af_err af_fft_convolve2(af_array* out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve(__func__, 2, out, signal, filter, mode, AF_CONV_FREQ);
}
af_err af_fft_convolve3(af_array* out, af_array signal, af_array filter, af_conv_mode mode) {
    return convolve(__func__, 3, out, signal, filter, mode, AF_CONV_FREQ);
}

af_err af_convolve2_sep(af_array* out, af_array column_filter, af_array row_filter, af_array signal,
                        af_conv_mode mode) {
    return give(__func__, out, [&] {
        return ops::convolve_separably(get(signal), get(column_filter), get(row_filter),
                                       to_extent(mode));
    });
}
