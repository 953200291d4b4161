// Element-wise functions and the operators, which are type slots to keep small steps cheap.
#include "ops/elementwise/elementwise.hpp"
#include "bindings.hpp"
#include "ops/elementwise/limits.hpp"
#include "ops/elementwise/standard.hpp"

namespace flashover::python {
namespace {

using ir::Maths;

/// Floats takes integers too, and converts them.
enum class Takes { Anything, Numbers, Reals, Bits, Floats };

struct Unary {
    const char* name;
    Takes takes;
    Array (*apply)(One);
    const char* doc;
};

struct Binary {
    const char* name;
    Takes takes;
    Array (*apply)(One, One);
    const char* doc;
    bool compares = false;
};

template <Maths Which>
Array maths(One x) {
    return ops::call_with_limits(Which, x);
}

template <Maths Which>
Array maths(One x, One y) {
    return ops::call(Which, x, y);
}

template <Maths Which>
Array whole(One x) {
    return is_floating(x.type()) ? ops::call(Which, x) : x;
}

Array truth(One x) { return ops::cast(x, DType::B8); }

using enum Takes;

constexpr auto unaries = std::to_array<Unary>({
    {"abs", Anything, ops::magnitude, "The magnitude, which is real."},
    {"acos", Floats, maths<Maths::Acos>, "The inverse cosine."},
    {"acosh", Floats, maths<Maths::Acosh>, "The inverse hyperbolic cosine."},
    {"asin", Floats, maths<Maths::Asin>, "The inverse sine."},
    {"asinh", Floats, maths<Maths::Asinh>, "The inverse hyperbolic sine."},
    {"atan", Floats, maths<Maths::Atan>, "The inverse tangent."},
    {"atanh", Floats, maths<Maths::Atanh>, "The inverse hyperbolic tangent."},
    {"bitwise_invert", Bits, ops::bitwise_not, "`~x`."},
    {"cbrt", Floats, maths<Maths::Cbrt>, "The real cube root."},
    {"ceil", Reals, whole<Maths::Ceil>, "Rounds up."},
    {"conj", Anything, ops::conjugate, "The complex conjugate."},
    {"cos", Floats, maths<Maths::Cos>, "The cosine, of radians."},
    {"cosh", Floats, maths<Maths::Cosh>, "The hyperbolic cosine."},
    {"erf", Floats, maths<Maths::Erf>, "The error function."},
    {"erfc", Floats, maths<Maths::Erfc>, "`1 - erf(x)`, accurate for large `x`."},
    {"exp", Floats, maths<Maths::Exp>, "e to the power `x`."},
    {"expit", Floats, ops::sigmoid, "The logistic function, `1 / (1 + exp(-x))`."},
    {"expm1", Floats, ops::exp_minus_one, "`exp(x) - 1`, accurate near zero."},
    {"floor", Reals, whole<Maths::Floor>, "Rounds down."},
    {"gamma", Floats, maths<Maths::Tgamma>, "The gamma function."},
    {"gammaln", Floats, maths<Maths::Lgamma>, "The logarithm of the magnitude of `gamma(x)`."},
    {"imag", Anything, ops::imaginary_part, "The imaginary part."},
    {"isfinite", Anything,
     [](One x) { return ops::logical_not(ops::logical_or(ops::is_nan(x), ops::is_infinite(x))); },
     "True unless a part is infinite or NaN."},
    {"isinf", Anything, ops::is_infinite, "True where a part is infinite."},
    {"isnan", Anything, ops::is_nan, "True where a part is NaN."},
    {"log", Floats, maths<Maths::Log>, "The natural logarithm."},
    {"log10", Floats, ops::log_ten, "The logarithm to base 10."},
    {"log1p", Floats, ops::log_one_plus, "`log(1 + x)`, accurate near zero."},
    {"log2", Floats, ops::log_two, "The logarithm to base 2."},
    {"logical_not", Anything, ops::logical_not, "True where `x` is zero."},
    {"negative", Numbers, ops::negate, "`-x`."},
    {"positive", Numbers, [](One x) { return x; }, "`+x`."},
    {"real", Anything, ops::real_part, "The real part."},
    {"reciprocal", Floats, [](One x) { return ops::divide(ops::like(x, 1), x); }, "`1 / x`."},
    {"round", Anything, [](One x) { return is_floating(x.type()) ? ops::round_to_even(x) : x; },
     "Rounds to the nearest whole number, and a half to the even one."},
    {"rsqrt", Floats, maths<Maths::Rsqrt>, "`1 / sqrt(x)`, which is quicker and may round more."},
    {"sign", Numbers, ops::sign, "`x / abs(x)`, or zero."},
    {"signbit", Floats, ops::sign_bit, "True where the sign is minus, as it is for -0.0."},
    {"sin", Floats, maths<Maths::Sin>, "The sine, of radians."},
    {"sinh", Floats, maths<Maths::Sinh>, "The hyperbolic sine."},
    {"sqrt", Floats, maths<Maths::Sqrt>, "The principal square root."},
    {"square", Anything, [](One x) { return ops::multiply(x, x); }, "`x * x`."},
    {"tan", Floats, maths<Maths::Tan>, "The tangent, of radians."},
    {"tanh", Floats, maths<Maths::Tanh>, "The hyperbolic tangent."},
    {"trunc", Reals, whole<Maths::Trunc>, "Rounds towards zero."},
});

constexpr auto binaries = std::to_array<Binary>({
    {"add", Anything,
     [](One a, One b) { return a.type() == DType::B8 ? ops::logical_or(a, b) : ops::add(a, b); },
     "`x1 + x2`."},
    {"atan2", Floats, maths<Maths::Atan2>, "The angle of the point with y `x1` and x `x2`."},
    {"bitwise_and", Bits, ops::bitwise_and, "`x1 & x2`."},
    {"bitwise_left_shift", Numbers, ops::shift_left, "`x1 << x2`."},
    {"bitwise_or", Bits, ops::bitwise_or, "`x1 | x2`."},
    {"bitwise_right_shift", Numbers, ops::shift_right, "`x1 >> x2`, which keeps the sign."},
    {"bitwise_xor", Bits, ops::bitwise_xor, "`x1 ^ x2`."},
    {"copysign", Floats, ops::copy_sign, "The magnitude of `x1` with the sign of `x2`."},
    {"divide", Floats, ops::divide, "`x1 / x2`."},
    {"equal", Anything, ops::equal, "`x1 == x2`.", true},
    {"floor_divide", Numbers, ops::floored_quotient, "`x1 // x2`."},
    {"greater", Reals, [](One a, One b) { return ops::less(b, a); }, "`x1 > x2`.", true},
    {"greater_equal", Reals, [](One a, One b) { return ops::less_equal(b, a); }, "`x1 >= x2`.",
     true},
    {"hypot", Floats, maths<Maths::Hypot>, "`sqrt(x1**2 + x2**2)`, without overflow on the way."},
    {"less", Reals, ops::less, "`x1 < x2`.", true},
    {"less_equal", Reals, ops::less_equal, "`x1 <= x2`.", true},
    {"logaddexp", Floats, ops::log_add_exp, "`log(exp(x1) + exp(x2))`, without overflow."},
    {"logical_and", Anything, ops::logical_and, "True where neither is zero."},
    {"logical_or", Anything, ops::logical_or, "True unless both are zero."},
    {"logical_xor", Anything, [](One a, One b) { return ops::not_equal(truth(a), truth(b)); },
     "True where just one is zero."},
    {"maximum", Reals, ops::strict_maximum, "The greater of each pair. NaN spreads."},
    {"minimum", Reals, ops::strict_minimum, "The lesser of each pair. NaN spreads."},
    {"multiply", Anything, ops::multiply, "`x1 * x2`."},
    {"nextafter", Floats, ops::next_after, "The number next to `x1` on the side of `x2`."},
    {"not_equal", Anything, ops::not_equal, "`x1 != x2`.", true},
    {"pow", Numbers, ops::power, "`x1 ** x2`."},
    {"remainder", Numbers, ops::floored_modulo, "`x1 % x2`, which has the sign of `x2`."},
    {"subtract", Numbers, ops::subtract, "`x1 - x2`."},
});

template <typename Table>
consteval size_t find(const Table& table, std::string_view name) {
    size_t place = 0;
    while (table.at(place).name != name) ++place;
    return place;
}

void admit(const char* function, Takes takes, Array& x) {
    const DType type = x.type();
    if (takes == Floats && !is_floating(type)) x = ops::cast(x, default_float(x.device()));
    if ((takes == Numbers && type == DType::B8) || (takes == Reals && is_complex(type)) ||
        (takes == Bits && is_floating(type)))
        fail(Cause::Type, "{} does not take arrays of {}", function, name(type));
}

/// Even a lazy step may launch, when it reads exposed memory or its graph has grown too large.
template <typename Step>
Array take_step(const Array& first, const Array& last, Step step) {
    constexpr int64_t many = 1 << 16;
    require_usable(first.device());
    if (first.elements() < many && last.elements() < many) return step();
    const WithoutGil release;
    return step();
}

Array apply(const Unary& function, Array x) {
    return take_step(x, x, [&] {
        admit(function.name, function.takes, x);
        return function.apply(x);
    });
}

std::optional<Array> apply(const Binary& function, nb::handle first, nb::handle second) {
    auto operands = promote_operands(first, second);
    if (!operands) return std::nullopt;
    Array &a = operands->first, &b = operands->second;
    return take_step(a, b, [&] {
        admit(function.name, function.takes, a);
        admit(function.name, function.takes, b);
        if (function.compares) narrow_indices(a, b);
        return function.apply(a, b);
    });
}

[[noreturn]] void refuse(const char* function, nb::handle a, nb::handle b) {
    fail(Cause::Type, "{} takes two arrays, or an array and a number, not {} and {}", function,
         nb::inst_name(a).c_str(), nb::inst_name(b).c_str());
}

Array to_store(const char* function, One result, One target) {
    const DType from = result.type(), to = target.type();
    if (is_floating(from) != is_floating(to) || (to == DType::B8 && from != to))
        fail(Cause::Type, "{} gives {}, which cannot be stored in place in {}", function,
             name(from), name(to));
    if (result.shape() != target.shape())
        fail(Cause::Size, "{} gives the shape {}, which cannot be stored in place in {}", function,
             to_string(result.shape()), to_string(target.shape()));
    return convert(result, to);
}

PyObject* operate(const Binary& function, PyObject* a, PyObject* b, bool is_in_place) {
    return guarded<PyObject*>(nullptr, [&] {
        std::optional<Array> result = apply(function, a, b);
        if (!result) return Py_NewRef(Py_NotImplemented);
        if (!is_in_place) return wrap(*std::move(result)).release().ptr();
        Array value = to_store(function.name, *result, array_in(a));
        variable_in(a).overwrite(std::move(value));
        return Py_NewRef(a);
    });
}

template <size_t Which>
PyObject* unary_slot(PyObject* x) {
    return guarded<PyObject*>(
        nullptr, [&] { return wrap(apply(unaries[Which], array_in(x))).release().ptr(); });
}

template <size_t Which, bool IsInPlace>
PyObject* binary_slot(PyObject* a, PyObject* b) {
    return operate(binaries[Which], a, b, IsInPlace);
}

template <bool IsInPlace>
PyObject* power_slot(PyObject* a, PyObject* b, PyObject* modulus) {
    if (modulus != Py_None) return Py_NewRef(Py_NotImplemented);
    return operate(binaries[find(binaries, "pow")], a, b, IsInPlace);
}

PyObject* comparison_slot(PyObject* a, PyObject* b, int which) {
    static constexpr std::array in_pythons_order{
        find(binaries, "less"),      find(binaries, "less_equal"), find(binaries, "equal"),
        find(binaries, "not_equal"), find(binaries, "greater"),    find(binaries, "greater_equal")};
    return operate(binaries[in_pythons_order[which]], a, b, false);
}

template <typename Function>
PyType_Slot slot(int number, Function* function) {
    return {number, reinterpret_cast<void*>(function)};
}

template <size_t Which>
void add_operator(std::vector<PyType_Slot>& slots, int plain, int in_place) {
    slots.push_back(slot(plain, binary_slot<Which, false>));
    slots.push_back(slot(in_place, binary_slot<Which, true>));
}

Array choose(One condition, nb::handle then, nb::handle otherwise) {
    const auto both = promote_operands(then, otherwise);
    if (!both) refuse("where", then, otherwise);
    return take_step(condition, both->first,
                     [&] { return ops::select(condition, both->first, both->second); });
}

const Part part([](nb::module_& core) {
    for (const Unary& function : unaries)
        core.def(
            function.name, [&function](One x) { return apply(function, x); }, function.doc,
            nb::sig(fmt::format("def {}(x: Array, /) -> Array", function.name).c_str()));
    for (const Binary& function : binaries)
        core.def(
            function.name,
            [&function](nb::handle a, nb::handle b) {
                std::optional<Array> result = apply(function, a, b);
                if (!result) refuse(function.name, a, b);
                return *std::move(result);
            },
            function.doc,
            nb::sig(fmt::format("def {}(x1: Array | complex, x2: Array | complex, /) -> Array",
                                function.name)
                        .c_str()));
    core.def("select", choose);
});

}  // namespace

std::vector<PyType_Slot> operator_slots() {
    std::vector slots{slot(Py_nb_absolute, unary_slot<find(unaries, "abs")>),
                      slot(Py_nb_invert, unary_slot<find(unaries, "bitwise_invert")>),
                      slot(Py_nb_negative, unary_slot<find(unaries, "negative")>),
                      slot(Py_nb_positive, unary_slot<find(unaries, "positive")>),
                      slot(Py_nb_power, power_slot<false>),
                      slot(Py_nb_inplace_power, power_slot<true>),
                      slot(Py_tp_richcompare, comparison_slot)};
    add_operator<find(binaries, "add")>(slots, Py_nb_add, Py_nb_inplace_add);
    add_operator<find(binaries, "subtract")>(slots, Py_nb_subtract, Py_nb_inplace_subtract);
    add_operator<find(binaries, "multiply")>(slots, Py_nb_multiply, Py_nb_inplace_multiply);
    add_operator<find(binaries, "divide")>(slots, Py_nb_true_divide, Py_nb_inplace_true_divide);
    add_operator<find(binaries, "floor_divide")>(slots, Py_nb_floor_divide,
                                                 Py_nb_inplace_floor_divide);
    add_operator<find(binaries, "remainder")>(slots, Py_nb_remainder, Py_nb_inplace_remainder);
    add_operator<find(binaries, "bitwise_and")>(slots, Py_nb_and, Py_nb_inplace_and);
    add_operator<find(binaries, "bitwise_or")>(slots, Py_nb_or, Py_nb_inplace_or);
    add_operator<find(binaries, "bitwise_xor")>(slots, Py_nb_xor, Py_nb_inplace_xor);
    add_operator<find(binaries, "bitwise_left_shift")>(slots, Py_nb_lshift, Py_nb_inplace_lshift);
    add_operator<find(binaries, "bitwise_right_shift")>(slots, Py_nb_rshift, Py_nb_inplace_rshift);
    return slots;
}

}  // namespace flashover::python
