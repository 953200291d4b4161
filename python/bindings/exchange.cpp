// Elements to and from other libraries: copies through the buffer protocol, and loans by DLPack.
#include "bindings.hpp"
#include "plan/host.hpp"

#include <nanobind/stl/pair.h>

#include <unistd.h>

namespace flashover::python {
namespace {

/// The contents of a row-major buffer of a known size.
class HostMemory {
public:
    HostMemory(nb::handle object, int64_t bytes, int flags) {
        if (PyObject_GetBuffer(object.ptr(), &view_, flags) < 0) throw nb::python_error();
        if (view_.len == bytes) return;
        PyBuffer_Release(&view_);
        fail(Cause::Size, "the buffer does not have the {} bytes of the array", bytes);
    }
    HostMemory(const HostMemory&) = delete;
    HostMemory& operator=(const HostMemory&) = delete;
    ~HostMemory() { PyBuffer_Release(&view_); }

    void* data() const { return view_.buf; }

private:
    Py_buffer view_{};
};

// DLPack's structures, as its ABI lays them out.
struct Tensor {
    void* data = nullptr;
    int32_t device_type = 0, device_id = 0, rank = 0;
    uint8_t code = 0, bits = 0;
    uint16_t lanes = 1;
    int64_t *shape = nullptr, *strides = nullptr;
    uint64_t byte_offset = 0;
};

struct Unversioned {
    static constexpr const char *fresh = "dltensor", *used = "used_dltensor";

    Tensor tensor;
    void* context = nullptr;
    void (*deleter)(Unversioned*) = nullptr;
};

struct Versioned {
    static constexpr const char *fresh = "dltensor_versioned", *used = "used_dltensor_versioned";
    static constexpr uint64_t read_only = 1, is_copied = 2;

    uint32_t major = 1, minor = 0;
    void* context = nullptr;
    void (*deleter)(Versioned*) = nullptr;
    uint64_t flags = 0;
    Tensor tensor;
};

uint8_t code_of(DType type) {
    if (type == DType::B8) return 6;
    if (is_floating(type)) return is_complex(type) ? 5 : 2;
    return is_signed_integer(type) ? 0 : 1;
}

DType type_of(const Tensor& tensor) {
    for (int number = 0; number < dtype_count; ++number) {
        const auto type = static_cast<DType>(number);
        if (code_of(type) == tensor.code && 8 * size_of(type) == tensor.bits && tensor.lanes == 1)
            return type;
    }
    throw nb::buffer_error(fmt::format("arrays have no type with DLPack's code {} and {} bits",
                                       tensor.code, tensor.bits)
                               .c_str());
}

template <typename Managed>
nb::object make_capsule(One x, ops::Loan loan, std::pair<int, int> place, Managed managed) {
    struct Export {
        Managed managed;
        ops::Loan loan;
    };
    auto* const held = new Export{managed, std::move(loan)};
    Layout& layout = held->loan.layout;
    std::ranges::reverse(layout.shape);
    std::ranges::reverse(layout.strides);
    // Some consumers ignore the offset, so it is used only with a handle.
    const int64_t bytes = layout.offset * size_of(x.type());
    const int64_t apart = x.device().memory == runtime::Memory::Handles ? bytes : 0;
    held->managed.tensor = {static_cast<char*>(held->loan.address) + (bytes - apart),
                            place.first,
                            place.second,
                            x.rank(),
                            code_of(x.type()),
                            static_cast<uint8_t>(8 * size_of(x.type())),
                            1,
                            layout.shape.data(),
                            layout.strides.data(),
                            static_cast<uint64_t>(apart)};
    held->managed.context = held;
    held->managed.deleter = [](Managed* self) { delete static_cast<Export*>(self->context); };
    return nb::steal(PyCapsule_New(&held->managed, Managed::fresh, [](PyObject* capsule) {
        if (PyCapsule_IsValid(capsule, Managed::fresh) == 0) return;
        auto* const unused = static_cast<Managed*>(PyCapsule_GetPointer(capsule, Managed::fresh));
        unused->deleter(unused);
    }));
}

nb::object to_capsule(Variable& lender, std::pair<int, int> place, bool is_versioned,
                      bool is_copied) {
    require_usable(lender.read().device());
    ops::Loan loan = lender.in_turn(ops::lend);
    const Array x = lender.read();
    if (!is_versioned) return make_capsule(x, std::move(loan), place, Unversioned{});
    return make_capsule(x, std::move(loan), place,
                        Versioned{.flags = is_copied ? Versioned::is_copied : 0});
}

/// Borrowed memory that no array uses any more. A lender's deleter may take the GIL or free our own
/// arrays, so it cannot run where the memory was dropped.
class Returns {
public:
    static void add(std::function<void()> give_back) {
        const std::lock_guard lock(only().mutex_);
        only().waiting_.push_back(std::move(give_back));
        if (only().waiting_.size() == 1 && Py_IsInitialized() != 0) Py_AddPendingCall(run, nullptr);
    }

