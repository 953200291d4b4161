/* The shape of an array. Axis 0 is the fastest in memory. */
#pragma once

#include <af/defines.h>
#include <af/seq.h>

#ifdef __cplusplus
#include <istream>
#include <ostream>
#include <vector>

namespace af {

/// The extents of four axes.
class AFAPI dim4 {
public:
    dim_t dims[4];

    /// All zeros.
    dim4();

    /// Axes that are not given have extent 1.
    dim4(dim_t d0, dim_t d1 = 1, dim_t d2 = 1, dim_t d3 = 1);
    dim4(unsigned rank, const dim_t* extents);

    dim4(const dim4& other);
    dim4& operator=(dim4 other) noexcept;

    /// The product of the extents.
    dim_t elements();
    dim_t elements() const;

    /// Up to the last axis longer than 1; at least 1, or 0 if there are no elements.
    dim_t ndims();
    dim_t ndims() const;

    dim_t& operator[](unsigned axis);
    const dim_t& operator[](unsigned axis) const;
    dim_t* get() { return dims; }
    const dim_t* get() const { return dims; }

    bool operator==(const dim4& other) const;
    bool operator!=(const dim4& other) const;

    /// Axis by axis.
    dim4& operator+=(const dim4& other);
    dim4& operator-=(const dim4& other);
    dim4& operator*=(const dim4& other);
};

AFAPI dim4 operator+(const dim4& a, const dim4& b);
AFAPI dim4 operator-(const dim4& a, const dim4& b);
AFAPI dim4 operator*(const dim4& a, const dim4& b);

inline std::ostream& operator<<(std::ostream& stream, const dim4& shape) {
    for (unsigned axis = 0; axis < 4; ++axis) stream << (axis > 0 ? " " : "") << shape[axis];
    return stream;
}

inline std::istream& operator>>(std::istream& stream, dim4& shape) {
    for (dim_t& extent : shape.dims) stream >> extent;
    return stream;
}

/// Whether a range stands for a whole axis.
AFAPI bool isSpan(const af_seq& range);

/// How many indices a range has, with its ends as written, and within an axis of `length`.
AFAPI size_t seqElements(const af_seq& range);
AFAPI dim_t calcDim(const af_seq& range, const dim_t& length);

}  // namespace af
#endif
