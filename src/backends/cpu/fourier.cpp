// FFTW only ever transforms one contiguous line that fits the cache, for which its estimated plans
// are about as good as its measured ones. Other axes are turned into such lines a strip at a time,
// and a very long line is folded into a matrix. No result depends on the number of threads.
#include "backends/cpu/fourier.hpp"

#include "backends/cpu/fftw.hpp"
#include "runtime/thread_pool.hpp"

#include <atomic>
#include <cmath>
#include <complex>
#include <cstring>
#include <numbers>

namespace flashover::backends::cpu {
namespace {

using runtime::Direction;
using runtime::Transform;

constexpr int cache_line = 64;
constexpr int64_t strip_bytes = 512 << 10, longest_line_bytes = 1 << 20;

struct alignas(cache_line) Line {
    std::byte bytes[cache_line];
};

/// Calls `work` with each number below `count`, and with scratch memory of its thread's own.
template <typename Work>
void for_each_task(int64_t count, int64_t task_bytes, int64_t scratch_bytes, Work work) {
    std::atomic<bool> lacks_memory = false;
    auto range = [&](int64_t begin, int64_t end) {
        const std::unique_ptr<Line[]> scratch(new (std::nothrow)
                                                  Line[divide_up(scratch_bytes, cache_line)]);
        if (!scratch) lacks_memory = true;
        for (int64_t task = begin; task < end && scratch; ++task)
            work(task, reinterpret_cast<std::byte*>(scratch.get()));
    };
    if (count > 1 && count * task_bytes >= 64 << 10)
        runtime::share_out(count, range);
    else
        range(0, count);
    if (lacks_memory) throw std::bad_alloc();
}

/// Lines that follow each other, and pass through scratch memory if they are not aligned.
void transform_lines(const LinePlan& plan, const std::byte* from, int64_t from_bytes, std::byte* to,
                     int64_t to_bytes, int64_t count) {
    constexpr int alignment = runtime::Fourier::alignment;
    auto room = [&](int64_t bytes) {
        return count > 1 && bytes % alignment != 0 ? round_up(bytes, cache_line) : 0;
    };
    for_each_task(count, from_bytes, room(from_bytes) + room(to_bytes),
                  [&](int64_t line, std::byte* scratch) {
                      const void* source = from + line * from_bytes;
                      if (line * from_bytes % alignment != 0)
                          source = std::memcpy(scratch, source, from_bytes);
                      if (line * to_bytes % alignment == 0)
                          return plan(source, to + line * to_bytes);
                      plan(source, scratch + room(from_bytes));
                      std::memcpy(to + line * to_bytes, scratch + room(from_bytes), to_bytes);
                  });
}

/// Some adjacent lines of a matrix whose lines run across memory, held contiguously.
template <typename Real>
class Strip {
public:
    using Complex = std::complex<Real>;

    /// Each of `count` matrices has `lines` lines of `length` elements. `finish` gets each strip
    /// transformed, the number of its matrix and that of its first line.
    template <typename Finish>
    static void transform(const LinePlan& plan, const Complex* from, int64_t lines, int64_t length,
                          int64_t count, Finish finish) {
        // An odd number of cache lines keeps the strip's lines out of each other's cache sets.
        const int64_t pitch = (divide_up(length, per_line) | 1) * per_line;
        const int64_t most = std::min(
            lines, std::clamp<int64_t>(strip_bytes / cache_line / length, 1, 4) * per_line);
        const int64_t strips = divide_up(lines, most), bytes = (most + 1) * pitch * sizeof(Complex);
        for_each_task(strips * count, bytes, bytes, [&](int64_t task, std::byte* scratch) {
            const int64_t matrix = task / strips, first = task % strips * most;
            Strip strip{reinterpret_cast<Complex*>(scratch) + pitch, pitch,
                        std::min(most, lines - first), length};
            strip.for_each_pair(from + matrix * lines * length + first, lines,
                                [](Complex& own, const Complex& other) { own = other; });
            // Each result takes the place of the line before, since FFTW is slower in place.
            for (int64_t line = 0; line < strip.width; ++line) plan(strip[line], strip[line - 1]);
            strip.start -= pitch;
            finish(strip, matrix, first);
        });
    }

