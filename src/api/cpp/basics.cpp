// The small types: exception, dim4 and seq.
#include "api/cpp/wrap.hpp"

#include <af/constants.h>
#include <af/device.h>
#include <af/exception.h>
#include <af/util.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <functional>
#include <limits>
#include <memory>
#include <numbers>
#include <utility>

namespace af {

const double NaN = std::numeric_limits<double>::quiet_NaN();
const double Inf = std::numeric_limits<double>::infinity();
const double Pi = std::numbers::pi;

exception::exception(const char* message, af_err code) : message_{}, code_(code) {
    std::snprintf(message_, sizeof message_, "%s",
                  message != nullptr ? message : af_err_to_string(code));
}

exception::exception() : exception(nullptr, AF_ERR_UNKNOWN) {}
exception::exception(const char* message) : exception(message, AF_ERR_UNKNOWN) {}
exception::exception(const char* file, unsigned line, af_err code)
    : exception(af_err_to_string(code), file, line, code) {}

exception::exception(const char* message, const char* file, unsigned line, af_err code)
    : message_{}, code_(code) {
    std::snprintf(message_, sizeof message_, "%s (%s:%u)", message, file, line);
}

exception::exception(const char* message, const char* function, const char* file, unsigned line,
                     af_err code)
    : exception((std::string(function) + ": " + message).c_str(), file, line, code) {}

void wrapping::throw_last_error(af_err code) {
    char* message = nullptr;
    af_get_last_error(&message, nullptr);
    const std::unique_ptr<char, decltype(&af_free_host)> owner(message, af_free_host);
    throw exception(message, code);
}

void wrapping::fail(af_err code, const std::string& message) {
    throw exception(message.c_str(), code);
}

int wrapping::axis_or_default(const array& x, dim_t axis) {
    if (axis >= 0) return static_cast<int>(std::min<dim_t>(axis, INT32_MAX));
    const dim4 shape = x.dims();
    return static_cast<int>(
               std::ranges::find_if(shape.dims, [](dim_t extent) { return extent > 1; }) -
               shape.dims) %
           4;
}

dim4::dim4() : dims{} {}
dim4::dim4(dim_t d0, dim_t d1, dim_t d2, dim_t d3) : dims{d0, d1, d2, d3} {}
dim4::dim4(unsigned rank, const dim_t* extents) : dim4(1) {
    std::copy_n(extents, std::min(rank, 4U), dims);
}
dim4::dim4(const dim4& other) = default;

dim4& dim4::operator=(dim4 other) noexcept {
    std::ranges::copy(other.dims, dims);
    return *this;
}

dim_t dim4::elements() { return std::as_const(*this).elements(); }
dim_t dim4::ndims() { return std::as_const(*this).ndims(); }
dim_t dim4::elements() const { return dims[0] * dims[1] * dims[2] * dims[3]; }

dim_t dim4::ndims() const {
    dim_t count = 4;
    while (count > 1 && dims[count - 1] == 1) --count;
    return elements() == 0 ? 0 : count;
}

dim_t& dim4::operator[](unsigned axis) { return const_cast<dim_t&>(std::as_const(*this)[axis]); }

const dim_t& dim4::operator[](unsigned axis) const {
    if (axis >= 4)
        wrapping::fail(AF_ERR_ARG,
                       "dim4: the axis " + std::to_string(axis) + " is not from 0 to 3");
    return dims[axis];
}

bool dim4::operator==(const dim4& other) const { return std::ranges::equal(dims, other.dims); }
bool dim4::operator!=(const dim4& other) const { return !(*this == other); }
dim4& dim4::operator+=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::plus()), *this;
}
dim4& dim4::operator-=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::minus()), *this;
}
dim4& dim4::operator*=(const dim4& other) {
    return std::ranges::transform(dims, other.dims, dims, std::multiplies()), *this;
}
dim4 operator+(const dim4& a, const dim4& b) { return dim4(a) += b; }
dim4 operator-(const dim4& a, const dim4& b) { return dim4(a) -= b; }
dim4 operator*(const dim4& a, const dim4& b) { return dim4(a) *= b; }

int end = -1;
seq span(af_span);

seq::seq(const af_seq& range) : s(range), size(0), m_gfor(false) {
    const double steps = std::abs((range.end - range.begin) / range.step);
    if (steps < 0x1p62) size = static_cast<size_t>(steps) + 1;
}

seq::seq(double length) : seq(af_seq{0, length < 0 ? length : length - 1, 1}) {}

seq::seq(double begin, double end, double step)
    : seq(af_seq{begin, end, begin == end && step == 0 ? 1 : step}) {
    // With one end counted from each side, only the array can say which way they lie.
    const bool is_backwards = (begin < 0) == (end < 0) && (end - begin) * step < 0;
    if (is_backwards || s.step == 0) {
        char message[128];
        std::snprintf(message, sizeof message, "seq: steps of %g do not lead from %g to %g", step,
                      begin, end);
        wrapping::fail(AF_ERR_ARG, message);
    }
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the signature is ArrayFire's
seq::seq(seq other, bool is_gfor) : s(other.s), size(other.size), m_gfor(is_gfor) {}

seq::~seq() = default;
seq& seq::operator=(const af_seq& range) { return *this = seq(range); }

seq::operator array() const {
    const auto count = static_cast<dim_t>(seqElements(s));
    if (count < 0) wrapping::fail(AF_ERR_SIZE, "seq: a span or an endless range has no values");
    return s.begin + s.step * (m_gfor ? range(1, 1, 1, count, 3) : range(count));
}

bool isSpan(const af_seq& range) { return range.begin == 1 && range.end == 1 && range.step == 0; }

size_t seqElements(const af_seq& range) {
    const double count = (range.end - range.begin + range.step) / range.step;
    return count >= 0x1p62 || range.step == 0 ? SIZE_MAX
           : count >= 1                       ? static_cast<size_t>(count)
                                              : 0;
}

dim_t calcDim(const af_seq& range, const dim_t& length) {
    if (isSpan(range)) return length;
    auto resolve = [&](double end) { return end < 0 ? end + static_cast<double>(length) : end; };
    const af_seq within{resolve(range.begin), resolve(range.end), range.step};
    if (!(std::min(within.begin, within.end) >= 0 &&
          std::max(within.begin, within.end) < static_cast<double>(length)))
        wrapping::fail(AF_ERR_SIZE,
                       "calcDim: the range is outside an axis of length " + std::to_string(length));
    return static_cast<dim_t>(seqElements(within));
}

}  // namespace af
