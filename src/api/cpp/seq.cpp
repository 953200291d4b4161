#include "api/cpp/wrap.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace af {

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