    Complex* operator[](int64_t line) const { return start + line * pitch; }

    template <typename Element, typename Visit>
    void for_each_pair(Element* matrix, int64_t lines, Visit visit) const {
        constexpr int64_t ahead = 8;  // processors do not prefetch across pages
        const Strip own = *this;
        for (int64_t place = 0; place < own.length; ++place, matrix += lines) {
            for (int64_t line = 0; line < own.width && place + ahead < own.length; line += per_line)
                __builtin_prefetch(matrix + ahead * lines + line);
            for (int64_t line = 0; line < own.width; ++line) visit(own[line][place], matrix[line]);
        }
    }

    Complex* start;
    int64_t pitch, width, length;

private:
    static constexpr int64_t per_line = cache_line / sizeof(Complex);
};

/// Unlike the standard product, it spends nothing on infinities.
template <typename Real>
std::complex<Real> times(std::complex<Real> a, std::complex<Real> b) {
    return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}

/// Visits each k of a range with exp(i k angle), as the product of a coarse and a fine turn.
template <typename Real, typename Visit>
void for_each_turn(int64_t begin, int64_t end, double angle, Visit visit) {
    auto turn = [&](int64_t k) {
        return std::complex<Real>(std::polar(1.0, angle * static_cast<double>(k)));
    };
    constexpr int64_t step = 32;
    std::array<std::complex<Real>, step> fine;
    for (int64_t k = 0; k < step; ++k) fine[k] = turn(k);
    for (int64_t first = begin; first < end; first += step) {
        const std::complex<Real> coarse = turn(first);
        for (int64_t k = 0; k < std::min(step, end - first); ++k)
            visit(first + k, times(coarse, fine[k]));
    }
}

double unit_angle(Direction direction, int64_t length) {
    return (direction == Direction::Forward ? -2 : 2) * std::numbers::pi /
           static_cast<double>(length);
}

/// Turns the transform of a real line's pairs, read as complex numbers, into its half spectrum, or
/// back. The line has room for `pairs + 1` elements.
template <typename Real>
void untangle(std::complex<Real>* line, int64_t pairs, Direction direction) {
    using Complex = std::complex<Real>;
    const bool is_forward = direction == Direction::Forward;
    if (is_forward) {
        line[pairs] = line[0];
    } else {
        line[0].imag(0);
        line[pairs].imag(0);
    }
    const Real scale = is_forward ? 0.5 : 1, sign = is_forward ? -1 : 1;
    constexpr int64_t run = 1 << 13;
    const int64_t count = pairs / 2 + 1;
    for_each_task(divide_up(count, run), run * sizeof(Complex), 0, [&](int64_t task, std::byte*) {
        for_each_turn<Real>(
            task * run, std::min(count, (task + 1) * run), unit_angle(direction, 2 * pairs),
            [&](int64_t k, Complex turn) {
                const Complex low = line[k], high = conj(line[pairs - k]);
                const Complex odd = times(low - high, {-sign * turn.imag(), sign * turn.real()});
                line[k] = scale * (low + high + odd);
                line[pairs - k] = scale * conj(low + high - odd);
            });
    });
}

/// The greatest factor that is no more than the square root.
int64_t middle_factor(int64_t length) {
    auto factor = static_cast<int64_t>(std::sqrt(static_cast<double>(length)));
    while (length % factor != 0) --factor;
    return factor;
}

class Fourier final : public runtime::Fourier {
public:
    bool accepts(const Transform& transform) override { return has_fftw(transform.type); }

