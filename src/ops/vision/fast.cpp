// Every pixel takes the segment test, in the image's own type, and leaves one bit. Only the few
// that pass are scored. A running count of the bits leads from a pixel to its place among those
// few.
#include "base/error.hpp"
#include "ir/builder.hpp"
#include "ops/elementwise/elementwise.hpp"
#include "ops/scan/scan.hpp"
#include "ops/shape/shape.hpp"
#include "ops/sort/sort.hpp"
#include "ops/vision/features.hpp"
#include "ops/vision/pictures.hpp"
#include "plan/collective.hpp"
#include "plan/evaluate.hpp"
#include "plan/host.hpp"
#include "plan/views.hpp"

#include <bit>
#include <cmath>

namespace flashover::ops {
namespace {

using ir::Element;
using ir::Op;
using ir::Value;

constexpr int ring_size = 16, ring_radius = 3, shortest_arc = 9;
using Ring = std::array<Value, ring_size>;

/// How far down and right a pixel of the ring lies.
std::pair<int, int> ring_offset(int place) {
    auto sine = [](int step) {
        const int rise = std::min({step % 8, 8 - step % 8, ring_radius});
        return step % ring_size < 8 ? rise : -rise;
    };
    return {sine(place), sine(place + 4)};
}

/// Halves are powers of two, so that overlapping runs come to the same instructions.
Value along_run(const Ring& ring, Op all, int first, unsigned length) {
    if (length == 1) return ring[first % ring_size];
    const unsigned half = std::bit_floor(length - 1);
    return binary(all, along_run(ring, all, first, half),
                  along_run(ring, all, first + static_cast<int>(half), length - half));
}

/// `any` over the arcs, of `all` along each. Two arcs that start side by side share all but an end.
Value over_arcs(const Ring& ring, int arc, Op all, Op any) {
    Value best;
    for (int first = 1; first < ring_size; first += 2) {
        const Value ends = binary(any, ring[first - 1], ring[(first + arc - 1) % ring_size]);
        const Value pair = binary(all, along_run(ring, all, first, arc - 1), ends);
        best = best.exists() ? binary(any, best, pair) : pair;
    }
    return best;
}

/// Where a byte takes a whole register, the top bits of its two halves can say whether a pixel is
/// brighter and whether it is darker, and one pass over the arcs serves both.
Value has_arc_of_bytes(Ring ring, Value centre, Value threshold, int arc) {
    auto word = [](Value byte) { return convert(byte, ir::Scalar::S32); };
    constexpr int up_and_down = 1 - (1 << 16);
    const Value base = (0x7fff - word(threshold)) * 0x10001 - word(centre) * up_and_down;
    for (Value& pixel : ring) pixel = word(pixel) * up_and_down + base;
    return differ(bitcast(over_arcs(ring, arc, Op::And, Op::Or), ir::Scalar::U32) & 0x80008000, 0);
}

/// The operands are the ring, the centre and the threshold, which is unsigned for integers.
template <int Arc>
Element is_corner(ir::Elements x, DType) {
    const Value centre = x[ring_size].real, threshold = x[ring_size + 1].real;
    Ring ring, brighter, darker;
    for (int place = 0; place < ring_size; ++place) ring[place] = x[place].real;
    if (size_of(x[0].type) == 1 && centre.builder().target().has_thread_groups)
        return Element::flag(has_arc_of_bytes(ring, centre, threshold, Arc));
    if (!is_floating(x[0].type)) {
        const Value rise = maximum(over_arcs(ring, Arc, Op::Minimum, Op::Maximum), centre) - centre;
        const Value fall = centre - minimum(over_arcs(ring, Arc, Op::Maximum, Op::Minimum), centre);
        return Element::flag(maximum(bitcast(rise, threshold.scalar()),
                                     bitcast(fall, threshold.scalar())) > threshold);
    }
    // Compared one by one, a NaN is neither brighter nor darker.
    for (int place = 0; place < ring_size; ++place) {
        brighter[place] = ring[place] > centre + threshold;
        darker[place] = ring[place] < centre - threshold;
    }
    return Element::flag(over_arcs(brighter, Arc, Op::And, Op::Or) |
                         over_arcs(darker, Arc, Op::And, Op::Or));
}

/// What the pixels within `edge` see at each place of the ring, and then the pixels themselves.
std::vector<Array> ring_and_centre(const Array& image, int64_t edge) {
    const Array pixels = plan::copy(image);  // whose views share one address
    std::vector<Array> views;
    for (int place = 0; place < ring_size; ++place) {
        const auto [down, right] = ring_offset(place);
        views.push_back(interior(pixels, edge, down, right));
    }
    views.push_back(interior(pixels, edge));
    return views;
}

Array segment_test(const Array& image, const FastSettings& settings, int64_t edge) {
    static constexpr auto tests = []<int... Extra>(std::integer_sequence<int, Extra...>) {
        return std::array{ir::Function{"segment_test", 100, is_corner<shortest_arc + Extra>}...};
    }(std::make_integer_sequence<int, ring_size - shortest_arc + 1>());
    std::vector<Array> operands = ring_and_centre(image, edge);
    const bool is_byte = size_of(image.type()) == 1;
    const Number whole(is_byte ? DType::U8 : DType::U16,
                       std::min(std::floor(settings.threshold), is_byte ? 255.0 : 65535.0));
    operands.push_back(is_floating(image.type()) ? like(image, settings.threshold)
                                                 : plan::constant(image.device(), whole));
    return combine(tests[settings.arc - shortest_arc], DType::B8,
                   {operands.begin(), operands.end()});
}

/// The pixels that passed, as words of bits down each tested column. A key is the number of a bit.
struct Passed {
    Array bits, counts;  // flat; each count takes in its word and those before
    int64_t pitch;       // from a key to the one in the next column

