#include "runtime/lapack.hpp"

#include "base/error.hpp"
#include "base/library.hpp"
#include "base/number.hpp"
#include "runtime/allocator.hpp"
#include "runtime/thread_pool.hpp"

#include <algorithm>
#include <memory>
#include <thread>

namespace flashover::runtime {
namespace {

// From cblas.h. Each of the last three is followed by its opposite.
constexpr int column_major = 102, plain = 111, upper = 121, not_unit = 131, on_left = 141;

const Library& openblas() {
    static const auto* const library =
        new Library({"libopenblas.so.0"}, "OpenBLAS, which works on matrices on the CPU");
    static void (*const set_threads)(int) = (*library)["openblas_set_num_threads"];
    // Setting the count is not safe beside another thread's call.
    static std::atomic<int> told = 0;
    if (const int count = thread_count(); told.exchange(count) != count) set_threads(count);
    return *library;
}

/// OpenBLAS has a fixed number of work areas, and ends the process when callers outnumber them.
class Turn {
public:
    Turn() {
        constexpr int most_callers = 64;
        while (++callers > most_callers) {
            --callers;
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() { --callers; }

private:
    static inline std::atomic<int> callers = 0;
};

const Library& lapacke() {
    openblas();
    static const auto* const library =
        new Library({"liblapacke.so.3"}, "LAPACKE, which factorises matrices on the CPU");
    return *library;
}

char letter_of(DType type) { return "scdz"[static_cast<int>(type)]; }

/// A function of CBLAS or LAPACKE. Their types differ only in what their pointers point to.
struct Function {
    Library::Symbol symbol;

    template <typename Result = int, typename... Arguments>
    Result call(Arguments... arguments) const {
        Result (*function)(int, Arguments...) = symbol;
        const Turn turn;
        return function(column_major, arguments...);
    }
};

/// CBLAS takes a real factor by value, and a complex one by address.
template <typename Use>
void with_one_and_zero(DType type, Use use) {
    static constexpr std::complex<float> single_one = 1;
    static constexpr std::complex<double> double_one = 1, zero = 0;
    if (type == DType::F32) return use(1.0F, 0.0F);
    if (type == DType::F64) return use(1.0, 0.0);
    use(type == DType::C32 ? static_cast<const void*>(&single_one) : &double_one, &zero);
}

/// Memory that is taken once for a whole batch, and not cleared.
class Scratch {
public:
    explicit Scratch(Allocator* pool) : pool_(pool) {}

    void* operator()(int64_t count, DType type) {
        const int64_t bytes = count * size_of(type);
        if (pool_ != nullptr && pooled_.handle() == nullptr) pooled_ = Buffer(*pool_, bytes);
        if (pool_ == nullptr && !own_) own_ = std::make_unique_for_overwrite<std::byte[]>(bytes);
        return own_ ? own_.get() : pooled_.handle();
    }

private:
    Allocator* pool_;
    Buffer pooled_;
    std::unique_ptr<std::byte[]> own_;
};

/// A real matrix's conjugate eigenvectors come as two columns: their real and imaginary parts.
template <typename Real>
void unpack_pairs(int64_t size, const void* packed, void* all_values, void* all_vectors) {
    const Real *real = static_cast<const Real*>(packed), *imaginary = real + size;
    auto* values = static_cast<std::complex<Real>*>(all_values);
    auto* vectors = static_cast<std::complex<Real>*>(all_vectors);
    for (int64_t column = 0; column < size; ++column) {
        values[column] = {real[column], imaginary[column]};
        if (vectors == nullptr) continue;
        const Real* own = imaginary + size + column * size;
        const bool is_first = imaginary[column] > 0 && column + 1 < size;
        const bool is_second = imaginary[column] < 0 && column > 0;
        for (int64_t row = 0; row < size; ++row)
            vectors[column * size + row] = is_first    ? std::complex(own[row], own[row + size])
                                           : is_second ? std::complex(own[row - size], -own[row])
                                                       : own[row];
    }
}

/// LAPACKE's plainer functions would allocate for each matrix, and refuse a NaN.
class Lapack {
public:
    Lapack(const Factoring& job, Allocator* pool)
        : job_(job),
          function_{lapacke()[fmt::format("LAPACKE_{}{}_work", letter_of(job.type),
                                          job.routine == Routine::Svd ? "gesdd" : job.name())]},
          work_(pool), reals_(pool), integers_(pool) {}

    /// Returns the status.
    int run(const std::array<void*, 5>& at) {
        const int rows = job_.rows, columns = job_.columns;
        switch (job_.routine) {
        case Routine::Lu: return function_.call(rows, columns, at[0], rows, at[1]);
        case Routine::SolveLu:
            return function_.call('N', rows, columns, at[1], rows, at[2], at[0], rows);
        case Routine::Cholesky: return function_.call(job_.is_upper ? 'U' : 'L', rows, at[0], rows);
        case Routine::Qr: return with_work(std::tuple(rows, columns, at[0], rows, at[1]));
        case Routine::FormQ:
            return with_work(std::tuple(rows, columns, job_.reflectors, at[0], rows, at[1]));
        case Routine::ApplyQ:
            return with_work(std::tuple('L', job_.use_letter(), rows, columns, job_.reflectors,
                                        at[1], rows, at[2], at[0], rows));
        case Routine::Svd: return svd(at);
        case Routine::SymmetricEigen: return symmetric_eigen(at);
        default: return eigen(at);
        }
    }

private:
    bool has_vectors() const { return job_.vectors != Vectors::None; }

    /// The workspace and its length go between `before` and `after`.
    template <typename Before, typename... After>
    int with_work(const Before& before, After... after) {
        auto call = [&](void* work, int length) {
            return std::apply(
                [&](auto... first) { return function_.call(first..., work, length, after...); },
                before);
        };
        if (work_length_ == 0) {
            std::complex<double> answer;
            if (const int status = call(&answer, -1); status != 0) return status;
            // The length comes back as a float, which may have been rounded down.
            const double length = Number::read(real_type(job_.type), &answer).value().real();
            work_length_ = static_cast<int>(std::min<double>(length * (1 + 1e-6) + 1, INT32_MAX));
        }
        return call(work_(work_length_, job_.type), work_length_);
    }

    int svd(const std::array<void*, 5>& at) {
        const int64_t tall = job_.rows, wide = job_.columns;
        const std::tuple before(job_.vectors_letter(), job_.rows, job_.columns, at[0], job_.rows,
                                at[1], at[2], job_.rows, at[3], job_.columns);
        void* integers = integers_(8 * wide, DType::S32);
        if (!is_complex(job_.type)) return with_work(before, integers);
        const int64_t reals =
            wide * (has_vectors() ? std::max(5 * wide, 2 * (tall + wide)) + 7 : 7);
        return with_work(before, reals_(reals, real_type(job_.type)), integers);
    }

    int symmetric_eigen(const std::array<void*, 5>& at) {
        const int size = job_.rows, integer_count = 3 + 5 * size;
        const std::tuple before(has_vectors() ? 'V' : 'N', 'L', size, at[0], size, at[1]);
        void* integers = integers_(integer_count, DType::S32);
        if (!is_complex(job_.type)) return with_work(before, integers, integer_count);
        const int reals = has_vectors() ? 1 + size * (5 + 2 * size) : size;
        return with_work(before, reals_(reals, real_type(job_.type)), reals, integers,
                         integer_count);
    }

    int eigen(const std::array<void*, 5>& at) {
        const int size = job_.rows;
        const char wanted = has_vectors() ? 'V' : 'N';
        void* const unused = nullptr;
        if (is_complex(job_.type))
            return with_work(
                std::tuple('N', wanted, size, at[0], size, at[1], unused, 1, at[2], size),
                reals_(2 * size, real_type(job_.type)));
        const int64_t column = int64_t{size} * size_of(job_.type);
        auto* packed =
            static_cast<char*>(reals_(int64_t{size} * (has_vectors() ? size + 2 : 2), job_.type));
        const int status =
            with_work(std::tuple('N', wanted, size, at[0], size, packed, packed + column, unused, 1,
                                 packed + 2 * column, size));
        const auto unpack = is_double(job_.type) ? unpack_pairs<double> : unpack_pairs<float>;
        if (status == 0) unpack(size, packed, at[1], at[2]);
        return status;
    }

    const Factoring& job_;
    Function function_;
    int work_length_ = 0;
    Scratch work_, reals_, integers_;
};

/// LAPACK's own function would leave a singular system as it was.
void solve_triangles(const Factoring& job) {
    const Function solve{openblas()[fmt::format("cblas_{}{}", letter_of(job.type), job.name())]};
    with_one_and_zero(job.type, [&](auto one, auto) {
        for (int64_t item = 0; item < job.batch; ++item) {
            const auto at = job.addresses(item);
            solve.call<void>(on_left, job.is_upper ? upper : upper + 1, plain,
                             job.is_unit ? not_unit + 1 : not_unit, job.rows, job.columns, one,
                             at[1], job.rows, at[0], job.rows);
            *static_cast<int*>(at[2]) = 0;
        }
    });
}

}  // namespace

void multiply_on_host(const MatrixProduct& product) {
    const Library& library = openblas();
    static const std::array<Function, 4> gemm{{{library["cblas_sgemm"]},
                                               {library["cblas_cgemm"]},
                                               {library["cblas_dgemm"]},
                                               {library["cblas_zgemm"]}}};
    auto use = [](const Matrix& matrix) { return plain + static_cast<int>(matrix.use); };
    auto stride = [](const Matrix& matrix) { return static_cast<int>(matrix.column_stride); };
    with_one_and_zero(product.type, [&](auto one, auto zero) {
        for (int item = 0; item < product.batch; ++item) {
            auto start = [&](const Matrix& matrix) {
                return static_cast<char*>(matrix.buffer) +
                       (matrix.offset + item * matrix.batch_stride) * size_of(product.type);
            };
            gemm.at(static_cast<size_t>(product.type))
                .call<void>(use(product.left), use(product.right), product.rows, product.columns,
                            product.depth, one, start(product.left), stride(product.left),
                            start(product.right), stride(product.right), zero,
                            start(product.result), stride(product.result));
        }
    });
}

void factorise_on_host(const Factoring& job, Allocator* pool) {
    if (job.routine == Routine::SolveTriangle) return solve_triangles(job);
    Lapack lapack(job, pool);
    for (int64_t item = 0; item < job.batch; ++item) {
        const auto at = job.addresses(item);
        *static_cast<int*>(at.at(job.operands.size() - 1)) = lapack.run(at);
    }
}

}  // namespace flashover::runtime
