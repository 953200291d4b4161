#include "axis.hpp"

#include "base/error.hpp"

#include <fmt/printf.h>

#include <algorithm>
#include <cmath>

namespace flashover::graphics {
namespace {

/// The first of 1, 2, 5, 10 and so on that is at least `least`.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5})
        if (factor * power >= least * (1 - 1e-9)) return factor * power;
    return 10 * power;
}

/// Wide enough to divide by, and narrow enough to subtract.
Range usable(Range range) {
    constexpr double huge = 1e300;
    range = {std::clamp(range.low, -huge, huge), std::clamp(range.high, -huge, huge)};
    const double size = std::abs(range.low);
    if (std::abs(range.high - range.low) > std::max(size * 1e-12, 1 / huge)) return range;
    const double margin = size > 1 / huge ? size / 10 : 1;
    return {range.low - margin, range.high + margin};
}

Range rounded_outwards(Range range) {
    const double step =
        std::copysign(round_step(std::abs(range.high - range.low) / 16), range.high - range.low);
    constexpr double slack = 1e-4;  // 0.1 in f32 is a little more than 0.1
    return {std::floor(range.low / step + slack) * step,
            std::ceil(range.high / step - slack) * step};
}

bool has_one_floating_conversion(std::string_view format) {
    const auto skip = [&](const char* letters) {
        const size_t count = std::min(format.find_first_not_of(letters), format.size());
        format.remove_prefix(count);
        return count;
    };
    int conversions = 0;
    for (size_t at = 0; (at = format.find('%')) != std::string_view::npos;
         format.remove_prefix(1)) {
        format.remove_prefix(at + 1);
        if (format.starts_with('%')) continue;
        skip("-+ #0");
        if (skip("0123456789") > 2 || skip(".") > 1 || skip("0123456789") > 2 || skip("l") > 1 ||
            format.find_first_of("fFeEgG") != 0)
            return false;
        ++conversions;
    }
    return conversions == 1;
}

}  // namespace

void Axis::fix(Range limits, bool is_exact) {
    if (!std::isfinite(limits.low) || !std::isfinite(limits.high))
        fail(Cause::Argument, "an axis cannot run from {} to {}", limits.low, limits.high);
    limits_ = is_exact ? usable(limits) : rounded_outwards(usable(limits));
    is_fixed_ = true;
}

void Axis::fit(Range data) {
    if (is_fixed_ || data.low > data.high) return;
    const Range needed = rounded_outwards(usable(data));
    const Range both{std::min(needed.low, limits_.low), std::max(needed.high, limits_.high)};
    const bool fills_enough = both.high - both.low < 3 * (needed.high - needed.low);
    limits_ = has_fitted_ && fills_enough ? both : needed;
    has_fitted_ = true;
}

void Axis::set_format(std::string format) {
    // ArrayFire's default puts the sign after the width and precision.
    const size_t sign = format.find_first_not_of("0123456789.");
    if (sign != std::string::npos && format[sign] == '%' && sign + 2 == format.size())
        std::rotate(format.data(), &format[sign], &format[sign + 1]);
    if (!format.empty() && !has_one_floating_conversion(format))
        fail(Cause::Argument, "the label format '{}' needs just one %f, %e or %g, such as %.2f",
             format);
    format_ = std::move(format);
}

std::vector<Tick> Axis::ticks(double most) const {
    const auto [low, high] = std::minmax(limits_.low, limits_.high);
    const double step = round_step((high - low) / std::clamp(most, 2.0, 12.0));
    const int digits = 2 + static_cast<int>(std::log10(std::max(-low, high) / step));
    std::vector<Tick> ticks;
    for (int64_t i = std::ceil(low / step - 1e-6); static_cast<double>(i) <= high / step + 1e-6;
         ++i) {
        const double value = static_cast<double>(i) * step;
        ticks.push_back({fraction(value), format_.empty()
                                              ? fmt::format("{:.{}g}", value, std::max(digits, 7))
                                              : fmt::sprintf(format_, value)});
    }
    return ticks;
}

}  // namespace flashover::graphics
