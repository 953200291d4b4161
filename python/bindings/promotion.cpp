// The standard's type promotion. Between kinds, which it leaves open, the rules are NumPy's.
#include "bindings.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "plan/views.hpp"

namespace flashover::python {
namespace {

/// The narrowest floating type that holds an integer type's values, or comes nearest.
DType float_for(DType type) {
    if (is_floating(type)) return type;
    return size_of(type) == 1 ? DType::F16 : size_of(type) == 2 ? DType::F32 : DType::F64;
}

DType wider(DType a, DType b) { return size_of(a) >= size_of(b) ? a : b; }

/// Null unless `value` is a Python number, which takes the type beside it if that is of its kind.
std::optional<DType> type_beside(nb::handle value, DType type, DType lone_float) {
    PyObject* const object = value.ptr();
    if (PyBool_Check(object)) return type;
    if (PyLong_Check(object)) return type == DType::B8 ? DType::S64 : type;
    const DType floating = is_floating(type) ? type : lone_float;
    if (PyFloat_Check(object)) return floating;
    if (PyComplex_Check(object)) return complex_type(floating);
    return std::nullopt;
}

std::pair<Array, Array> in_common_type(Array a, Array b) {
    if (a.type() == b.type()) return {std::move(a), std::move(b)};
    const DType type = promote(a.type(), b.type());
    return {ops::cast(a, type), ops::cast(b, type)};
}

std::optional<std::pair<Array, Array>> with_other(const Array& x, nb::handle other) {
    if (const auto type = type_beside(other, x.type(), default_float(x.device())))
        return std::pair(ops::cast(x, *type), plan::constant(x.device(), number_of(other, *type)));
    // Only NumPy's own: another library's arrays may want to take the operation themselves.
    const nb::module_ numpy = nb::module_::import_("numpy");
    if (!nb::isinstance(other, numpy.attr("ndarray")) &&
        !nb::isinstance(other, numpy.attr("generic")))
        return std::nullopt;
    const nb::object array = call_package("flashover._exchange", "on_device", other,
                                          nb::cast(&x.device(), nb::rv_policy::reference));
    return in_common_type(x, array_in(array));
}

constexpr ir::Function widen{"widen", 1,
                             [](ir::Elements x, DType type) { return ir::cast(x[0], type); }};

std::optional<Array> before_widening(const Array& x) {
    using Kind = graph::Operation::Kind;
    std::unique_lock lock(graph::mutex());
    const graph::Operation& operation = x.node()->operation;
    if (operation.kind == Kind::Apply && operation.function == &widen)
        return Array(x.node()->operands[0]);
    if (operation.kind != Kind::View || operation.is_linear) return std::nullopt;
    const Array whole(x.node()->operands[0]);
    const plan::View part{x.shape(), operation.axes, operation.steps, operation.offsets};
    lock.unlock();
    const std::optional<Array> narrow = before_widening(whole);
    return narrow ? std::optional(plan::view(*narrow, part)) : std::nullopt;
}

DType result_type(const nb::args& items) {
    std::optional<DType> type;
    auto is_number = [](nb::handle item) {
        return type_beside(item, DType::B8, DType::F64).has_value();
    };
    for (nb::handle item : items) {
        if (is_number(item)) continue;
        const DType own = is_array(item) ? array_in(item).type() : dtype_of(item);
        type = promote(type.value_or(own), own);
    }
    if (!type) fail(Cause::Argument, "result_type needs at least one array or data type");
    for (nb::handle item : items) type = type_beside(item, *type, DType::F64).value_or(*type);
    return *type;
}

const Part part([](nb::module_& core) {
    core.def("result_type", result_type,
             "The data type that arrays, data types and Python numbers promote to together.");
    core.def("cast", released(convert));
    core.def("full", [](const Shape& shape, nb::handle value, DType type, runtime::Device& device) {
        return plan::constant(device, number_of(value, type), shape);
    });
});

}  // namespace

DType promote(DType a, DType b) {
    if (a == b || b == DType::B8) return a;
    if (a == DType::B8) return b;
    if (is_floating(a) || is_floating(b)) {
        const DType real = wider(real_type(float_for(a)), real_type(float_for(b)));
        return is_complex(a) || is_complex(b) ? complex_type(real) : real;
    }
    if (is_signed_integer(a) == is_signed_integer(b)) return wider(a, b);
    if (is_signed_integer(b)) std::swap(a, b);
    if (size_of(a) > size_of(b)) return a;
    if (b == DType::U64) return DType::F64;
    return b == DType::U8 ? DType::S16 : b == DType::U16 ? DType::S32 : DType::S64;
}

DType default_float(const runtime::Device& device) {
    return device.target.has_doubles ? DType::F64 : DType::F32;
}

Number number_of(nb::handle value, DType type) {
    if (type == DType::B8)
        return Number::integer(type, static_cast<bool>(nb::bool_(value)) ? 1 : 0);
    if (is_floating(type)) {
        const Py_complex both = is_complex(type) ? PyComplex_AsCComplex(value.ptr())
                                                 : Py_complex{PyFloat_AsDouble(value.ptr()), 0};
        if (both.real == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
        return {type, {both.real, both.imag}};
    }
    const auto whole = nb::steal(PyNumber_Long(value.ptr()));
    if (!whole.is_valid()) throw nb::python_error();
    const int bits = 8 * size_of(type);
    if (int64_t small = 0; is_signed_integer(type) && nb::try_cast(whole, small) &&
                           (small < 0 ? ~small : small) >> (bits - 1) == 0)
        return Number::integer(type, small);
    if (uint64_t large = 0;
        !is_signed_integer(type) && nb::try_cast(whole, large) && large >> (bits - 1) <= 1)
        return Number::integer(type, static_cast<int64_t>(large));
    throw std::overflow_error(
        fmt::format("{} is out of the range of {}", nb::repr(value).c_str(), dtype_name(type)));
}

std::optional<std::pair<Array, Array>> promote_operands(nb::handle a, nb::handle b) {
    if (!is_array(b)) return is_array(a) ? with_other(array_in(a), b) : std::nullopt;
    if (!is_array(a)) {
        auto both = with_other(array_in(b), a);
        if (both) std::swap(both->first, both->second);
        return both;
    }
    return in_common_type(array_in(a), array_in(b));
}

Array convert(const Array& x, DType type) {
    if (is_complex(x.type()) && !is_complex(type) && type != DType::B8)
        fail(Cause::Type, "{} does not convert to {}; take real() or abs() first", name(x.type()),
             name(type));
    if (x.type() == DType::S32 && type == DType::S64) return ops::combine(widen, type, {x});
    return ops::cast(x, type);
}

void narrow_indices(Array& a, Array& b) {
    if (a.type() != DType::S64) return;
    const std::optional<Array> first = before_widening(a), second = before_widening(b);
    if (!first || !second) return;
    a = *first;
    b = *second;
}

}  // namespace flashover::python
