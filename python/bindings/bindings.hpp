// What the files of the extension module share. Python lists axes in the reverse of the core's
// order, so its arrays are row-major with no copy.
#pragma once

#include "base/error.hpp"
#include "variable.hpp"

namespace flashover::python {

namespace nb = nanobind;
using namespace nb::literals;

using One = const Array&;

/// Each file has one at namespace scope, to add its functions once Array and Device exist.
class Part {
public:
    using Bind = void (*)(nb::module_& core);

    explicit Part(Bind bind) noexcept : bind_(bind), next_(std::exchange(first_, this)) {}
    static void bind_all(nb::module_& core);

private:
    static inline const Part* first_ = nullptr;
    Bind bind_;
    const Part* next_;
};

// module.cpp

/// Data types are NumPy's objects.
nb::handle dtype_object(DType type);
DType dtype_of(nb::handle object);
const char* dtype_name(DType type);

/// Of None, a name such as "cuda:1", or a Device.
runtime::Device& device_of(nb::handle object);

/// Refuses a device whose driver was started before this process was forked.
void require_usable(const runtime::Device& device);

/// The core's number for an axis of Python's, which may be negative.
int core_axis(int64_t axis, int rank);

/// Likewise for None, which is every axis, a number or a sequence. They ascend.
Axes core_axes(nb::handle axes, int rank);

/// Sets Python's error from the exception that is being handled.
void raise_current() noexcept;

// array.cpp
void bind_array(nb::module_& core);
bool is_array(nb::handle object);
inline Variable& variable_in(nb::handle object) { return *nb::inst_ptr<Variable>(object); }
inline Array array_in(nb::handle object) { return variable_in(object).read(); }
nb::object wrap(Array array);

// elementwise.cpp
std::vector<PyType_Slot> operator_slots();

// promotion.cpp
DType promote(DType a, DType b);
DType default_float(const runtime::Device& device);

/// A Python number in exactly this type. An integer must fit it.
Number number_of(nb::handle value, DType type);

/// Two operands in their common type, of which one may be a Python number. Null if one is neither
/// that nor any kind of array.
std::optional<std::pair<Array, Array>> promote_operands(nb::handle a, nb::handle b);

/// As ops::cast(), but a complex number may become real only as a truth value.
Array convert(const Array& x, DType type);

/// The standard's indices are s64, but most are computed as s32, of which twice as many fit a
/// register. If both are still such lazy copies, they become their originals.
void narrow_indices(Array& a, Array& b);

template <typename Result, typename... Arguments>
auto released_pointer(Result (*function)(Arguments...)) {
    return [function](Arguments... arguments) {
        [[maybe_unused]] auto check = []<typename Type>(const Type& argument) {
            if constexpr (std::is_same_v<Type, Array>) require_usable(argument.device());
        };
        (check(arguments), ...);
        const WithoutGil release;
        return function(arguments...);
    };
}

/// A function, or a lambda without captures, that runs without the GIL and touches no Python
/// object.
template <typename Function>
auto released(Function function) {
    return released_pointer(+function);
}

/// The body of a type's slot, which reports an error as C does.
template <typename Result, typename Body>
Result guarded(Result failure, Body body) noexcept {
    try {
        return body();
    } catch (...) {
        raise_current();
        return failure;
    }
}

}  // namespace flashover::python

namespace nanobind::detail {

/// A function that takes an Array gets a handle of its own. One that writes takes the Variable.
template <>
struct type_caster<flashover::Array> {
    NB_TYPE_CASTER(flashover::Array, const_name("Array"))

    bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
        try {
            if (!flashover::python::is_array(source)) return false;
            value = flashover::python::array_in(source);
            return true;
        } catch (...) {
            return false;
        }
    }

    static handle from_cpp(Value array, rv_policy, cleanup_list*) noexcept {
        return flashover::python::guarded(
            handle(), [&] { return flashover::python::wrap(std::move(array)).release(); });
    }
};

template <>
struct type_caster<flashover::DType> {
    NB_TYPE_CASTER(flashover::DType, const_name("numpy.dtype"))

    bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
        try {
            value = flashover::python::dtype_of(source);
            return true;
        } catch (...) {
            return false;
        }
    }

    static handle from_cpp(Value type, rv_policy, cleanup_list*) noexcept {
        return flashover::python::dtype_object(type).inc_ref();
    }
};

/// Anything with a number for each axis is a tuple or list in Python, in the reverse order.
template <>
struct type_caster<flashover::Shape> {
    NB_TYPE_CASTER(flashover::Shape, const_name("tuple[int, ...]"))

    bool from_python(handle source, uint32_t, cleanup_list*) noexcept {
        if (!PyTuple_Check(source.ptr()) && !PyList_Check(source.ptr())) return false;
        const auto items = steal(PySequence_Tuple(source.ptr()));
        value.resize(PyTuple_GET_SIZE(items.ptr()));
        for (auto to = value.rbegin(); handle item : borrow<nanobind::tuple>(items))
            if (!try_cast(item, *to++)) return false;
        return true;
    }

    static handle from_cpp(const Value& shape, rv_policy, cleanup_list*) noexcept {
        const auto rank = static_cast<Py_ssize_t>(shape.size());
        PyObject* const items = PyTuple_New(rank);
        for (Py_ssize_t axis = 0; items != nullptr && axis < rank; ++axis)
            PyTuple_SET_ITEM(items, rank - 1 - axis, PyLong_FromLongLong(shape[axis]));
        return items;
    }
};

}  // namespace nanobind::detail
