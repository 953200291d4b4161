/* Complex numbers on the host, laid out as they are in arrays. */
#pragma once

#include <af/defines.h>

#ifdef __cplusplus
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

}  // namespace af
#else
typedef struct af_cfloat {
    float real, imag;
} af_cfloat;

typedef struct af_cdouble {
    double real, imag;
} af_cdouble;
#endif
