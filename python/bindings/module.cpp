// The module, and its data types, devices and errors.
#include "backends/backends.hpp"
#include "bindings.hpp"

#include <nanobind/stl/string.h>

#include <pthread.h>

#include <charconv>

namespace flashover::python {
namespace {

using backends::Backend;

constexpr std::array<std::pair<Backend, std::string_view>, 4> backend_names{
    {{Backend::Cpu, "cpu"},
     {Backend::Cuda, "cuda"},
     {Backend::OpenCl, "opencl"},
     {Backend::OneApi, "oneapi"}}};

// The GIL guards these.
std::array<PyObject*, dtype_count> dtype_objects;
runtime::Device* default_device = nullptr;
bool has_started_driver = false, has_inherited_driver = false;

void require_own_drivers() {
    if (has_inherited_driver)
        fail(Cause::Driver,
             "only the CPU works in this process, because it was forked after a GPU driver had "
             "started, and drivers do not survive that; use the 'spawn' start method");
}

const backends::Devices& devices_of(Backend backend) {
    if (backend != Backend::Cpu) require_own_drivers();
    const backends::Devices& found = backends::devices(backend);
    has_started_driver = has_started_driver || backend != Backend::Cpu;
    return found;
}

std::string backend_of(const runtime::Device& device) {
    return std::string(std::ranges::find(backend_names, Backend{device.description.backend},
                                         &decltype(backend_names)::value_type::first)
                           ->second);
}

std::string label(const runtime::Device& device) {
    return fmt::format("{}:{}", backend_of(device), device.description.index);
}

runtime::Device& device_named(const std::string& text) {
    const size_t colon = std::min(text.find(':'), text.size());
    size_t index = 0;
    const char* const end = text.data() + text.size();
    const auto read = std::from_chars(std::min(text.data() + colon + 1, end), end, index);
    const bool is_well_formed = colon == text.size() || (read.ec == std::errc() && read.ptr == end);
    for (const auto& [backend, name] : backend_names) {
        if (!is_well_formed || text.compare(0, colon, name) != 0) continue;
        const backends::Devices& found = devices_of(backend);
        if (index >= found.size())
            fail(Cause::Argument, "there is no device '{}': {} has {}", text, name, found.size());
        return *found[index];
    }
    fail(Cause::Argument, "a device is cpu, cuda, opencl or oneapi, with an optional :N, not '{}'",
         text);
}

nb::tuple all_devices() {
    nb::list all;
    for (const auto& [backend, name] : backend_names) {
        if (backend != Backend::Cpu && (has_inherited_driver || !backends::is_present(backend)))
            continue;
        for (runtime::Device* device : devices_of(backend))
            all.append(nb::cast(device, nb::rv_policy::reference));
    }
    return nb::tuple(all);
}

/// The core writes a shape as [fastest ... slowest], and has short names for types.
std::string in_python_terms(const std::string& message) {
    nb::dict names;
    for (int type = 0; type < dtype_count; ++type)
        names[name(static_cast<DType>(type))] = dtype_name(static_cast<DType>(type));
    return nb::cast<std::string>(
        call_package("flashover._errors", "reword", nb::cast(message), names));
}

void raise_error(const Error& error) {
    PyObject* type = PyExc_RuntimeError;
    switch (error.cause()) {
    case Cause::Argument:
    case Cause::Size:
    case Cause::Batch:
    case Cause::Device:
    case Cause::MixedDevices: type = PyExc_ValueError; break;
    case Cause::Type:
    case Cause::MixedTypes:
    case Cause::NoDoubles: type = PyExc_TypeError; break;
    case Cause::Unsupported: type = PyExc_NotImplementedError; break;
    case Cause::Memory: type = PyExc_MemoryError; break;
    case Cause::File: PyErr_Format(PyExc_OSError, "%s", error.what()); return;
    default: break;
    }
    PyErr_SetString(type, in_python_terms(error.what()).c_str());
}

void bind_devices(nb::module_& core) {
    using runtime::Device;
    constexpr auto reference = nb::rv_policy::reference;
    nb::class_<Device>(core, "Device", "A processor and its memory. `device()` finds one by name.")
        .def_prop_ro("backend", backend_of, "'cpu', 'cuda', 'opencl' or 'oneapi'.")
        .def_prop_ro("index", [](const Device& self) { return self.description.index; })
        .def_prop_ro("name", [](const Device& self) { return self.description.name; })
        .def_prop_ro("has_float64", [](const Device& self) { return self.target.has_doubles; })
        .def("__str__", label)
        .def("__repr__", [](const Device& self) { return "device('" + label(self) + "')"; })
        .def(
            "__eq__", [](const Device& self, const Device& other) { return &self == &other; },
            nb::is_operator())
        .def("__hash__", [](const Device& self) { return reinterpret_cast<intptr_t>(&self); });
    core.def("device", device_of, "name"_a = nb::none(), reference,
             "The device with a name such as 'cpu' or 'cuda:1', or else the default one.");
    core.def("devices", all_devices);
    core.def(
        "set_default_device", [](nb::handle device) { default_device = &device_of(device); },
        "device"_a, "Chooses where arrays are made when no device is given, for all threads.");
    core.def(
        "synchronize",
        [](nb::handle name) {
            Device& device = device_of(name);
            const WithoutGil release;
            device.synchronize();
        },
        "device"_a = nb::none(), "Waits for all that has been launched on a device.");
}

}  // namespace

void Part::bind_all(nb::module_& core) {
    for (const Part* part = first_; part != nullptr; part = part->next_) part->bind_(core);
}

const char* dtype_name(DType type) {
    return std::array{"float32", "complex64", "float64", "complex128", "bool",
                      "int32",   "uint32",    "uint8",   "int64",      "uint64",
                      "int16",   "uint16",    "float16", "int8"}[static_cast<int>(type)];
}

nb::handle dtype_object(DType type) { return dtype_objects[static_cast<int>(type)]; }

DType dtype_of(nb::handle object) {
    auto found = std::ranges::find(dtype_objects, object.ptr());
    if (found == dtype_objects.end() && !object.is_none()) {
        const nb::object normal = nb::module_::import_("numpy").attr("dtype")(object);
        found = std::ranges::find_if(dtype_objects,
                                     [&](PyObject* own) { return normal.equal(nb::handle(own)); });
    }
    if (found == dtype_objects.end())
        fail(Cause::Type, "{} is not a data type that arrays can have", nb::repr(object).c_str());
    return static_cast<DType>(found - dtype_objects.begin());
}

runtime::Device& device_of(nb::handle object) {
    if (nb::isinstance<nb::str>(object)) return device_named(nb::cast<std::string>(object));
    if (object.is_none() && default_device == nullptr)
        default_device =
            devices_of(has_inherited_driver ? Backend::Cpu : backends::default_backend())[0];
    runtime::Device* device = default_device;
    if (!object.is_none() && !nb::try_cast(object, device))
        fail(Cause::Type, "{} is not a device or the name of one", nb::repr(object).c_str());
    require_usable(*device);
    return *device;
}

void require_usable(const runtime::Device& device) {
    if (device.memory != runtime::Memory::Host) require_own_drivers();
}

int core_axis(int64_t axis, int rank) {
    if (axis < -rank || axis >= rank) {
        const nb::object type = nb::module_::import_("numpy.exceptions").attr("AxisError");
        PyErr_SetObject(type.ptr(), type(axis, rank).ptr());
        throw nb::python_error();
    }
    return static_cast<int>(axis < 0 ? -1 - axis : rank - 1 - axis);
}

Axes core_axes(nb::handle axes, int rank) {
    Axes result;
    auto add = [&](nb::handle axis) {
        const Py_ssize_t number = PyNumber_AsSsize_t(axis.ptr(), nullptr);
        if (number == -1 && PyErr_Occurred() != nullptr) throw nb::python_error();
        result.push_back(core_axis(number, rank));
    };
    if (axes.is_none())
        for (int axis = 0; axis < rank; ++axis) result.push_back(axis);
    else if (nb::isinstance<nb::tuple>(axes) || nb::isinstance<nb::list>(axes))
        for (nb::handle axis : axes) add(axis);
    else
        add(axes);
    std::ranges::sort(result);
    if (std::ranges::adjacent_find(result) != result.end())
        fail(Cause::Argument, "{} names an axis twice", nb::repr(axes).c_str());
    return result;
}

void raise_current() noexcept {
    try {
        try {
            throw;
        } catch (const Error& error) {
            raise_error(error);
        }
    } catch (nb::python_error& error) {
        error.restore();
    } catch (const std::out_of_range& error) {
        PyErr_SetString(PyExc_IndexError, error.what());
    } catch (const std::overflow_error& error) {
        PyErr_SetString(PyExc_OverflowError, error.what());
    } catch (const std::bad_alloc&) {
        PyErr_NoMemory();
    } catch (const std::exception& error) {
        PyErr_SetString(PyExc_RuntimeError, error.what());
    }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro declares it
NB_MODULE(_core, core) {
    // Other libraries may hold arrays through DLPack until the process ends.
    nb::set_leak_warnings(false);
    nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
        try {
            std::rethrow_exception(thrown);
        } catch (const Error&) {
            raise_current();
        }
    });
    pthread_atfork([] { graph::mutex().lock(); }, [] { graph::mutex().unlock(); },
                   [] {
                       graph::mutex().unlock();
                       has_inherited_driver = has_started_driver;
                   });
    const nb::object make_dtype = nb::module_::import_("numpy").attr("dtype");
    for (int type = 0; type < dtype_count; ++type)
        dtype_objects[type] = make_dtype(dtype_name(static_cast<DType>(type))).release().ptr();
    core.attr("__version__") = FLASHOVER_VERSION;
    core.def("dtype", dtype_of, "name"_a.none());
    bind_devices(core);
    bind_array(core);
    Part::bind_all(core);
}

}  // namespace flashover::python