    void run(const Transform& transform, void* input, int64_t offset, void* output) override {
        void* from = static_cast<std::byte*>(input) + offset;
        if (is_double(transform.type))
            run_in<double>(transform, from, output);
        else
            run_in<float>(transform, from, output);
    }

private:
    std::shared_ptr<const LinePlan> line_plan(const Transform& whole, int64_t length,
                                              bool is_real = false) {
        const Transform line{whole.type, whole.direction, is_real, {length}};
        return std::static_pointer_cast<const LinePlan>(
            plan_for(line, [&] { return std::make_shared<LinePlan>(line); }));
    }

    template <typename Real>
    void run_in(const Transform& transform, void* from, void* to) {
        using Complex = std::complex<Real>;
        const int64_t length = transform.lengths[0],
                      kept = transform.is_real ? length / 2 + 1 : length,
                      lines = elements(transform.lengths) / length * transform.batch;
        auto across_later_axes = [&](void* spectrum) {
            int64_t inner = kept;
            for (size_t axis = 1; axis < transform.lengths.size(); ++axis) {
                const int64_t along = transform.lengths[axis];
                across(transform, static_cast<Complex*>(spectrum), inner, along,
                       kept * lines / inner / along);
                inner *= along;
            }
        };
        int64_t from_bytes = length * (transform.is_real ? sizeof(Real) : sizeof(Complex)),
                to_bytes = kept * sizeof(Complex);
        if (transform.overwrites_input()) {
            across_later_axes(from);
            std::swap(from_bytes, to_bytes);
        }
        const int64_t points = transform.is_real ? length / 2 : length;
        const bool is_long =
            from_bytes >= longest_line_bytes && (!transform.is_real || length % 2 == 0);
        if (const int64_t rows = is_long ? middle_factor(points) : 1; rows >= 16)
            fold_lines(transform, static_cast<Complex*>(from), static_cast<Complex*>(to), rows,
                       points / rows, lines);
        else
            transform_lines(*line_plan(transform, length, transform.is_real),
                            static_cast<std::byte*>(from), from_bytes, static_cast<std::byte*>(to),
                            to_bytes, lines);
        if (!transform.overwrites_input()) across_later_axes(to);
    }

    /// Transforms the middle axis of an `inner` by `length` by `outer` array, in place.
    template <typename Real>
    void across(const Transform& transform, std::complex<Real>* data, int64_t inner, int64_t length,
                int64_t outer) {
        using Complex = std::complex<Real>;
        Strip<Real>::transform(*line_plan(transform, length), data, inner, length, outer,
                               [&](const Strip<Real>& strip, int64_t matrix, int64_t first) {
                                   strip.for_each_pair(
                                       data + matrix * inner * length + first, inner,
                                       [](const Complex& own, Complex& other) { other = own; });
                               });
    }

    /// Bailey's four steps: transform across, twist, transpose, and transform across again.
    template <typename Real>
    void fold_lines(const Transform& transform, std::complex<Real>* from, std::complex<Real>* to,
                    int64_t rows, int64_t columns, int64_t count) {
        const int64_t length = rows * columns;
        const bool from_half = transform.overwrites_input(),
                   to_half = transform.is_real && !from_half;
        const auto plan = line_plan(transform, columns);
        auto twist = [&](const Strip<Real>& strip, int64_t, int64_t first) {
            for (int64_t row = first; row < first + strip.width; ++row) {
                for_each_turn<Real>(
                    0, columns, unit_angle(transform.direction, length) * static_cast<double>(row),
                    [source = strip[row - first], target = to + row * columns](
                        int64_t k, std::complex<Real> turn) {
                        target[k] = times(source[k], turn);
                    });
            }
        };
        for (int64_t line = 0; line < count; ++line) {
            if (from_half) untangle(from, length, transform.direction);
            Strip<Real>::transform(*plan, from, rows, columns, 1, twist);
            across(transform, to, columns, rows, 1);
            if (to_half) untangle(to, length, transform.direction);
            from += length + (from_half ? 1 : 0);
            to += length + (to_half ? 1 : 0);
        }
    }
};

}  // namespace

runtime::Fourier* make_fourier() { return new Fourier; }

}  // namespace flashover::backends::cpu
