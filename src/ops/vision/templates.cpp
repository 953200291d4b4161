#include "ops/vision/templates.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/filters.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/shape/shape.hpp"
#include "ops/signal/spectral.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

void check_pattern(const Array& image, const Array& pattern) {
    if (pattern.is_empty() || pattern.elements() != pattern.extent(0) * pattern.extent(1))
        fail(Cause::Argument, "the template of shape {} is not one grey image",
             to_string(pattern.shape()));
    if (image.type() != pattern.type())
        fail(Cause::Argument, "the image is {} but the template is {}", name(image.type()),
             name(pattern.type()));
    plan::require_same_device(image, pattern);
}

/// For each window and the pattern, once levelled: their product, and each one's with itself.
struct Products {
    Array mixed, window, pattern;
};

/// The difference of two f64 sums, or 0 where that is only their rounding.
Array excess(const Array& larger, const Array& smaller) {
    const Array difference = subtract(larger, smaller);
    return select(less(difference, multiply(larger, like(larger, 1e-13))), like(larger, 0),
                  difference);
}

/// The sum of each `length` elements along an axis, wherever they fit. A long one is made of short
/// ones, so that the work grows as the root of the length.
Array running_totals(const Array& x, int axis, int64_t length) {
    if (length <= 16) {
        Shape taps{1, 1};
        taps[axis] = length;
        return plan::window(sum_of_products, x, plan::broadcast(like(x, 1), taps), 2);
    }
    const auto step = static_cast<int64_t>(std::ceil(std::sqrt(length)));
    const int64_t count = x.extent(axis) - length + 1, rest = length % step;
    const Array parts = running_totals(x, axis, step);
    plan::View apart = plan::View::whole(parts.shape());
    apart.shape[axis] = count;
    const Shape shape = apart.shape;
    apart.add(length / step, axis, step);
    Array most = reshape(sum(plan::view(parts, apart), {parts.rank()}), shape);
    if (rest == 0) return most;
    return add(most,
               running_totals(slice_along(x, axis, {length - rest, count + rest - 1}), axis, rest));
}

/// An image with a window at every pixel, and a pattern of the windows' size.
class Comparison {
public:
    Comparison(const Array& image, const Array& pattern, Levelling levelling)
        : image_(image), pattern_(reshape(pattern, {pattern.extent(0), pattern.extent(1)})),
          rows_(pattern.extent(0)), columns_(pattern.extent(1)), levelling_(levelling) {}

    /// Folds each pixel of each window with the pattern's. Means are taken out term by term, since
    /// expanding the sums would cancel.
    Array fold(const ir::Reducer& reducer) const {
        if (levelling_ == Levelling::None) return plan::window(reducer, padded(), pattern_, 2);
        const auto [pixels, pattern] = levelled_pairs();
        return fold_pairs(reducer, pixels, pattern);
    }

    Products products() const {
        const Array own = energy_of(levelled_pattern());
        if (levelling_ == Levelling::None) return {fold(sum_of_products), energies(), own};
        const auto [pixels, pattern] = levelled_pairs();
        return {fold_pairs(sum_of_products, pixels, pattern),
                fold_pairs(sum_of_products, pixels, pixels), own};
    }

    /// A large pattern is quicker by transforms. For f32, doubles leave enough digits after the
    /// expanded sums have cancelled.
    std::optional<Products> products_by_spectra() const {
        const int64_t cost = rows_ * columns_ * (levelling_ == Levelling::None ? 1 : 2);
        if (cost < 1024 || image_.type() != DType::F32 || !image_.device().target.has_doubles)
            return std::nullopt;
        const Comparison wide(cast(image_, DType::F64), cast(pattern_, DType::F64), levelling_);
        const Array pattern = wide.levelled_pattern();
        const std::optional<Array> full =
            convolve_spectra(wide.image_, flip(flip(pattern, 0), 1), 2, Extent::Full);
        if (!full) return std::nullopt;
        const Array mixed =
            slice(*full, {{rows_ - 1, image_.extent(0)}, {columns_ - 1, image_.extent(1)}});
        const Array own = energy_of(pattern), energies = wide.energies();
        if (levelling_ == Levelling::None) return Products{mixed, energies, own};
        const Array means = wide.means(), squares = multiply(means, means);
        if (levelling_ == Levelling::Scale)
            return Products{multiply(mixed, means), energies, multiply(own, squares)};
        return Products{mixed, excess(energies, multiply(squares, like(own, rows_ * columns_))),
                        own};
    }

private:
    Array padded() const {
        return plan::pad(image_, {0, 0}, {rows_ - 1, columns_ - 1}, Border::Zero);
    }
    Array means() const { return divide(totals(padded()), like(image_, rows_ * columns_)); }

