/* Evenly spaced indices. The end is included, and a negative index counts from the last. */
#pragma once

#include <af/defines.h>

typedef struct af_seq {
    double begin, end, step;
} af_seq;

/* A whole axis. */
static const af_seq af_span = {1, 1, 0};

#ifdef __cplusplus
namespace af {

class array;

/// A range of indices along one axis. Arithmetic moves or scales its ends.
class AFAPI seq {
public:
    af_seq s;
    size_t size;
    bool m_gfor;

    /// From zero. A negative length is an end, counted from the last.
    seq(double length = 0);

    /// From `begin` to `end`, which is included.
    seq(double begin, double end, double step = 1);

    seq(const af_seq& range);
    seq(seq other, bool is_gfor);
    seq(const seq&) = default;
    seq& operator=(const seq&) = default;
    seq& operator=(const af_seq& range);
    ~seq();

    seq operator-() const { return {-s.begin, -s.end, -s.step}; }
    seq operator+(double shift) const { return {s.begin + shift, s.end + shift, s.step}; }
    seq operator-(double shift) const { return *this + -shift; }
    seq operator*(double scale) const { return {s.begin * scale, s.end * scale, s.step * scale}; }
    friend seq operator+(double shift, const seq& range) { return range + shift; }
    friend seq operator-(double shift, const seq& range) { return -range + shift; }
    friend seq operator*(double scale, const seq& range) { return range * scale; }

    /// Its values, as an f32 column. Those of a gfor lie along axis 3.
    operator array() const;
};

/// The last index of an axis, and all of one.
extern AFAPI int end;
extern AFAPI seq span;

}  // namespace af
#endif

AF_BEGIN_C

AFAPI af_seq af_make_seq(double begin, double end, double step);

AF_END_C