    static int run(void*) {
        std::unique_lock lock(only().mutex_);
        const auto due = std::exchange(only().waiting_, {});
        lock.unlock();
        return guarded(-1, [&] {
            for (const auto& give_back : due) give_back();
            return 0;
        });
    }

private:
    static Returns& only() {
        static auto* const returns = new Returns;
        return *returns;
    }

    std::mutex mutex_;
    std::vector<std::function<void()>> waiting_;
};

template <typename Managed>
Array consume(nb::handle capsule, Managed* managed, runtime::Device& device) {
    const Tensor& tensor = managed->tensor;
    const DType type = type_of(tensor);
    ops::Loan loan;
    Layout& layout = loan.layout;
    auto reversed = [&](const int64_t* values) {
        return Shape(std::reverse_iterator(values + tensor.rank), std::reverse_iterator(values));
    };
    layout.shape = reversed(tensor.shape);
    layout.strides =
        tensor.strides != nullptr ? reversed(tensor.strides) : dense_strides(layout.shape);
    layout.offset = -layout.span().low;
    loan.address =
        static_cast<char*>(tensor.data) + tensor.byte_offset - layout.offset * size_of(type);
    PyCapsule_SetName(capsule.ptr(), Managed::used);
    loan.keeper = {managed, [&device, process = getpid()](Managed* done) {
                       Returns::add([&device, process, done] {
                           // Kernels may still be reading it.
                           if (process == getpid()) device.synchronize();
                           if (done->deleter != nullptr) done->deleter(done);
                       });
                   }};
    return ops::borrow(device, type, loan);
}

/// Also says whether the array may be written.
std::pair<Array, bool> from_capsule(nb::handle capsule, runtime::Device& device) {
    // Python makes pending calls only on its main thread, which may be waiting.
    if (Returns::run(nullptr) < 0) throw nb::python_error();
    const bool is_versioned = PyCapsule_IsValid(capsule.ptr(), Versioned::fresh) != 0;
    void* const pointer =
        PyCapsule_GetPointer(capsule.ptr(), is_versioned ? Versioned::fresh : Unversioned::fresh);
    if (pointer == nullptr) throw nb::python_error();
    if (!is_versioned) return {consume(capsule, static_cast<Unversioned*>(pointer), device), true};
    auto* const managed = static_cast<Versioned*>(pointer);
    if (managed->major != 1) throw nb::buffer_error("only version 1 of DLPack is understood");
    return {consume(capsule, managed, device), (managed->flags & Versioned::read_only) == 0};
}

const Part part([](nb::module_& core) {
    core.def("from_host",
             [](nb::handle buffer, const Shape& shape, DType type, runtime::Device& device) {
                 check_shape(shape);
                 const HostMemory memory(buffer, elements(shape) * size_of(type), PyBUF_SIMPLE);
                 const WithoutGil release;
                 return plan::from_host(device, type, shape, memory.data());
             });
    core.def("to_host", [](One x, nb::handle buffer) {
        require_usable(x.device());
        const HostMemory memory(buffer, x.elements() * size_of(x.type()), PyBUF_WRITABLE);
        const WithoutGil release;
        plan::to_host(x, memory.data());
    });
    core.def("to_device", released(plan::to_device));
    core.def("to_capsule", to_capsule);
    core.def("from_capsule", from_capsule);
});

}  // namespace
}  // namespace flashover::python