    Array energies() const {
        const Array pixels = padded();
        return totals(multiply(pixels, pixels));
    }

    Array totals(const Array& pixels) const {
        return running_totals(running_totals(pixels, 1, columns_), 0, rows_);
    }

    static Array energy_of(const Array& pattern) { return sum(multiply(pattern, pattern), {0, 1}); }

    /// To be scaled, it has a mean of 1.
    Array levelled_pattern() const {
        if (levelling_ == Levelling::None) return pattern_;
        const Array level = mean(pattern_, {0, 1});
        return levelling_ == Levelling::Shift ? subtract(pattern_, level) : divide(pattern_, level);
    }

    /// The pixels of every window, and the pattern to compare them with, along two new axes.
    std::pair<Array, Array> levelled_pairs() const {
        const Array all = padded(), levels = means(), flat = levelled_pattern();
        plan::evaluate(std::array{all, levels, flat});
        Shape shape(all.rank(), 1);
        shape.insert(shape.end(), {rows_, columns_});
        const Array pixels = windows(all, rows_, columns_), pattern = reshape(flat, shape);
        if (levelling_ == Levelling::Shift) return {subtract(pixels, levels), pattern};
        return {pixels, multiply(pattern, levels)};
    }

    Array fold_pairs(const ir::Reducer& reducer, const Array& a, const Array& b) const {
        return reshape(plan::fold(reducer, a.shape(), {a.rank() - 2, a.rank() - 1}, {a, b}),
                       image_.shape());
    }

    Array image_, pattern_;
    int64_t rows_, columns_;
    Levelling levelling_;
};

}  // namespace

Array match_by_distance(const Array& image, const Array& pattern, Metric metric,
                        Levelling levelling) {
    check_pattern(image, pattern);
    if (image.is_empty()) return as_floats(image);
    const ir::Reducer& reducer = sum_of_differences(metric);
    if (metric == Metric::Hamming) {
        auto words = [](const Array& x) {
            return cast(as_unsigned(x), size_of(x.type()) == 8 ? DType::U64 : DType::U32);
        };
        return as_floats(Comparison(words(image), words(pattern), Levelling::None).fold(reducer));
    }
    const Comparison comparison(as_floats(image), as_floats(pattern), levelling);
    const std::optional<Products> products =
        metric == Metric::Squared ? comparison.products_by_spectra() : std::nullopt;
    if (!products) return comparison.fold(reducer);
    return cast(
        excess(add(products->window, products->pattern), add(products->mixed, products->mixed)),
        DType::F32);
}

Array match_by_correlation(const Array& image, const Array& pattern, Levelling levelling) {
    static constexpr ir::Function cosine{
        "cosine", 24, [](ir::Elements x, DType type) {
            const ir::Value norms =
                call(ir::Maths::Sqrt, x[1].real) * call(ir::Maths::Sqrt, x[2].real);
            return ir::cast({x[0].type, select(equal(norms, 0), 0, x[0].real / norms)}, type);
        }};
    check_pattern(image, pattern);
    Array floats = as_floats(image);
    if (image.is_empty()) return floats;
    const Comparison comparison(floats, as_floats(pattern), levelling);
    std::optional<Products> products = comparison.products_by_spectra();
    if (!products) products = comparison.products();
    return combine(cosine, floats.type(), {products->mixed, products->window, products->pattern});
}

Array difference_of_gaussians(const Array& image, int first_radius, int second_radius) {
    const Array floats = as_floats(image);
    auto blur = [&](int radius) {
        if (radius < 0 || radius > 1 << 24)
            fail(Cause::Argument, "the radius {} is not from 0 to 2^24", radius);
        const Array bell = gaussian_kernel(image.device(), 2 * radius + 1, 1, 0, 0);
        return convolve_separably(floats, bell, bell, Extent::Same);
    };
    return subtract(blur(first_radius), blur(second_radius));
}

}  // namespace flashover::ops
