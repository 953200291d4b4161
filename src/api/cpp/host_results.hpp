// Results that the C interface hands to the host as two doubles.
#pragma once

#include "api/cpp/wrap.hpp"

/// Expands `X(Host)` for each type in which such a result can be had.
#define FOR_EACH_RESULT(X) FOR_EACH_ELEMENT(X) X(bool) X(long) X(unsigned long)

namespace af::wrapping {

/// Likewise, for a determinant or a dot product.
#define FOR_EACH_FLOAT(X) X(float) X(double) X(cfloat) X(cdouble)

template <typename Half>
Half to_half(double value) {
    Half bits{};
    constant(value, dim4(1), f16).host(&bits);
    return bits;
}

template <typename T>
T from_parts(double real, double imaginary) {
    if constexpr (std::is_arithmetic_v<T>)
        return static_cast<T>(real);
    else if constexpr (sizeof(T) == 2)
        return to_half<T>(real);
    else
        return T(static_cast<decltype(T::real)>(real), static_cast<decltype(T::real)>(imaginary));
}

/// Calls a C function whose first parameters receive a real and an imaginary part.
template <typename T, typename Function, typename... Arguments>
T through_doubles(Function function, const Arguments&... arguments) {
    double real = 0, imaginary = 0;
    check(function(&real, &imaginary, unwrapped(arguments)...));
    return from_parts<T>(real, imaginary);
}

}  // namespace af::wrapping
