#include "api/cpp/wrap.hpp"

#include <af/signal.h>

namespace af {

using wrap::call;

array convolve1(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve1, signal, filter, mode, domain);
}
array convolve2(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve2, signal, filter, mode, domain);
}
array convolve3(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return call(af_convolve3, signal, filter, mode, domain);
}
array convolve(const array& signal, const array& filter, convMode mode, convDomain domain) {
    return convolve3(signal, filter, mode, domain);
}

array convolve(const array& column_filter, const array& row_filter, const array& signal,
               convMode mode) {
    return call(af_convolve2_sep, column_filter, row_filter, signal, mode);
}

}  // namespace af
