#pragma once

#include "base/error.hpp"
#include "ops/signal/sample.hpp"

#include <af/defines.h>

namespace flashover::api {

/// A method's names for one axis and for two mean the same.
inline ops::Interpolation to_interpolation(af_interp_type method) {
    using enum ops::Interpolation;
    constexpr std::array methods{Nearest, Linear, Linear, Cubic,  Lower,
                                 Cosine,  Cosine, Cubic,  Spline, Spline};
    if (static_cast<unsigned>(method) >= methods.size())
        fail(Cause::Argument, "{} is not an interpolation method", static_cast<int>(method));
    return methods[method];
}

}  // namespace flashover::api
