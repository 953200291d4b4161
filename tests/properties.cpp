#include "harness/property.hpp"

#include <flashover.h>

using namespace af;
using namespace harness;

namespace {

/// A signal, and a filter of up to `Longest` taps along each of `Rank` axes. Either may be a batch.
template <int Rank, int Longest>
Shapes signal_and_filter(Random& random) {
    dim4 signal = awkward_shape(random), filter(1);
    while (signal.elements() > 5000) signal = awkward_shape(random);
    for (int axis = 0; axis < Rank; ++axis) filter[axis] = between(random, 2, Longest);
    if (random() % 3 == 0) filter[Rank] = signal[Rank] > 1 ? signal[Rank] : 2;
    for (int axis = 0; axis < Rank; ++axis) signal[axis] = std::max<dim_t>(signal[axis], 2);
    return {signal, filter};
}

Shapes image_and_vectors(Random& random) {
    return {awkward_shape(random), dim4(between(random, 1, 11)), dim4(1, between(random, 1, 11))};
}

Shapes color_image(Random& random) {
    return {dim4(between(random, 1, 70), between(random, 1, 70), 3, between(random, 1, 2))};
}

Shapes two_matrices(Random& random) {
    const dim_t depth = between(random, 1, 70), batch = between(random, 1, 2);
    return {dim4(between(random, 1, 40), depth, batch),
            dim4(depth, between(random, 1, 40), between(random, 1, batch))};
}

array places(void (*find)(array&, array&, const array&, int), const array& x, int axis) {
    array values, found;
    find(values, found, x, axis);
    return found;
}

array both(void (*derive)(array&, array&, const array&), const array& x) {
    array dx, dy;
    derive(dx, dy, x);
    return dx + dy + dy;
}

void sobel_pair(array& dx, array& dy, const array& x) { sobel(dx, dy, x); }

array with_part(array whole, const array& source, int first, int step) {
    const seq part(std::min<double>(first, static_cast<double>(whole.dims(0) - 1)), -1, step);
    whole(part, span) = (source + whole)(part, span);
    return whole;
}

const Types singles_and_doubles{f32, f64};
const Types every_float{f32, f64, f16, c32, c64};

}  // namespace

PROPERTY(Add, x[0] + x[1], .operands = 2)
PROPERTY(Multiply, x[0] * x[1] - x[2], .operands = 3)
PROPERTY(Divide, x[0] / x[1], .operands = 2)
PROPERTY(Modulo, x[0] % x[1], .types = real_types, .operands = 2)
PROPERTY(Remainder, rem(x[0], x[1]), .types = real_types, .operands = 2)
PROPERTY(PowerOfIntegers, pow(x[0], x[1]), .types = integer_types, .operands = 2)
PROPERTY(Power, pow(abs(x[0]), x[1]), .types = float_types, .operands = 2, .ulps = 16)
PROPERTY(Clamp, clamp(x[0], x[1], x[2]), .types = real_types, .operands = 3)
PROPERTY(Compare, (x[0] < x[1]) || (x[0] == x[2] && !x[1]), .types = real_types, .operands = 3)
PROPERTY(Bits, ((x[0] << x[1]) ^ (~x[0] >> x[2])) | (x[1] & x[2]), .types = integer_types,
         .operands = 3)
PROPERTY(Select, select(x[0], x[1], x[2]), .operands = 3, .sums = true)
PROPERTY(Cast, x[0].as(s16).as(f16) + x[0].as(u64).as(f64), .types = real_types)
PROPERTY(Rounding, round(x[0]) + floor(x[0]) * ceil(x[0]) - trunc(x[0]) + sign(x[0]),
         .types = real_types)
PROPERTY(Sqrt, sqrt(x[0]), .types = real_types)
PROPERTY(Exp, exp(x[0]), .types = every_float, .ulps = 8)
PROPERTY(Log, log(x[0]), .types = real_types, .ulps = 4)
PROPERTY(Sin, sin(x[0]), .types = every_float, .ulps = 8)
PROPERTY(Erf, erf(x[0]), .types = float_types, .ulps = 16)
PROPERTY(Hypot, hypot(x[0], x[1]), .types = real_types, .operands = 2, .ulps = 4)
PROPERTY(ComplexParts, complex(imag(x[0]), real(conjg(x[0]))), .types = every_float)

PROPERTY(Copy, x[0].copy())
PROPERTY(Transpose, x[0].H())
PROPERTY(Reorder, reorder(x[0], 2, 0, 3, 1))
PROPERTY(Flat, flat(x[0]))
PROPERTY(Moddims, moddims(x[0], x[0].dims(1), x[0].dims(0) * x[0].dims(2), 1, x[0].dims(3)))
PROPERTY(Tile, tile(x[0], 2, 1, 2))
PROPERTY(Index, x[0](seq(end, 0, -2), span, end))
PROPERTY(Lookup, lookup(x[0], flat(real(x[0]))(seq(0, end, 997)) * 3, 0))
PROPERTY(AssignStrided, with_part(x[0], x[1], 1, 3), .operands = 2)
PROPERTY(AssignMost, with_part(x[0], x[1], 1, 1), .operands = 2)

PROPERTY(SumFast, sum(x[0], 0), .sums = true)
PROPERTY(SumSlow, sum(x[0], 1), .sums = true)
PROPERTY(Product, product(x[0] | 1, 0), .types = integer_types)
PROPERTY(Mean, mean(x[0], 0), .sums = true)
PROPERTY(Min, min(x[0], 0), .types = real_types)
PROPERTY(Max, max(x[0], 2), .types = real_types)
PROPERTY(Count, count(x[0], 1) + anyTrue(x[0], 1) + allTrue(x[0], 1), .sums = true)
PROPERTY(PlaceOfMin, places(min, x[0], 0), .types = real_types, .sums = true)
PROPERTY(PlaceOfMax, places(max, x[0], 1), .types = real_types, .sums = true)
PROPERTY(Centred, x[0] - max(x[0] * sum(x[0], 0), 0), .types = real_types, .sums = true)
PROPERTY(Matmul, matmul(x[0], x[1]) + 0, .sums = true, .shapes = two_matrices)

PROPERTY(Convolve1, convolve1(x[0], x[1]), .shapes = signal_and_filter<1, 90>)
PROPERTY(Convolve2, convolve2(x[0], x[1]), .shapes = signal_and_filter<2, 9>)
PROPERTY(Convolve3, convolve3(x[0], x[1], AF_CONV_EXPAND), .types = singles_and_doubles,
         .shapes = signal_and_filter<3, 4>)
PROPERTY(ConvolveSeparably, convolve(x[1], x[2], x[0]), .shapes = image_and_vectors)
PROPERTY(Sobel, both(sobel_pair, x[0]))
PROPERTY(Grad, both(grad, x[0]))
PROPERTY(Gray, rgb2gray(x[0]), .shapes = color_image)
