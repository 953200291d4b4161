#include "api/c/boundary.hpp"
#include "ops/signal/convolve.hpp"
#include "ops/signal/recursive.hpp"

#include <af/signal.h>

using namespace flashover;
using namespace flashover::api;

namespace {

ops::Extent to_extent(af_conv_mode mode) {
    check_choice(mode, AF_CONV_EXPAND, "a convolution mode");
    return mode == AF_CONV_EXPAND ? ops::Extent::Full : ops::Extent::Same;
}

af_err convolve(const char* function, int axes, af_array* out, af_array signal, af_array filter,
                af_conv_mode mode, af_conv_domain domain) {
    return give(function, out, [&] {
        check_choice(domain, AF_CONV_FREQ, "a convolution domain");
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

af_err af_fir(af_array* out, af_array b, af_array x) {
    return give(__func__, out, [&] { return ops::fir(get(b), get(x)); });
}

af_err af_iir(af_array* out, af_array b, af_array a, af_array x) {
    return give(__func__, out, [&] { return ops::iir(get(b), get(a), get(x)); });
}