    Array keys_of(const Corners& corners, int64_t edge) const {
        auto tested = [&](const Array& places) {
            return cast(subtract(places, like(places, edge)), counts.type());
        };
        return add(multiply(tested(corners.columns), like(counts, pitch)), tested(corners.rows));
    }

    Array count_before(const Array& keys) const {
        static constexpr ir::Function before{
            "bits_before", 5, [](ir::Elements x, DType type) {
                const Value later = x[1].real >> convert(x[2].real & 31, ir::Scalar::U32);
                return Element{type, x[0].real - convert(count_bits(later), x[0].real.scalar())};
            }};
        const Array words = shift_right(keys, like(keys, 5));
        const Array count = take_along(counts, words, 0), own = take_along(bits, words, 0);
        return combine(before, counts.type(), {count, own, keys});
    }
};

/// For each word. The inputs are the bits, their counts and the edge.
void list_pixels(const ir::Task& task) {
    const ir::Indices word{task.index(0), task.index(1)};
    const Value edge = task.input(2)({}).real;
    const ir::Variable bits(task.input(0)(word));
    auto narrow = [](Value number) { return convert(number, ir::Scalar::S32); };
    const Value end = task.as_index(task.input(1)(word).real);
    task.loop(end - task.as_index(count_bits(bits.value())), end, [&](Value place) {
        const Value row = narrow(task.index(0)) * 32 + narrow(trailing_zeros(bits.value()));
        task.output(0).set({place}, {DType::S32, row + edge});
        task.output(1).set({place}, {DType::S32, narrow(task.index(1)) + edge});
        bits.set(bits.value() & (bits.value() - 1));
    });
}

Array scores_of(const Array& image, const Corners& corners, double threshold) {
    static constexpr ir::Function score{
        "corner_score", 110, [](ir::Elements x, DType type) {
            const Value centre = cast(x[ring_size], type).real, margin = x[ring_size + 1].real;
            Value bright = centre.like(0), dark = bright;
            for (const Element& pixel : x.first(ring_size)) {
                bright = bright + maximum(cast(pixel, type).real - (centre + margin), 0);
                dark = dark + maximum(centre - margin - cast(pixel, type).real, 0);
            }
            return Element{type, maximum(bright, dark)};
        }};
    const Array radius = like(corners.rows, ring_radius);
    const Array rows = subtract(corners.rows, radius), columns = subtract(corners.columns, radius);
    std::vector<Array> operands = ring_and_centre(image, ring_radius);
    for (Array& pixels : operands)
        pixels = plan::gather(pixels, {0, 1}, {rows, columns}, {corners.count(), 1});
    operands.push_back(like(as_floats(image), threshold));
    return reshape(combine(score, operands.back().type(), {operands.begin(), operands.end()}),
                   {corners.count()});
}

/// Whether each corner scores more than those beside it. As in ArrayFire, none does in the first
/// two tested rows and columns, or in the last.
Array beats_neighbours(const Passed& passed, const Corners& all, const Array& image, int64_t edge) {
    // The operands are another's key, the key level with the corner in the column being searched,
    // the corner's score and the other's.
    static constexpr ir::Function beats{
        "beats_if_beside", 5, [](ir::Elements x, DType) {
            const Value gap = x[0].real - x[1].real + 1;
            return Element::flag((bitcast(gap, unsigned_of(gap.scalar())) > 2) |
                                 (x[2].real > x[3].real));
        }};
    auto is_inside = [&](const Array& places, int axis) {
        return logical_and(less(like(places, edge + 1), places),
                           less(places, like(places, image.extent(axis) - edge - 1)));
    };
    const Array keys = passed.keys_of(all, edge);
    plan::evaluate(std::array{keys, all.scores});
    auto moved = [](const Array& x, int64_t by, int64_t end) {
        const Array sum = add(x, like(x, by));
        return by < 0 ? maximum(sum, like(x, 0)) : minimum(sum, like(x, end - 1));
    };
    Array is_best = logical_and(is_inside(all.rows, 0), is_inside(all.columns, 1));
    auto beat = [&](const Array& other, const Array& level) {
        const Array key = take_along(keys, other, 0), score = take_along(all.scores, other, 0);
        is_best = logical_and(is_best, combine(beats, DType::B8, {key, level, all.scores, score}));
    };
    const Array own = cast(index_along(image.device(), keys.shape(), 0), keys.type());
    for (const int side : {-1, 1}) {
        // The ends of the list have no next corner, and are compared with a key that is beside
        // none.
        const Array next = moved(own, side, all.count());
        beat(next, select(equal(next, own), like(keys, -2), keys));
        const Array first =
            passed.count_before(moved(keys, side * passed.pitch - 1, 32 * passed.bits.elements()));
        for (int later = 0; later < 3; ++later)
            beat(moved(first, later, all.count()), add(keys, like(keys, side * passed.pitch)));
    }
    return is_best;
}

}  // namespace

Corners fast_corners(const Array& picture, const FastSettings& settings) {
    static constexpr ir::Procedure listing{"list_pixels", 10, list_pixels};
    require_above(settings.threshold, 0, "threshold");
    if (settings.arc < shortest_arc || settings.arc > ring_size)
        fail(Cause::Argument, "the arc length {} is not from 9 to 16", settings.arc);
    Array image = as_picture(picture);
    runtime::Device& device = image.device();
    const int64_t edge = std::max<int64_t>(settings.edge, ring_radius);
    if (!has_interior(image, edge)) return Corners::none(device);
    if (is_floating(image.type()) || size_of(image.type()) > 2) image = as_floats(image);
    plan::evaluate(image);

    const Array bits = plan::pack_bits(segment_test(image, settings, edge));
    const Array flat = reshape(bits, {bits.elements()});
    const DType index_type = bits.elements() < 1 << 25 ? DType::S32 : DType::S64;
    const Passed passed{flat, count_bits_so_far(flat, index_type), 32 * bits.extent(0)};
    const auto count = static_cast<int64_t>(
        plan::first_element(slice(passed.counts, {{bits.elements() - 1, 1}})).bits(0));
    if (count == 0) return Corners::none(device);

    Corners all{plan::allocate(device, DType::S32, {count}),
                plan::allocate(device, DType::S32, {count})};
    const Array counts = reshape(passed.counts, bits.shape()), margin = like(all.rows, edge);
    plan::run(listing, bits.shape(), {bits, counts, margin}, {all.rows, all.columns});
    all.scores = scores_of(image, all, settings.threshold);
    plan::evaluate(all.scores);
    if (!settings.suppresses) return all;
    const Array is_best = beats_neighbours(passed, all, image, edge);
    plan::evaluate(is_best);  // in finer shares than packing would take
    return all.at(where(is_best, index_type));
}

Corners in_reading_order(const Corners& corners, const Array& image) {
    if (corners.count() == 0) return corners;
    // They are in the order of the columns already, and the sort is stable.
    const DType narrow = image.extent(0) <= UINT16_MAX ? DType::U16 : DType::U32;
    return corners.at(sort_with_places(cast(corners.rows, narrow), 0).places);
}

}  // namespace flashover::ops
