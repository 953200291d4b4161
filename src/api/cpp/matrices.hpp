// What the wrappers of the functions on matrices share.
#pragma once

#include "api/cpp/wrap.hpp"

/// Expands `X(Host)` for each type that a determinant or dot product comes in.
#define FOR_EACH_FLOAT(X) X(float) X(double) X(cfloat) X(cdouble)

namespace af::wrapping {

/// Calls a C function whose first parameters receive a real and an imaginary part.
template <typename Host, typename Function, typename... Arguments>
Host call_for_parts(Function function, const Arguments&... arguments) {
    double real = 0, imaginary = 0;
    check(function(&real, &imaginary, unwrapped(arguments)...));
    if constexpr (std::is_floating_point_v<Host>)
        return static_cast<Host>(real);
    else
        return Host(real, imaginary);
}

}  // namespace af::wrapping
