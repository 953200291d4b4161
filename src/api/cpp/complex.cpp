// Complex numbers on the host.
#include <af/complex.h>

#include <complex>

namespace af {
namespace {

template <typename Real>
std::complex<Real> standard(double x) {
    return static_cast<Real>(x);
}

template <typename Real, typename Complex>
std::complex<Real> standard(const Complex& z) {
    return {z.real, z.imag};
}

template <typename Complex>
std::istream& read(std::istream& stream, Complex& z) {
    if (std::complex<decltype(z.real)> value; stream >> value) z = {value.real(), value.imag()};
    return stream;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are operators and types
#define DEFINE_OPERATOR(op, Result, Left, Right)                             \
    Result operator op(const Left& a, const Right& b) {                      \
        using Real = decltype(Result::real);                                 \
        const std::complex<Real> z = standard<Real>(a) op standard<Real>(b); \
        return {z.real(), z.imag()};                                         \
    }

#define DEFINE_FUNCTIONS(Complex, Real)                                                    \
    Real real(Complex z) { return z.real; }                                                \
    Real imag(Complex z) { return z.imag; }                                                \
    Real abs(const Complex& z) { return std::hypot(z.real, z.imag); }                      \
    Complex conj(const Complex& z) { return {z.real, -z.imag}; }                           \
    bool operator==(const Complex& a, const Complex& b) {                                  \
        return a.real == b.real && a.imag == b.imag;                                       \
    }                                                                                      \
    bool operator!=(const Complex& a, const Complex& b) { return !(a == b); }              \
    std::istream& operator>>(std::istream& stream, Complex& z) { return read(stream, z); } \
    std::ostream& operator<<(std::ostream& stream, const Complex& z) {                     \
        return stream << '(' << z.real << ", " << z.imag << ')';                           \
    }
// NOLINTEND(bugprone-macro-parentheses)

AF_FOR_EACH_COMPLEX_PAIR(DEFINE_OPERATOR, +)
AF_FOR_EACH_COMPLEX_PAIR(DEFINE_OPERATOR, -)
AF_FOR_EACH_COMPLEX_PAIR(DEFINE_OPERATOR, *)
AF_FOR_EACH_COMPLEX_PAIR(DEFINE_OPERATOR, /)
DEFINE_FUNCTIONS(cfloat, float)
DEFINE_FUNCTIONS(cdouble, double)

}  // namespace af
