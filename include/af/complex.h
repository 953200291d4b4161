/* Complex numbers on the host, laid out as they are in arrays. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
#include <istream>
#include <ostream>

namespace af {

struct af_cfloat {
    float real, imag;
    af_cfloat(float real_part = 0, float imaginary_part = 0)
        : real(real_part), imag(imaginary_part) {}
};

struct af_cdouble {
    double real, imag;
    af_cdouble(double real_part = 0, double imaginary_part = 0)
        : real(real_part), imag(imaginary_part) {}
};

using cfloat = af_cfloat;
using cdouble = af_cdouble;

AFAPI float real(cfloat z);
AFAPI double real(cdouble z);
AFAPI float imag(cfloat z);
AFAPI double imag(cdouble z);

AFAPI float abs(const cfloat& z);
AFAPI double abs(const cdouble& z);
AFAPI cfloat conj(const cfloat& z);
AFAPI cdouble conj(const cdouble& z);

// clang-format off
/// Expands `X(op, Result, Left, Right)` for each pair of operands.
#define AF_FOR_EACH_COMPLEX_PAIR(X, op) \
    X(op, cfloat, cfloat, cfloat) X(op, cfloat, cfloat, double) X(op, cfloat, double, cfloat) \
    X(op, cdouble, cdouble, cdouble) X(op, cdouble, cdouble, double) \
    X(op, cdouble, double, cdouble) X(op, cdouble, cfloat, cdouble) X(op, cdouble, cdouble, cfloat)
// clang-format on

#define AF_DECLARE(op, Result, Left, Right) AFAPI Result operator op(const Left& a, const Right& b);
AF_FOR_EACH_COMPLEX_PAIR(AF_DECLARE, +)
AF_FOR_EACH_COMPLEX_PAIR(AF_DECLARE, -)
AF_FOR_EACH_COMPLEX_PAIR(AF_DECLARE, *)
AF_FOR_EACH_COMPLEX_PAIR(AF_DECLARE, /)
#undef AF_DECLARE

AFAPI bool operator==(const cfloat& a, const cfloat& b);
AFAPI bool operator==(const cdouble& a, const cdouble& b);
AFAPI bool operator!=(const cfloat& a, const cfloat& b);
AFAPI bool operator!=(const cdouble& a, const cdouble& b);

/// As "(real, imaginary)".
AFAPI std::ostream& operator<<(std::ostream& stream, const cfloat& z);
AFAPI std::ostream& operator<<(std::ostream& stream, const cdouble& z);
AFAPI std::istream& operator>>(std::istream& stream, cfloat& z);
AFAPI std::istream& operator>>(std::istream& stream, cdouble& z);

}  // namespace af
#else
typedef struct af_cfloat {
    float real, imag;
} af_cfloat;

typedef struct af_cdouble {
    double real, imag;
} af_cdouble;
#endif
