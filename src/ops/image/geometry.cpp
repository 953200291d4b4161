#include "ops/image/geometry.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/shape/shape.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/views.hpp"

#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Elements;
using ir::Function;
using ir::Value;
using Positions = std::array<Array, 2>;

/// A position this far before the first pixel is only a rounding error.
constexpr double rounding_margin = 1e-4;

void check_sizes(const Array& image, const Shape& size) {
    if (image.is_empty() || size[0] < 1 || size[1] < 1)
        fail(Cause::Size, "an image of shape {} cannot give one of {} by {}",
             to_string(image.shape()), size[0], size[1]);
}

DType position_type(const Array& image, const Shape& size) {
    const bool is_long = std::max({image.extent(0), image.extent(1), size[0], size[1]}) > 1 << 20;
    return is_double(image.type()) || (is_long && image.device().target.has_doubles) ? DType::F64
                                                                                     : DType::F32;
}

/// A cubic overshoots, and a plain cast would wrap that round in a narrow integer.
Array from_blended(const Array& x, DType type) {
    static constexpr Function saturate{
        "saturate", 3, [](Elements in, DType to) {
            const int bits = 8 * size_of(to),
                      lowest = is_signed_integer(to) ? -(1 << (bits - 1)) : 0;
            const Value within =
                ir::minimum(ir::maximum(in[0].real, lowest), lowest + (1 << bits) - 1);
            return Element{to, convert(convert(within, ir::Scalar::S32), ir::stored_scalar(to))};
        }};
    const bool is_narrow = x.type() != type && !is_floating(type) && size_of(type) < 4;
    return is_narrow ? combine(saturate, type, {x}) : cast(x, type);
}

/// Each position is a line along its own axis, so the axes can take turns. Reads along axis 0 are
/// scattered, so they come where there are fewer columns.
Array sample_in_turns(const Array& x, const Positions& lines, Interpolation how, int first) {
    const Array half = sample(x, {first}, {lines[first]}, how);
    return from_blended(sample(half, {1 - first}, {lines[1 - first]}, how), x.type());
}

/// The columns that a strip of the result reads, with room for any rounding of their positions.
Slice columns_under(const Slice& strip, const Grid& across, int64_t columns) {
    const double from = across.start + across.step * static_cast<double>(strip.first),
                 to = from + across.step * static_cast<double>(strip.count - 1);
    auto within = [&](double place) {
        return static_cast<int64_t>(
            std::fmin(std::fmax(place, 0), static_cast<double>(columns - 1)));
    };
    const int64_t first = within(std::fmin(from, to) - 3);
    return {first, within(std::fmax(from, to) + 4) - first + 1};
}

/// `across` describes the second line. A large image goes a strip at a time, so that what lies
/// between the turns stays in the cache.
Array sample_separably(const Array& image, const Positions& lines, const Grid& across,
                       Interpolation how) {
    const Array x = with_rank(image, 2);
    const bool spreads = std::abs(across.step) < 1;
    if (how <= Interpolation::Lower || (how <= Interpolation::Cosine && !spreads))
        return from_blended(sample(x, {0, 1}, {lines[0], lines[1]}, how), x.type());

    Shape shape = x.shape();
    for (int axis : {0, 1}) shape[axis] = lines[axis].elements();
    const int64_t between =
        spreads ? elements(shape) / shape[1] * x.extent(1) : x.elements() / x.extent(1) * shape[1];
    const int64_t cache_bytes = x.device().target.streaming_bytes;
    const int64_t strips =
        cache_bytes > 0 ? between * size_of(blended_type(x)) / (cache_bytes / 8) : 1;
    if (strips < 3 || shape[1] < 32) return sample_in_turns(x, lines, how, spreads ? 0 : 1);

    plan::evaluate(std::array{x, lines[0], lines[1]});
    Array result = plan::allocate(x.device(), x.type(), shape);
    const int64_t width = std::max<int64_t>(divide_up(shape[1], strips), 16);
    for (int64_t first = 0; first < shape[1]; first += width) {
        const Slice strip{first, std::min(width, shape[1] - first)},
            under = columns_under(strip, across, x.extent(1));
        const Array own = subtract(slice_along(lines[1], 1, strip),
                                   like(lines[1], static_cast<double>(under.first)));
        assign(result, {{0, shape[0]}, strip},
               sample_in_turns(slice_along(x, 1, under), {lines[0], own}, how, spreads ? 0 : 1));
    }
    return result;
}

