// Arrays on the host, for plain loops to work on, and comparisons with them.
#pragma once

#include "harness/backends.hpp"

#include <algorithm>
#include <complex>

namespace harness {

using Random = std::mt19937_64;
using Types = std::vector<af::dtype>;
using Complex = std::complex<double>;
using Place = std::array<dim_t, 4>;

inline const Types all_types{f32, c32, f64, c64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8};
inline const Types real_types{f32, f64, b8, s32, u32, u8, s64, u64, s16, u16, f16, s8};
inline const Types integer_types{s32, u32, u8, s64, u64, s16, u16, s8};
inline const Types float_types{f32, f64, f16};

inline dim_t between(Random& random, dim_t low, dim_t high) {
    return low + static_cast<dim_t>(random() % (high - low + 1));
}

template <typename Items>
auto pick(Random& random, const Items& items) {
    return *(std::begin(items) + random() % std::size(items));
}

void for_each_place(const af::dim4& dims, const std::function<void(const Place&)>& visit);

struct Table {
    af::dim4 dims;
    af::dtype type = f32;
    std::vector<Complex> values;

    /// The values are rounded to the type.
    Table(const af::dim4& shape, af::dtype of, const std::function<Complex(const Place&)>& value);
    explicit Table(const af::array& x);

    /// Whole numbers from -4 to 4, whose sums are exact in any order, or else any near that range.
    static Table random(Random& random, const af::dim4& dims, af::dtype type,
                        bool is_whole = false);

    /// An axis of length 1 is broadcast.
    Complex operator[](const Place& place) const;
    af::array upload() const;
};

/// Shapes and types are equal, and values are within `tolerance` times the larger of 1 and their
/// size.
testing::AssertionResult matches(const af::array& actual, const Table& expected,
                                 double tolerance = 0);

/// Bit for bit, or within `ulps`. Any NaN equals any other.
testing::AssertionResult same(const af::array& actual, const af::array& expected, double ulps = 0);

testing::AssertionResult holds(const af::array& actual, const std::vector<double>& expected,
                               double tolerance = 0);

/// Whether `action` throws `code`, with every one of `words` in its message.
testing::AssertionResult refuses(af_err code, const std::vector<std::string>& words,
                                 const std::function<void()>& action);

/// Small, and near the edges of vectors, tiles and groups.
af::dim4 awkward_shape(Random& random);

enum class Disguise {
    Offset,
    Pitched,
    Strided,
    Reversed,
    Transposed,
    Nested,
    Lazy,
    LazyView,
    Count
};

/// The same values, reached in an unusual way. A strided column is a row of a matrix.
af::array disguised(const Table& table, Disguise disguise);

inline af::array stored(const af::array& x) { return af::eval(x); }

}  // namespace harness
