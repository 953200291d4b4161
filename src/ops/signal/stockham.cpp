// Each of Stockham's passes merges `radix` short transforms into one, and leaves them in order.
// A length with a larger prime factor becomes a convolution, by Bluestein's identity.
#include "ops/signal/stockham.hpp"

#include "ir/maths.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <numbers>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Value;

constexpr int largest_radix = 16;

/// Multiplies by exp(-2 pi i k / n), for a k and an n that are known while tracing.
Element turn(const Element& z, int k, int n) {
    k %= n;
    if (k == 0) return z;
    if (4 * k % n == 0) return turn({z.type, z.imaginary, -z.real}, 4 * k - n, 4 * n);
    const double angle = -2 * std::numbers::pi * k / n;
    return scalar::multiply(z,
                            {z.type, z.real.like(std::cos(angle)), z.real.like(std::sin(angle))});
}

/// A whole transform in registers, split by the least factor of its length.
std::vector<Element> butterfly(const std::vector<Element>& x) {
    const int length = count_of(x);
    if (length == 1) return x;
    int factor = 2;
    while (length % factor != 0) ++factor;
    const int rest = length / factor;
    std::vector<Element> result(length);
    for (int part = 0; part < factor; ++part) {
        std::vector<Element> terms;
        for (int i = part; i < length; i += factor) terms.push_back(x[i]);
        terms = butterfly(terms);
        for (int k = 0; k < length; ++k) {
            const Element term =
                turn(turn(terms[k % rest], part * (k % rest), length), part * (k / rest), factor);
            result[k] = part == 0 ? term : scalar::add(result[k], term);
        }
    }
    return result;
}

enum Input { Data, Roots, Sign, Inner, Done, Left };

/// Data has the axes inner, done, left, radix and outer, and the result has radix before left. Both
/// are flat, so that one kernel serves every shape and axis.
constexpr ir::Procedure stockham_pass{
    "stockham_pass", 200, [](const ir::Task& task) {
        auto number = [&](Input which) { return task.as_index(task.input(which)({}).real); };
        const int radix = static_cast<int>(task.setting(0));
        const Value flat = task.index(0), left = number(Left), run = number(Inner) * number(Done),
                    plane = run * left, within = flat % run;
        const Value from = flat % plane + flat / plane * plane * radix,
                    to = within + (flat - within) * radix, root = within / number(Inner) * left;
        // The inverse is the conjugate of the conjugate's transform.
        auto directed = [sign = task.input(Sign)({}).real](const Element& z) {
            return Element{z.type, z.real, z.imaginary * sign};
        };
        std::vector<Element> terms;
        for (int i = 0; i < radix; ++i) {
            const Element z = directed(task.input(Data)({from + plane * i}));
            terms.push_back(i == 0 ? z : scalar::multiply(z, task.input(Roots)({root * i})));
        }
        terms = butterfly(terms);
        for (int i = 0; i < radix; ++i) task.output(0).set({to + run * i}, directed(terms[i]));
    }};

/// exp(-2 pi i k / n) for s64 values of k from 0 to n. Whole quarter turns are taken out first, so
/// that the angle is small and loses no digits.
Array roots_of_unity(const Array& k, int64_t n, DType type) {
    static constexpr ir::Function root{
        "root_of_unity", 60, [](ir::Elements x, DType to) {
            const Value quarters = x[0].real * 4, whole = x[1].real,
                        turns = (quarters + (whole >> 1)) / whole;
            const ir::Scalar real = ir::working_scalar(to);
            const Value angle = convert(turns * whole - quarters, real) / convert(whole, real) *
                                (std::numbers::pi / 2);
            Element z{to, ir::call(ir::Maths::Cos, angle), ir::call(ir::Maths::Sin, angle)};
            for (int bit : {1, 2}) z = select(differ(turns & bit, 0), turn(z, bit, 4), z);
            return z;
        }};
    const Array whole = plan::constant(k.device(), Number::integer(DType::S64, n));
    return combine(root, type, {k, whole});
}

Array count_up(runtime::Device& device, int64_t length) {
    return cast(flat_index(device, {length}), DType::S64);
}

/// Empty if some prime factor is too large.
Shape radices_of(int64_t length) {
    Shape radices;
    for (int radix = largest_radix; radix > 1; --radix)
        for (; length % radix == 0; length /= radix) radices.push_back(radix);
    return length == 1 ? radices : Shape();
}

Array by_passes(const Array& x, int axis, Direction direction, const Shape& radices) {
    runtime::Device& device = x.device();
    auto number = [&](int64_t value) {
        return plan::constant(device, Number::integer(DType::S64, value));
    };
    const int64_t length = x.extent(axis);
    const Array roots = roots_of_unity(count_up(device, length), length, x.type());
    // Fusing these would cost a compilation of the first pass for each producer.
    plan::evaluate(std::array{x, roots});
    const Array sign = plan::constant(
        device, Number(real_type(x.type()), direction == Direction::Forward ? 1 : -1));
    const Array inner = number(dense_strides(x.shape())[axis]);
    Array data = flatten(x);
    int64_t done = 1;
    for (int64_t radix : radices) {
        const Array before = number(done), left = number(length / done / radix);
        Array next = plan::allocate(device, x.type(), data.shape());
        plan::run(stockham_pass, {x.elements() / radix}, {data, roots, sign, inner, before, left},
                  {next}, {radix});
        data = next;
        done *= radix;
    }
    return plan::reshape(data, x.shape());
}

/// With jk = (j^2 + k^2 - (k - j)^2) / 2, the sums are a convolution with a chirp.
Array by_convolution(const Array& x, int axis, Direction direction) {
    const int64_t length = x.extent(axis), longer = fast_length(2 * length - 1);
    const Array index = count_up(x.device(), longer),
                distance =
                    minimum(index, subtract(like(index, static_cast<double>(longer)), index));
    const Array phase =
        modulo(multiply(distance, distance), like(index, 2 * static_cast<double>(length)));
    Array chirp = roots_of_unity(phase, 2 * length, x.type());
    plan::evaluate(chirp);
    if (direction == Direction::Inverse) chirp = conjugate(chirp);

    const int64_t inner = dense_strides(x.shape())[axis];
    const Shape shape{inner, length, x.elements() / inner / length};
    chirp = plan::reshape(chirp, {1, longer, 1});
    const Array head = fit(chirp, {1, length});
    const Array response = fourier_along(conjugate(chirp), 1, Direction::Forward);
    const Array spectrum = fourier_along(
        fit(multiply(plan::reshape(x, shape), head), {inner, longer}), 1, Direction::Forward);
    const Array sums = fourier_along(multiply(spectrum, response), 1, Direction::Inverse);
    const Array result =
        multiply(fit(sums, {inner, length}), scaled(head, 1 / static_cast<double>(longer)));
    plan::evaluate(result);
    return plan::reshape(result, x.shape());
}

}  // namespace

Array fourier_along(const Array& x, int axis, Direction direction) {
    if (x.extent(axis) == 1) return x;
    const Shape radices = radices_of(x.extent(axis));
    return radices.empty() ? by_convolution(x, axis, direction)
                           : by_passes(x, axis, direction, radices);
}

}  // namespace flashover::ops
