/* Which element type goes with which host type. */
#pragma once

#include <af/complex.h>
#include <af/defines.h>
#include <af/half.h>

#ifdef __cplusplus
#include <complex>
#endif

#ifdef __cplusplus
namespace af {

/// `af_type` holds a T, and `ctype` is what constant() makes from one by default.
template <typename T>
struct dtype_traits;

#define AF_DEFINE_TRAITS(Host, element, as_constant, Component, text) \
    template <>                                                       \
    struct dtype_traits<Host> {                                       \
        enum { af_type = (element), ctype = (as_constant) };          \
        typedef Component base_type;                                  \
        static const char* getName() { return text; }                 \
    };

AF_DEFINE_TRAITS(float, f32, f32, float, "float")
AF_DEFINE_TRAITS(double, f64, f32, double, "double")
AF_DEFINE_TRAITS(cfloat, c32, c32, float, "std::complex<float>")
AF_DEFINE_TRAITS(cdouble, c64, c64, double, "std::complex<double>")
AF_DEFINE_TRAITS(std::complex<float>, c32, c32, float, "std::complex<float>")
AF_DEFINE_TRAITS(std::complex<double>, c64, c64, double, "std::complex<double>")
AF_DEFINE_TRAITS(char, b8, f32, char, "char")
AF_DEFINE_TRAITS(signed char, s8, f32, signed char, "schar")
AF_DEFINE_TRAITS(unsigned char, u8, f32, unsigned char, "uchar")
AF_DEFINE_TRAITS(short, s16, s16, short, "short")
AF_DEFINE_TRAITS(unsigned short, u16, u16, unsigned short, "ushort")
AF_DEFINE_TRAITS(int, s32, f32, int, "int")
AF_DEFINE_TRAITS(unsigned, u32, f32, unsigned, "uint")
AF_DEFINE_TRAITS(long long, s64, s64, long long, "long")
AF_DEFINE_TRAITS(unsigned long long, u64, u64, unsigned long long, "ulong")
AF_DEFINE_TRAITS(half, f16, f16, half, "half")

#undef AF_DEFINE_TRAITS

}  // namespace af
#endif
