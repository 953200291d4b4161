// The functions whose names end in _v2 take an array to write into.
#pragma once

#include "api/c/boundary.hpp"

namespace flashover::api {

/// Like give(), except that a handle already at `out` is kept, and takes the result as its value.
template <typename Compute>
af_err give_or_replace(const char* function, af_array* out, Compute compute) noexcept {
    if (out == nullptr || *out == nullptr) return give(function, out, compute);
    return guard(function, [&] {
        Array& target = get(*out);
        const Array result = compute();
        if (result.shape() != target.shape() && !result.is_empty())
            fail(Cause::Size, "the output has the shape {}, but the result has {}",
                 to_string(target.shape()), to_string(result.shape()));
        if (result.type() != target.type())
            fail(Cause::Type, "the output is {}, but the result is {}", name(target.type()),
                 name(result.type()));
        target = result;
    });
}

}  // namespace flashover::api
