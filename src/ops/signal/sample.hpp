// Values between the elements of an array.
#pragma once

#include "plan/patterns.hpp"

namespace flashover::ops {

enum class Interpolation {
    Nearest,  // a half rounds away from zero
    Lower,
    Linear,
    Cosine,  // linear, eased by half a cosine wave
    Cubic,   // the slope at an element is the difference of its neighbours
    Spline,  // Catmull-Rom: half that difference
};

/// Floats that have room for the digits of the elements: at least f32.
DType blended_type(const Array& x);

/// Reads `x` at real, floating `positions`, one array for each of `axes`. Element i lies at i, and
/// the edges repeat for ever; any position is safe to read, NaN included. The positions broadcast
/// with each other and with the other axes of `x`. Nearest and Lower keep any type. The rest give
/// blended_type().
Array sample(const Array& x, const Axes& axes, const plan::Operands& positions, Interpolation how);

/// Where the elements of an array lie along one axis.
struct Grid {
    int axis = 0;
    double start = 0;
    double step = 1;
};

/// Samples a floating `x` at positions on `grids`, and gives `outside` beyond them.
Array interpolate(const Array& x, const SmallVector<Grid>& grids, const plan::Operands& positions,
                  Interpolation how, double outside);

}  // namespace flashover::ops
