// Running without Python's global lock.
#pragma once

#include <nanobind/nanobind.h>

#include <cxxabi.h>
#include <unistd.h>

namespace flashover::python {

/// Makes a call of Python's C interface that may take the GIL. As it shuts down, Python before 3.14
/// ends a daemon thread there by unwinding its stack, which would run destructors without the GIL
/// and abort. The thread waits for the process to end instead.
template <typename Call>
auto or_wait_for_exit(Call call) {
    try {
        return call();
    } catch (const abi::__forced_unwind&) {
        for (;;) pause();
    }
}

/// Releases the GIL for its scope.
class WithoutGil {
public:
    WithoutGil() : state_(PyEval_SaveThread()) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil() {
        or_wait_for_exit([&] { PyEval_RestoreThread(state_); });
    }

private:
    PyThreadState* state_;
};

/// Calls a function of the package, during which other threads take turns with the GIL.
template <typename... Objects>
nanobind::object call_package(const char* module, const char* name, const Objects&... arguments) {
    const nanobind::object function = nanobind::module_::import_(module).attr(name);
    PyObject* const result = or_wait_for_exit([&] {
        return PyObject_CallFunctionObjArgs(function.ptr(), nanobind::handle(arguments).ptr()...,
                                            nullptr);
    });
    if (result == nullptr) throw nanobind::python_error();
    return nanobind::steal(result);
}

}  // namespace flashover::python
