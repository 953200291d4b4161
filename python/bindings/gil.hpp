// Running without Python's global lock.
#pragma once

#include <nanobind/nanobind.h>

#include <cxxabi.h>
#include <unistd.h>

namespace flashover::python {

/// As it shuts down, Python before 3.14 ends a daemon thread that asks for the GIL by unwinding its
/// stack. That would abort the process here, so the thread waits for the end instead.
[[noreturn]] inline void wait_for_exit() {
    for (;;) pause();
}

/// Releases the GIL for its scope.
class WithoutGil {
public:
    WithoutGil() : state_(PyEval_SaveThread()) {}
    WithoutGil(const WithoutGil&) = delete;
    WithoutGil& operator=(const WithoutGil&) = delete;
    ~WithoutGil() {
        try {
            PyEval_RestoreThread(state_);
        } catch (const abi::__forced_unwind&) {
            wait_for_exit();
        }
    }

private:
    PyThreadState* state_;
};

}  // namespace flashover::python
