// The C++ interface is a thin layer over the C one, and uses nothing else.
#pragma once

#include <af/array.h>
#include <af/data.h>
#include <flashover/devices.h>

#include <string>

// clang-format off
/// Expands `X(Host)` for each host type of an array's elements.
#define FOR_EACH_ELEMENT(X) \
    X(float) X(double) X(cfloat) X(cdouble) X(char) X(signed char) X(unsigned char) X(short) \
    X(unsigned short) X(int) X(unsigned) X(long long) X(unsigned long long)
// clang-format on

namespace af::wrapping {

[[noreturn]] void throw_last_error(af_err code);
[[noreturn]] void fail(af_err code, const std::string& message);

inline void check(af_err code) {
    if (code != AF_SUCCESS) throw_last_error(code);
}

inline af_array unwrapped(const array& x) { return x.get(); }

template <typename Other>
Other unwrapped(Other value)
    requires std::is_scalar_v<Other>
{
    return value;
}

/// Calls a C function whose first parameter receives its result.
template <typename Result, typename... Parameters, typename... Arguments>
auto call(af_err (*function)(Result*, Parameters...), const Arguments&... arguments) {
    Result result{};
    check(function(&result, unwrapped(arguments)...));
    if constexpr (std::is_same_v<Result, af_array>)
        return array(result);
    else
        return result;
}

/// Likewise, for one with two results.
template <typename Function, typename... Arguments>
void call_for_two(Function function, array& first, array& second, const Arguments&... arguments) {
    af_array one = nullptr, other = nullptr;
    check(function(&one, &other, unwrapped(arguments)...));
    first.set(one);
    second.set(other);
}

/// A negative axis stands for the first that is longer than 1.
int axis_or_default(const array& x, dim_t axis);

/// What is made to go with `x` belongs on its device, which need not be the active one.
inline array beside(const array& x, array made) {
    check(flashover_move_beside(made.get(), x.get()));
    return made;
}

template <typename Scalar>
array scalar_beside(const array& x, const Scalar& value, dtype type) {
    return beside(x, constant(value, dim4(1), type));
}

/// One value in the type that it takes as an operand beside `x`.
template <typename Scalar>
array operand_beside(const array& x, const Scalar& value) {
    const dtype type = x.type();
    const bool is_double = type == f64 || type == c64;
    if constexpr (std::is_same_v<Scalar, cfloat> || std::is_same_v<Scalar, cdouble>) {
        return scalar_beside(x, value, is_double ? c64 : c32);
    } else if constexpr (std::is_floating_point_v<Scalar>) {
        return scalar_beside(x, value, x.isfloating() ? type : f32);
    } else if constexpr (sizeof(Scalar) == 8) {
        return scalar_beside(x, value,
                             x.isfloating()             ? type
                             : std::is_signed_v<Scalar> ? s64
                                                        : u64);
    } else {
        using Host = std::conditional_t<std::is_same_v<Scalar, bool>, char, Scalar>;
        return scalar_beside(
            x, value, x.isfloating() ? type : static_cast<dtype>(dtype_traits<Host>::af_type));
    }
}

}  // namespace af::wrapping
