// What every C function does: check its arguments, turn exceptions into codes, hand out results.
#pragma once

#include "api/c/conventions.hpp"
#include "api/c/handles.hpp"
#include "base/error.hpp"
#include "plan/exposure.hpp"

#include <af/defines.h>

namespace flashover::api {

/// Records the exception being handled, as an error of `function`.
af_err record_error(const char* function) noexcept;

template <typename Body>
af_err guard(const char* function, Body body) noexcept {
    try {
        body();
        return AF_SUCCESS;
    } catch (...) {
        return record_error(function);
    }
}

template <typename Item>
Item& required(Item* pointer, const char* what = "a result") {
    if (pointer == nullptr) fail(Cause::Argument, "the pointer to {} is null", what);
    return *pointer;
}

/// Writes what `compute` returns to `out`; an array becomes a new handle.
template <typename Out, typename Compute>
af_err give(const char* function, Out* out, Compute compute) noexcept {
    return guard(function, [&] {
        Out& place = required(out);
        if constexpr (std::is_same_v<decltype(compute()), Array>)
            place = make_handle(plan::settled(compute()));
        else
            place = static_cast<Out>(compute());
    });
}

template <typename Compute>
af_err give_pair(const char* function, af_array* first, af_array* second,
                 Compute compute) noexcept {
    return guard(function, [&] {
        af_array &one = required(first), &other = required(second);
        const auto [a, b] = compute();
        one = make_handle(a);
        other = make_handle(b);
    });
}

/// This thread's choice.
runtime::Device& active_device();
void set_active_device(runtime::Device& device);
void forget_active_device();

/// A copy for af_free_host.
char* to_host_string(const std::string& text);

}  // namespace flashover::api
