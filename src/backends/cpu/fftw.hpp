// FFTW's plans for one contiguous line. It is loaded and never linked, because of its licence.
#pragma once

#include "runtime/fourier.hpp"

namespace flashover::backends::cpu {

/// Whether FFTW is installed in the precision of `type`.
bool has_fftw(DType type);

class LinePlan {
public:
    /// `transform` has one length, and no batch.
    explicit LinePlan(const runtime::Transform& transform);
    LinePlan(const LinePlan&) = delete;
    LinePlan& operator=(const LinePlan&) = delete;
    ~LinePlan();

    /// The lines are distinct, and aligned to 16 bytes. Any number of threads may call it at once.
    void operator()(const void* from, void* to) const { execute_(plan_, from, to); }

private:
    DType type_;
    void* plan_ = nullptr;
    void (*execute_)(void*, const void*, void*) = nullptr;
};

}  // namespace flashover::backends::cpu