Array zero_outside(const Array& values, const Array& image, const Positions& at, Interpolation how,
                   double margin) {
    static constexpr Function mask{
        "zero_outside", 5, [](Elements x, DType) {
            const Value i = x[1].real, j = x[2].real, low = x[3].real;
            const Value is_inside = (i > low) & (j > low) & (i < x[4].real) & (j < x[5].real);
            return x[0].each([&](Value part) { return select(is_inside, part, 0); });
        }};
    auto end = [&](int axis) {
        const auto length = static_cast<double>(image.extent(axis));
        return like(at[0], how == Interpolation::Nearest ? length - 0.5 : length);
    };
    const Array low = like(at[0], -margin), rows = end(0), columns = end(1);
    return combine(mask, values.type(), {values, at[0], at[1], low, rows, columns});
}

Array warp_within(const Array& image, const Projection& source, const Shape& size,
                  Interpolation how, double margin) {
    check_sizes(image, size);
    const Array x = with_rank(image, 2);
    const Shape& batches = source.coefficients[0].shape();
    Shape shape = x.shape();
    std::ranges::copy(size, shape.begin());
    const std::optional<Shape> whole = broadcast_shapes(shape, batches);
    if (!whole)
        fail(Cause::Size, "the image {} and the matrices {} have different batches",
             to_string(image.shape()), to_string(batches));
    // With the result's shape, the planner leaves positions in the kernel that uses them.
    auto count = [&](int axis) {
        return cast(index_along(x.device(), *whole, axis), position_type(image, size));
    };
    const Positions at = source(count(0), count(1));
    const Array values = from_blended(sample(x, {0, 1}, {at[0], at[1]}, how), image.type());
    return zero_outside(values, image, at, how, margin);
}

}  // namespace

Array resize(const Array& image, int64_t rows, int64_t columns, Interpolation how) {
    // In integers, so that a position that is whole or a half comes out exactly so.
    static constexpr Function ratio{
        "scaled_index", 30, [](Elements x, DType type) {
            const ir::Scalar real = ir::working_scalar(type);
            const Value product = convert(x[0].real, ir::Scalar::S64) * x[1].real,
                        count = x[2].real;
            return Element{type, convert(product / count, real) +
                                     convert(product % count, real) / convert(count, real)};
        }};
    const Shape size{rows, columns};
    check_sizes(image, size);
    auto line = [&](int axis) {
        const Array index = count_along(image, axis, size[axis]);
        const Array before =
            plan::constant(image.device(), Number::integer(DType::S64, image.extent(axis)));
        const Array after = plan::constant(image.device(), Number::integer(DType::S64, size[axis]));
        return combine(ratio, position_type(image, size), {index, before, after});
    };
    const double step = static_cast<double>(image.extent(1)) / static_cast<double>(columns);
    return sample_separably(image, {line(0), line(1)}, {1, 0, step}, how);
}

Array stretch(const Array& image, const std::array<Grid, 2>& grids, const Shape& size,
              Interpolation how) {
    check_sizes(image, size);
    Positions lines;
    for (const auto [axis, start, step] : grids) {
        const Array index = cast(count_along(image, axis, size[axis]), position_type(image, size));
        lines[axis] = add(multiply(index, like(index, step)), like(index, start));
    }
    const Array values = sample_separably(image, lines, grids[grids[0].axis == 1 ? 0 : 1], how);
    return zero_outside(values, image, lines, how, rounding_margin);
}

