#include "ops/image/measures.hpp"

#include "base/error.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/elementwise/scalar.hpp"
#include "ops/image/neighbours.hpp"
#include "ops/reduce/reduce.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "plan/evaluate.hpp"

namespace flashover::ops {

using ir::Element;
using ir::Elements;
using ir::Value;

namespace {

/// summed_areas() stores one column in this many.
constexpr int gap = 4;

/// The sum of `counts` columns that end at each of `ends`, as `type`. No count is above `most`.
Array latest_columns(const Array& x, const Array& ends, const Array& counts, int most, DType type) {
    static constexpr ir::Function earlier{
        "earlier_column", 2, [](Elements in, DType to) {
            return Element{to, ir::maximum(in[0].real - in[1].real, 0)};
        }};
    // A mask of bits is cheaper than a choice, and still drops a NaN.
    static constexpr ir::Function sum_first{
        "sum_of_first", 8, [](Elements in, DType to) {
            auto term = [&](int back) {
                return ir::cast(in[1 + back], to).each([&](Value part) {
                    const ir::Scalar bits = unsigned_of(part.scalar());
                    return bitcast(bitcast(part, bits) & -convert(in[0].real > back, bits),
                                   part.scalar());
                });
            };
            Element total = term(0);
            for (int back = 1; back + 1 < count_of(in); ++back)
                total = scalar::add(total, term(back));
            return total;
        }};
    Shape shape = x.shape();
    shape[1] = ends.elements();
    std::vector<Array> operands{counts};
    for (int back = 0; back < most; ++back) {
        const Array by = like(ends, back), places = combine(earlier, ends.type(), {ends, by});
        operands.push_back(plan::gather(x, {1}, {places}, shape));
    }
    return combine(sum_first, type, {operands.begin(), operands.end()});
}

}  // namespace

// The scan along axis 1 keeps only a few columns. The scan along axis 0 completes the others as it
// reads them, which saves most of a trip through memory.
Array summed_areas(const Array& image, DType type) {
    if (image.is_empty()) return cast(image, type);
    const Array x = with_rank(image, 2), column = count_along(x, 1, x.extent(1));
    const Array marks = slice_along(column, 1, {0, divide_up(x.extent(1), gap), gap});
    const Array kept = scan(latest_columns(x, marks, add(marks, like(marks, 1)), gap, type), 1);
    Shape steps(x.rank());
    steps[1] = 1;
    const Array before = plan::coordinate(x.device(), column.shape(), steps, gap),
                since = plan::coordinate(x.device(), column.shape(), steps, 1, gap);
    const Array across = add(plan::gather(kept, {1}, {before}, x.shape()),
                             latest_columns(x, column, since, gap - 1, type));
    return reshape(scan(across, 0), image.shape());
}

Array moments(const Array& image, const Axes& orders) {
    static constexpr ir::Function weigh{
        "moment", 6, [](Elements x, DType type) {
            const Value order = x[3].real >> 2 * x[4].real;
            return Element{type, select(equal(order & 1, 0), x[0].real, x[1].real) *
                                     select(equal(order & 2, 0), 1, x[2].real)};
        }};
    require_real(image);
    ensure(orders.size() <= 4, "each order at most once");
    const Array x = with_rank(image, 2);
    auto index = [&](int axis) { return cast(count_along(x, axis, x.extent(axis)), x.type()); };
    // One pass over the image gives both sums of each column, and the rest is small.
    const std::array columns{sum(x, {0}), sum(multiply(x, index(0)), {0})};
    plan::evaluate(columns);

    int packed = 0;
    for (int place = 0; place < count_of(orders); ++place) packed |= orders[place] << 2 * place;
    const Array across = index(1), place = count_along(x, 0, count_of(orders));
    const Array all_orders = like(place, packed);
    return sum(combine(weigh, x.type(), {columns[0], columns[1], across, all_orders, place}), {1});
}

Array equalize(const Array& image, const Array& histogram) {
    static constexpr ir::Function bin_of{
        "nearest_bin", 3, [](Elements x, DType type) {
            const DType wide = size_of(x[0].type) < 4 ? type
                               : is_double(x[0].type) ? x[0].type
                                                      : DType::F32;
            const Value value = ir::maximum(ir::cast(x[0], wide).real, 0);
            const Value last = x[1].real,
                        within = ir::minimum(value, convert(last, value.scalar()));
            return Element{type, convert(within, last.scalar())};
        }};
    plan::require_same_device(image, histogram);
    require_real(image);
    require_real(histogram);
    const int64_t bins = histogram.elements();
    if (bins != histogram.extent(0) || bins < 1 || bins > 1 << 24)
        fail(Cause::Argument, "the histogram {} is not a column of 1 to 2^24 bins",
             to_string(histogram.shape()));
    if (image.is_empty()) return image;

    const DType real = image.device().target.has_doubles ? DType::F64 : DType::F32;
    const Array running = scan(cast(reshape(histogram, {bins}), real), 0);
    const Array gained = subtract(running, crop(running, {0}, {1}));
    const auto top = static_cast<double>(bins - 1);
    // With every count in the first bin, this is 0 / 0, and the NaN gives way.
    const Array levels = divide(multiply(gained, like(gained, top)), crop(gained, {bins - 1}, {1}));
    // Processors gather words much more quickly than bytes.
    const Array own = cast(maximum(levels, like(levels, 0)), image.type());
    const Array table =
        size_of(own.type()) < 4 && !is_floating(own.type()) ? cast(own, DType::S32) : own;
    plan::evaluate(table);
    const Array last = plan::constant(image.device(), Number(DType::S32, top));
    const Array indices = combine(bin_of, DType::S32, {image, last});
    return cast(plan::gather(table, {0}, {indices}, image.shape()), image.type());
}

}  // namespace flashover::ops
