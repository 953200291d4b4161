#include "backends/cuda/solver.hpp"

#include "backends/cuda/toolkit.hpp"
#include "base/error.hpp"
#include "base/library.hpp"
#include "runtime/reclaim.hpp"

namespace flashover::backends::cuda {
namespace {

using runtime::Routine;

const Library& cusolver() {
    static const auto* const library =
        new Library(library_names("cusolver", 1), "cuSOLVER, which factorises matrices under CUDA");
    return *library;
}

/// The functions of the four types differ only in what their pointers point to.
template <typename... Arguments>
void call(const std::string& name, Arguments... arguments) {
    constexpr int allocation_failed = 2;
    int (*function)(Arguments...) = cusolver()["cusolverDn" + name];
    if (const int status = function(arguments...); status != 0)
        fail(status == allocation_failed ? Cause::Memory : Cause::Driver,
             "cuSOLVER: {} failed with the status {}", name, status);
}

class Solver {
public:
    Solver(runtime::Device& device, void* handle, const runtime::Factoring& job)
        : device_(device), handle_(handle), job_(job),
          name_(fmt::format("{}{}", "SCDZ"[static_cast<int>(job.type)], job.name())) {}

    void run(const std::array<void*, 5>& at) {
        constexpr int on_left = 0, plain = 0, lower = 0;
        const int rows = job_.rows, columns = job_.columns, count = job_.reflectors;
        void* status = at.at(job_.operands.size() - 1);
        switch (job_.routine) {
        case Routine::Lu:
            reserve(rows, columns, at[0], rows);
            return call(name_, handle_, rows, columns, at[0], rows, work_.handle(), at[1], status);
        case Routine::SolveLu:
            return call(name_, handle_, plain, rows, columns, at[1], rows, at[2], at[0], rows,
                        status);
        case Routine::Cholesky: return with_work(status, job_.is_upper ? 1 : 0, rows, at[0], rows);
        case Routine::Qr:
            reserve(rows, columns, at[0], rows);
            return call(name_, handle_, rows, columns, at[0], rows, at[1], work_.handle(), length_,
                        status);
        case Routine::FormQ: return with_work(status, rows, columns, count, at[0], rows, at[1]);
        case Routine::ApplyQ: {
            const int use = job_.use_letter() == 'N' ? plain : job_.use_letter() == 'T' ? 1 : 2;
            return with_work(status, on_left, use, rows, columns, count, at[1], rows, at[2], at[0],
                             rows);
        }
        case Routine::Svd: {
            reserve(rows, columns);
            const auto wanted = static_cast<signed char>(job_.vectors_letter());
            const runtime::Buffer unconverged(device_.allocator, columns * int64_t{sizeof(double)});
            return call(name_, handle_, wanted, wanted, rows, columns, at[0], rows, at[1], at[2],
                        rows, at[3], columns, work_.handle(), length_, unconverged.handle(),
                        status);
        }
        default:
            return with_work(status, job_.vectors == runtime::Vectors::None ? 0 : 1, lower, rows,
                             at[0], rows, at[1]);
        }
    }

private:
    /// Takes a workspace for the whole batch.
    template <typename... Arguments>
    void reserve(Arguments... arguments) {
        if (work_.handle() != nullptr) return;
        call(name_ + "_bufferSize", handle_, arguments..., &length_);
        if (length_ < 0)
            fail(Cause::Size, "cuSOLVER's workspace for a matrix of {} by {} overflows 32 bits",
                 job_.rows, job_.columns);
        work_ = runtime::Buffer(device_.allocator, (length_ + int64_t{1}) * size_of(job_.type));
    }

    /// For the routines whose arguments are those of their workspace's query.
    template <typename... Arguments>
    void with_work(void* status, Arguments... arguments) {
        reserve(arguments...);
        call(name_, handle_, arguments..., work_.handle(), length_, status);
    }

    runtime::Device& device_;
    void* handle_;
    const runtime::Factoring& job_;
    std::string name_;
    runtime::Buffer work_;
    int length_ = 0;
};

}  // namespace

void run_solver(runtime::Device& device, void*& handle, const runtime::Factoring& job) {
    void* stream = device.native().queue;
    if (handle == nullptr) {
        void* made = nullptr;
        with_room(device, [&] { call("Create", &made); });
        call("SetStream", made, stream);
        handle = made;
    }
    Solver solver(device, handle, job);
    for (int64_t item = 0; item < job.batch; ++item) solver.run(job.addresses(item));
}

}  // namespace flashover::backends::cuda
