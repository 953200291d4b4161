// What a device's vendor libraries do with dense matrices of f32, f64, c32 and c64.
#pragma once

#include "base/dtype.hpp"

#include <vector>

namespace flashover::runtime {

class Device;

/// A column-major matrix, or a batch of them `batch_stride` elements apart.
struct Matrix {
    enum class Use { Plain, Transposed, Adjoint };

    void* buffer = nullptr;
    int64_t offset = 0;
    int64_t column_stride = 0;
    int64_t batch_stride = 0;
    Use use = Use::Plain;
};

/// result = left * right, where `depth` is the length that they share. Sizes fit 32 bits.
struct MatrixProduct {
    DType type = DType::F32;
    int rows = 0, columns = 0, depth = 0, batch = 1;
    Matrix left, right, result;
};

/// The operands of each are listed in order. It overwrites the first, and a last one follows that
/// takes LAPACK's s32 status. Swaps and reflectors are in LAPACK's forms too.
enum class Routine {
    Lu,              // the matrix, swaps
    SolveLu,         // right sides, factors, swaps
    SolveTriangle,   // right sides, the triangle
    Cholesky,        // the matrix
    Qr,              // the matrix, scales
    FormQ,           // reflectors, scales
    ApplyQ,          // right sides, reflectors, scales
    Svd,             // a matrix that is not wide, values, left vectors, right vectors as rows
    SymmetricEigen,  // the lower triangle, which becomes the vectors; values
    Eigen,           // the matrix, complex values, complex vectors
};

/// Which singular vectors or eigenvectors are wanted.
enum class Vectors { None, Thin, Full };

/// One routine on a batch of dense matrices, none of them empty.
struct Factoring {
    struct Operand {
        void* buffer = nullptr;
        int64_t offset = 0, item_bytes = 0;
        bool is_read = false, is_written = false;
    };

    Routine routine = Routine::Lu;
    bool is_upper = false, is_unit = false, is_adjoint = false;
    Vectors vectors = Vectors::None;
    int reflectors = 0;

    DType type = DType::F32;
    int rows = 0, columns = 0;  // of the first operand
    int64_t batch = 1;
    std::vector<Operand> operands;

    /// For buffers that are addresses. Operands that it lacks are null.
    std::array<void*, 5> addresses(int64_t item) const;

    /// The routine's name in LAPACK, without the letter of its type.
    const char* name() const;

    /// LAPACK's letters for the vectors of an SVD, and for the way that Q is applied.
    char vectors_letter() const { return "NSA"[static_cast<int>(vectors)]; }
    char use_letter() const { return !is_adjoint ? 'N' : is_complex(type) ? 'C' : 'T'; }
};

class LinearAlgebra {
public:
    virtual ~LinearAlgebra() = default;

    /// Asked of a floating type, and of the most elements that a buffer would have. The sums of f16
    /// must be in f32.
    virtual bool multiplies(DType type, int64_t) const { return type != DType::F16; }
    virtual void multiply(const MatrixProduct& product) = 0;

    /// False, with nothing done, if it lacks the routine.
    virtual bool factorise(const Factoring&) { return false; }
};

/// Refuses a matrix whose size or workspace would overflow the libraries' 32-bit counts.
void check_limits(const Factoring& job, int64_t rows, int64_t columns);

/// By the device's library, or else on the host.
void factorise(Device& device, const Factoring& job);

/// Whether the libraries that factorise on this device can be loaded.
bool can_factorise(Device& device);

}  // namespace flashover::runtime
