// af_gemm and the functions whose names end in _v2 take an array to write into.
#pragma once

#include "api/c/boundary.hpp"

#include <af/seq.h>

namespace flashover::api {

/// Where af_index cut a part from. It does not keep the whole alive.
struct Origin {
    af_array whole;
    Shape shape;
    std::vector<af_seq> ranges;
};

/// Null for any other handle.
std::shared_ptr<const Origin>& origin_of(af_array handle);

/// Gives `value` to the handle and, as ArrayFire does, to its place in the array it was cut from.
void write_output(af_array handle, const Array& value);

/// Like give(), except that a handle already at `out` is kept, and takes the result as its value.
template <typename Compute>
af_err give_or_replace(const char* function, af_array* out, Compute compute) noexcept {
    if (out == nullptr || *out == nullptr) return give(function, out, compute);
    return guard(function, [&] {
        const Array& target = get(*out);
        const Array result = compute();
        if (result.shape() != target.shape() && !result.is_empty())
            fail(Cause::Size, "the output has the shape {}, but the result has {}",
                 to_string(target.shape()), to_string(result.shape()));
        if (result.type() != target.type())
            fail(Cause::Type, "the output is {}, but the result is {}", name(target.type()),
                 name(result.type()));
        write_output(*out, result);
    });
}

}  // namespace flashover::api
