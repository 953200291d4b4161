#include "runtime/linear_algebra.hpp"

#include "base/error.hpp"
#include "runtime/device.hpp"
#include "runtime/lapack.hpp"

namespace flashover::runtime {

std::array<void*, 5> Factoring::addresses(int64_t item) const {
    std::array<void*, 5> found{};
    for (size_t number = 0; const Operand& operand : operands)
        found.at(number++) =
            static_cast<char*>(operand.buffer) + operand.offset + item * operand.item_bytes;
    return found;
}

const char* Factoring::name() const {
    const bool is_real = !is_complex(type);
    switch (routine) {
    case Routine::Lu: return "getrf";
    case Routine::SolveLu: return "getrs";
    case Routine::SolveTriangle: return "trsm";
    case Routine::Cholesky: return "potrf";
    case Routine::Qr: return "geqrf";
    case Routine::FormQ: return is_real ? "orgqr" : "ungqr";
    case Routine::ApplyQ: return is_real ? "ormqr" : "unmqr";
    case Routine::Svd: return "gesvd";
    case Routine::SymmetricEigen: return is_real ? "syevd" : "heevd";
    case Routine::Eigen: break;
    }
    return "geev";
}

void check_limits(const Factoring& job, int64_t rows, int64_t columns) {
    if (rows * columns > INT32_MAX)
        fail(Cause::Size,
             "a matrix of {} by {} has more than the {} elements that can be factorised", rows,
             columns, INT32_MAX);
    // Divide and conquer takes a workspace of 5 n^2 for an SVD, and of 2 n^2 for eigenvectors.
    const int64_t most = job.vectors == Vectors::None             ? INT32_MAX
                         : job.routine == Routine::Svd            ? 20000
                         : job.routine == Routine::SymmetricEigen ? 32000
                                                                  : INT32_MAX;
    if (std::min(rows, columns) > most)
        fail(Cause::Size, "a matrix of {} by {} has more than the {} vectors that can be found",
             rows, columns, most);
}

void factorise(Device& device, const Factoring& job) {
    if (device.linear_algebra != nullptr && device.linear_algebra->factorise(job)) return;
    if (device.memory == Memory::Host) return factorise_on_host(job, &device.allocator);
    Factoring staged = job;
    std::vector<std::vector<std::byte>> copies;
    for (Factoring::Operand& operand : staged.operands) {
        const int64_t bytes = operand.item_bytes * job.batch;
        void* copy = copies.emplace_back(bytes).data();
        if (operand.is_read) device.download(copy, operand.buffer, operand.offset, bytes);
        operand.buffer = copy;
        operand.offset = 0;
    }
    factorise_on_host(staged);
    for (size_t number = 0; const std::vector<std::byte>& copy : copies) {
        const Factoring::Operand& operand = job.operands[number++];
        if (operand.is_written && !copy.empty())
            device.upload(operand.buffer, copy.data(), std::ssize(copy));
    }
}

bool can_factorise(Device& device) try {
    factorise(device, {.rows = 1, .columns = 1, .batch = 0});
    return true;
} catch (const Error& error) {
    if (error.cause() != Cause::Library) throw;
    return false;
}

}  // namespace flashover::runtime
