#include "ops/image/deconvolution.hpp"

#include "base/error.hpp"
#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/signal/fourier.hpp"
#include "plan/evaluate.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Value;

/// The image and the blur on one grid, with room enough that the blur does not wrap round.
class Problem {
public:
    Problem(const Array& image, const Array& blur) : size_{image.extent(0), image.extent(1)} {
        plan::require_same_device(image, blur);
        require_real(image);
        require_real(blur);
        if (image.is_empty() || blur.is_empty())
            fail(Cause::Size, "the image {} or the blur {} is empty", to_string(image.shape()),
                 to_string(blur.shape()));
        Shape after, centre;
        for (int axis : {0, 1}) {
            grid_.push_back(fast_length(size_[axis] + blur.extent(axis)));
            corner_.push_back((grid_[axis] - size_[axis]) / 2);
            after.push_back(grid_[axis] - size_[axis] - corner_[axis]);
            centre.push_back(-(blur.extent(axis) / 2));
        }
        observed = pad(image, corner_, after, Edge::Clamp);
        response = spectrum_of(shift(fit(cast(with_rank(blur, 2), image.type()), grid_), centre));
    }

    static Array spectrum_of(const Array& x) { return real_fourier(x, 2); }

    Array image_of(const Array& spectrum) const {
        return inverse_real_fourier(spectrum, 2, grid_[0],
                                    1 / static_cast<double>(elements(grid_)));
    }

    Array without_border(const Array& x) const { return crop(x, corner_, size_); }

    /// Multiplies each frequency by a function of the response and of two numbers.
    Array filtered(const ir::Function& gain, double first, double second = 0) const {
        const Array one = like(observed, first), other = like(observed, second);
        const Array gains = combine(gain, response.type(), {response, one, other});
        return without_border(image_of(multiply(spectrum_of(observed), gains)));
    }

    Array observed, response;

private:
    Shape size_, grid_, corner_;
};

Value power_of(const Element& z) { return z.real * z.real + z.imaginary * z.imaginary; }

void check_positive(double value, const char* what) {
    if (!(value > 0) || !std::isfinite(value))
        fail(Cause::Argument, "the {} is {}, and not positive and finite", what, value);
}

}  // namespace

Array deconvolve_tikhonov(const Array& image, const Array& blur, double penalty) {
    static constexpr ir::Function gain{
        "tikhonov_gain", 8, [](Elements x, DType type) {
            const Value scale = 1 / (power_of(x[0]) + x[1].real);
            return Element{type, x[0].real * scale, -x[0].imaginary * scale};
        }};
    check_positive(penalty, "gamma");
    return Problem(image, blur).filtered(gain, penalty);
}

Array deconvolve_landweber(const Array& image, const Array& blur, int64_t steps, double step_size) {
    // A step takes a frequency x to (1 - rate) x + size conj(response) observed, where the rate is
    // size |response|^2. That sums as a geometric series.
    static constexpr ir::Function gain{
        "landweber_gain", 80, [](Elements x, DType type) {
            const Value size = x[1].real, count = x[2].real, rate = size * power_of(x[0]);
            const Value gone =
                select(rate < 0.5, -call(ir::Maths::Expm1, count * call(ir::Maths::Log1p, -rate)),
                       1 - call(ir::Maths::Pow, 1 - rate, count));
            const Value scale = size * select(rate > 1e-30, gone / rate, count);
            return Element{type, 1 - gone + x[0].real * scale, -x[0].imaginary * scale};
        }};
    check_positive(static_cast<double>(steps), "number of iterations");
    check_positive(step_size, "relaxation");
    return Problem(image, blur).filtered(gain, step_size, static_cast<double>(steps));
}

Array deconvolve_richardson_lucy(const Array& image, const Array& blur, int64_t steps) {
    check_positive(static_cast<double>(steps), "number of iterations");
    const Problem problem(image, blur);
    auto filter = [&](const Array& x, const Array& response) {
        return problem.image_of(multiply(Problem::spectrum_of(x), response));
    };
    Array estimate = problem.observed;
    for (int64_t step = 0; step < steps; ++step) {
        plan::evaluate(estimate);
        // Where the image is black, the prediction is rounding noise of either sign, or zero.
        const Array predicted = filter(estimate, problem.response), zero = like(estimate, 0);
        const Array ratio =
            select(less_equal(predicted, zero), zero, divide(problem.observed, predicted));
        estimate = multiply(estimate, filter(ratio, conjugate(problem.response)));
    }
    return problem.without_border(estimate);
}

}  // namespace flashover::ops
