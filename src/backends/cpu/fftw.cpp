#include "backends/cpu/fftw.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/optional_library.hpp"

namespace flashover::backends::cpu {
namespace {

struct Dimension {
    ptrdiff_t length, input_stride, output_stride;
};

struct Fftw {
    using PlanComplex = void* (*)(int, const Dimension*, int, const Dimension*, void*, void*, int,
                                  unsigned);
    using PlanReal = void* (*)(int, const Dimension*, int, const Dimension*, void*, void*,
                               unsigned);
    using Execute = void (*)(void*, const void*, void*);

    explicit Fftw(const char* precision) : suffix(precision) {}

    std::string suffix;
    Library library{{"libfftw3" + suffix + ".so.3"}, "FFTW"};
    PlanComplex plan_complex = symbol("plan_guru64_dft");
    PlanReal plan_from_real = symbol("plan_guru64_dft_r2c"),
             plan_to_real = symbol("plan_guru64_dft_c2r");
    Execute complex = symbol("execute_dft"), from_real = symbol("execute_dft_r2c"),
            to_real = symbol("execute_dft_c2r");
    void (*destroy)(void*) = symbol("destroy_plan");
    std::mutex planner;  // only execution is safe from several threads

    Library::Symbol symbol(const char* name) const { return library["fftw" + suffix + "_" + name]; }
};

template <bool IsDouble>
struct InPrecision : Fftw {
    InPrecision() : Fftw(IsDouble ? "" : "f") {}
};

Fftw* fftw(DType type) {
    if (is_double(type)) return runtime::load_if_installed<InPrecision<true>>();
    return runtime::load_if_installed<InPrecision<false>>();
}

}  // namespace

bool has_fftw(DType type) { return fftw(type) != nullptr; }

LinePlan::LinePlan(const runtime::Transform& transform) : type_(transform.type) {
    // An estimate takes microseconds, gives the same plan in every run, and looks only at the
    // arrays' addresses.
    constexpr unsigned preserve_input = 1U << 4, estimate = 1U << 6,
                       flags = preserve_input | estimate;
    alignas(64) std::array<std::byte, 64> from{}, to{};
    const Dimension line{transform.lengths[0], 1, 1};
    const bool is_forward = transform.direction == runtime::Direction::Forward;
    Fftw& library = *fftw(type_);
    const std::lock_guard lock(library.planner);
    if (transform.is_real) {
        const Fftw::PlanReal plan = is_forward ? library.plan_from_real : library.plan_to_real;
        plan_ = plan(1, &line, 0, nullptr, &from, &to, flags);
        execute_ = is_forward ? library.from_real : library.to_real;
    } else {
        plan_ = library.plan_complex(1, &line, 0, nullptr, &from, &to, is_forward ? -1 : 1, flags);
        execute_ = library.complex;
    }
    if (plan_ == nullptr) fail(Cause::Library, "FFTW has no plan for the length {}", line.length);
}

LinePlan::~LinePlan() {
    const std::lock_guard lock(fftw(type_)->planner);
    fftw(type_)->destroy(plan_);
}

}  // namespace flashover::backends::cpu