Projection Projection::of(const Array& matrix) {
    if (matrix.type() != DType::F32 && matrix.type() != DType::F64)
        fail(Cause::Argument, "the matrix is {}, and not f32 or f64", name(matrix.type()));
    if (matrix.extent(0) != 3 || matrix.extent(1) < 2 || matrix.extent(1) > 3)
        fail(Cause::Size, "the matrix {} is not 3 by 2 or 3 by 3", to_string(matrix.shape()));
    plan::evaluate(matrix);
    Projection projection;
    for (int64_t place = 0; place < 3 * matrix.extent(1); ++place)
        projection.coefficients.push_back(crop(matrix, {place % 3, place / 3}, {1, 1}));
    return projection;
}

Projection Projection::inverse() const {
    std::vector<Array> all = coefficients;
    while (all.size() < 9) all.push_back(like(all[0], all.size() == 8 ? 1 : 0));
    auto cofactor = [&](int row, int column) {
        auto at = [&](int down, int right) {
            return all[(row + down) % 3 * 3 + (column + right) % 3];
        };
        return subtract(multiply(at(1, 1), at(2, 2)), multiply(at(1, 2), at(2, 1)));
    };
    auto term = [&](int column) { return multiply(all[column], cofactor(0, column)); };
    const Array determinant = add(add(term(0), term(1)), term(2));
    Projection result;
    for (int place = 0; place < count_of(coefficients); ++place)
        result.coefficients.push_back(divide(cofactor(place % 3, place / 3), determinant));
    plan::evaluate(result.coefficients);
    return result;
}

Positions Projection::operator()(const Array& i, const Array& j) const {
    static constexpr Function plane{
        "plane", 4, [](Elements x, DType type) {
            return Element{type, x[0].real * x[2].real + x[1].real * x[3].real + x[4].real};
        }};
    auto row = [&](int which) {
        std::vector<Array> operands{i, j};
        for (int place = 0; place < 3; ++place)
            operands.push_back(cast(coefficients[3 * which + place], i.type()));
        return combine(plane, i.type(), {operands.begin(), operands.end()});
    };
    if (coefficients.size() == 6) return {row(0), row(1)};
    const Array depth = row(2);
    return {divide(row(0), depth), divide(row(1), depth)};
}

Array warp(const Array& image, const Projection& source, const Shape& size, Interpolation how) {
    return warp_within(image, source, size, how, rounding_margin);
}

Array rotate(const Array& image, double radians, bool grows, Interpolation how, double grain) {
    if (!std::isfinite(radians)) fail(Cause::Argument, "the angle is {}", radians);
    if (image.is_empty()) return image;
    // No float is a quarter turn, but the nearest ones should move whole pixels.
    double cosine = std::cos(radians), sine = std::sin(radians);
    if (std::abs(cosine * sine) < 1e-6) {
        cosine = std::round(cosine);
        sine = std::round(sine);
    }
    const auto rows = static_cast<double>(image.extent(0)),
               columns = static_cast<double>(image.extent(1));
    auto room = [&](double along, double across) {
        return grows ? std::floor(along * std::abs(cosine) + across * std::abs(sine)) : along;
    };
    const double new_rows = room(rows, columns), new_columns = room(columns, rows);
    const Shape size{static_cast<int64_t>(new_rows), static_cast<int64_t>(new_columns)};

    Projection source;
    for (const auto [down, right, length] :
         {std::array{cosine, sine, rows}, std::array{-sine, cosine, columns}}) {
        const double start = (length - 1 - down * (new_rows - 1) - right * (new_columns - 1)) / 2;
        for (double value : {down, right, start}) {
            if (grain != 0) value = std::round(value / grain) * grain;
            source.coefficients.push_back(
                plan::constant(image.device(), Number(position_type(image, size), value)));
        }
    }
    // A turned pixel keeps its whole area, on every side alike.
    return warp_within(image, source, size, how,
                       how == Interpolation::Nearest ? 0.5 : rounding_margin);
}

}  // namespace flashover::ops
