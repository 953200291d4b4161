// The Array type, plain indices, and writes. The package adds the other methods.
#include "bindings.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/shape/indexing.hpp"
#include "ops/shape/shape.hpp"
#include "plan/exposure.hpp"
#include "plan/views.hpp"

#include <ranges>

namespace flashover::python {
namespace {

PyTypeObject* array_type = nullptr;

/// What a key of integers, slices, None and an ellipsis chooses.
struct Region {
    ops::Slices slices;  // one for each axis of the array
    plan::View view;     // which drops the axes of integers, and adds those of None
};

bool is_integer(nb::handle item) {
    return PyLong_CheckExact(item.ptr()) ||
           (PyIndex_Check(item.ptr()) != 0 && !PyBool_Check(item.ptr()) &&
            !PySequence_Check(item.ptr()) && !is_array(item));
}

ops::Slice slice_of(nb::handle item, int64_t length) {
    if (PySlice_Check(item.ptr())) {
        Py_ssize_t first = 0, stop = 0, step = 0;
        if (PySlice_Unpack(item.ptr(), &first, &stop, &step) < 0) throw nb::python_error();
        const int64_t count = PySlice_AdjustIndices(length, &first, &stop, step);
        return {count > 0 ? first : 0, count, count > 1 ? step : 1};
    }
    const int64_t index = PyNumber_AsSsize_t(item.ptr(), PyExc_IndexError);
    if (index == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
    if (index < -length || index >= length)
        throw std::out_of_range(
            fmt::format("the index {} is out of range for an axis of length {}", index, length));
    return {index < 0 ? index + length : index, 1};
}

/// Null if the key holds anything else.
std::optional<Region> region_of(const Shape& shape, nb::handle key) {
    SmallVector<nb::handle, 8> items;
    if (PyTuple_Check(key.ptr()))
        for (nb::handle item : nb::borrow<nb::tuple>(key)) items.push_back(item);
    else
        items.push_back(key);
    int spare = count_of(shape), ellipses = 0;
    for (nb::handle item : items) {
        if (item.is(Py_Ellipsis))
            ++ellipses;
        else if (PySlice_Check(item.ptr()) || is_integer(item))
            --spare;
        else if (!item.is_none())
            return std::nullopt;
    }
    if (ellipses > 1) throw std::out_of_range("an index may have only one ellipsis");
    if (spare < 0)
        throw std::out_of_range(fmt::format("there are {} indices for an array of {} axes",
                                            count_of(shape) - spare, shape.size()));
    if (ellipses == 0) items.emplace_back(Py_Ellipsis);

    Region region;
    for (nb::handle item : std::ranges::reverse_view(items)) {
        if (item.is_none()) {
            region.view.add(1, -1);
            continue;
        }
        for (int left = item.is(Py_Ellipsis) ? spare : 1; left > 0; --left) {
            const int axis = count_of(region.slices);
            const ops::Slice slice =
                item.is(Py_Ellipsis) ? ops::Slice{0, shape[axis]} : slice_of(item, shape[axis]);
            region.slices.push_back(slice);
            region.view.offsets.push_back(slice.first);
            if (!is_integer(item)) region.view.add(slice.count, axis, slice.step);
        }
    }
    return region;
}

constexpr const char* indexing = "flashover._indexing";

PyObject* get_item(PyObject* self, PyObject* key) {
    return guarded<PyObject*>(nullptr, [&] {
        const Array x = array_in(self);
        const std::optional<Region> region = region_of(x.shape(), key);
        nb::object result =
            region ? wrap(plan::view(x, region->view)) : call_package(indexing, "read", self, key);
        return result.release().ptr();
    });
}

/// With the region's shape, and an extent of 1 again where the key has an integer.
Array fitted(const Array& value, const Region& region) {
    Shape own = value.shape(), shape;
    while (own.size() > region.view.shape.size() && own.back() == 1) own.pop_back();
    if (broadcast_shapes(region.view.shape, own) != region.view.shape)
        fail(Cause::Size, "values of shape {} do not fit a region of shape {}",
             to_string(value.shape()), to_string(region.view.shape));
    shape.resize(region.slices.size(), 1);
    for (int axis = 0; axis < count_of(own); ++axis)
        if (region.view.axes[axis] >= 0) shape[region.view.axes[axis]] = own[axis];
    return plan::reshape(value, shape);
}

int set_item(PyObject* self, PyObject* key, PyObject* given) {
    return guarded(-1, [&] {
        if (given == nullptr) fail(Cause::Type, "elements of an array cannot be deleted");
        require_usable(array_in(self).device());
        const nb::object value =
            is_array(given) ? nb::borrow(given) : call_package(indexing, "as_values", self, given);
        const std::optional<Region> region = region_of(array_in(self).shape(), key);
        if (!region) {
            call_package(indexing, "write", self, key, value);
            return 0;
        }
        variable_in(self).in_turn([&region, values = array_in(value)](Array& x) {
            const Array converted = fitted(convert(values, x.type()), *region);
            ops::prepare_write(x);
            ops::assign(x, region->slices, converted);
        });
        return 0;
    });
}

void write_whole(Array& target, Array value) {
    ops::prepare_write(target);
    if (plan::is_exposed(target))
        ops::assign(target, {}, value);
    else
        target = std::move(value);
}

/// One value wherever a mask of the target's shape holds. It can fuse.
void fill_where(Variable& target, One mask, One value) {
    require_usable(mask.device());
    target.in_turn(
        [&](Array& x) { write_whole(x, ops::select(mask, convert(value, x.type()), x)); });
}

/// Calls `write` with the array, or a stand-in for it, and with values that it cannot change.
template <typename Write>
void write_at_indices(Variable& target, One given, Write write) {
    require_usable(given.device());
    target.in_turn([&](Array& x) {
        const Array values = convert(plan::is_exposed(given) ? plan::copy(given) : given, x.type());
        ops::prepare_write(x);
        if (!plan::is_exposed(x) || is_dense(x.shape(), x.node()->layout().strides))
            return write(x, values);
        // A scatter would move strided memory to a dense buffer, which its lender cannot see.
        Array changed = plan::copy(x);
        write(changed, values);
        write_whole(x, std::move(changed));
    });
}

/// At flat indices.
void scatter(Variable& target, One places, One given) {
    write_at_indices(target, given,
                     [&](Array& x, One values) { ops::scatter(x, {places}, values); });
}

/// At a key of slices, of which one gives way to a vector of indices. Whole lines move at once.
void put(Variable& target, nb::handle key, int64_t axis, One places, One given) {
    const Shape shape = target.read().shape();
    const std::optional<Region> region = region_of(shape, key);
    if (!region) fail(Cause::Argument, "{} is not a key of slices", nb::repr(key).c_str());
    ops::Choices choices;
    for (const ops::Slice& slice : region->slices) choices.push_back({slice});
    const int along = core_axis(axis, count_of(shape));
    choices[along] = released(ops::Choice::of_indices)(places, shape[along]);
    write_at_indices(target, given, [&](Array& x, One values) {
        ops::put(x, shape, choices, ops::with_rank(values, x.rank()));
    });
}

/// A plain C function, because loops of tiny steps call it in each.
PyObject* evaluate(PyObject*, PyObject* const* objects, Py_ssize_t count) {
    return guarded<PyObject*>(nullptr, [&] {
        SmallVector<Array> arrays;
        for (nb::handle object : std::span(objects, count)) {
            if (!is_array(object))
                fail(Cause::Type, "eval takes arrays, not {}", nb::inst_name(object).c_str());
            Array x = array_in(object);
            require_usable(x.device());
            if (!plan::is_exposed(x)) arrays.push_back(std::move(x));
        }
        {
            const WithoutGil release;
            plan::evaluate({arrays.data(), arrays.size()});
        }
        return Py_NewRef(Py_None);
    });
}

}  // namespace

bool is_array(nb::handle object) { return Py_TYPE(object.ptr()) == array_type; }

nb::object wrap(Array array) {
    nb::object object = nb::inst_alloc(reinterpret_cast<PyObject*>(array_type));
    new (nb::inst_ptr<Variable>(object)) Variable(std::move(array));
    nb::inst_mark_ready(object);
    return object;
}

void Variable::overwrite(Array value) {
    if (is_idle() && !plan::is_exposed(array_))
        array_ = std::move(value);
    else
        in_turn([&](Array& target) { write_whole(target, std::move(value)); });
}

void bind_array(nb::module_& core) {
    std::vector<PyType_Slot> slots = operator_slots();
    // An object that Python made itself would hold no array.
    newfunc refuse = [](PyTypeObject*, PyObject*, PyObject*) {
        return PyErr_Format(PyExc_TypeError, "make an array with a function, such as asarray");
    };
    slots.insert(slots.end(), {{Py_mp_subscript, reinterpret_cast<void*>(get_item)},
                               {Py_mp_ass_subscript, reinterpret_cast<void*>(set_item)},
                               {Py_tp_new, reinterpret_cast<void*>(refuse)},
                               {0, nullptr}});
    nb::class_<Variable> type(core, "Array", nb::type_slots(slots.data()), nb::is_final(),
                              "Elements of one data type on one device, computed when needed.");
    array_type = reinterpret_cast<PyTypeObject*>(type.ptr());
    type.def_prop_ro("shape", [](One x) { return x.shape(); })
        .def_prop_ro("ndim", [](One x) { return x.rank(); })
        .def_prop_ro("size", [](One x) { return x.elements(); })
        .def_prop_ro("dtype", [](One x) { return x.type(); })
        .def_prop_ro(
            "device", [](One x) { return &x.device(); }, nb::rv_policy::reference);
    core.def("fill_where", fill_where);
    core.def("scatter", scatter);
    core.def("put", put);
    static PyMethodDef eval{"eval",
                            reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(evaluate)),
                            METH_FASTCALL,
                            "eval(*arrays)\n--\n\nComputes and stores the arrays in one plan. It "
                            "does not wait for a GPU."};
    core.attr("eval") = nb::steal(PyCFunction_New(&eval, nullptr));
}

}  // namespace flashover::python
