// Where a chart's points fall: first in a cube from 0 to 1 along each axis, then on the canvas.
#pragma once

#include "axis.hpp"
#include "canvas.hpp"

#include <algorithm>
#include <cmath>

namespace flashover::graphics {

using Axes = std::array<Axis, 3>;

/// A parallel projection. In two dimensions the cube is a square, and z is 0.
struct View {
    const Axes& axes;
    int dimensions;
    Box box;  // around the whole cube
    Spot origin;
    std::array<Spot, 3> edges;
    Point away;  // from the eye

    Point in_cube(const Point& point) const {
        return {axes[0].fraction(point[0]), axes[1].fraction(point[1]),
                dimensions == 3 ? axes[2].fraction(point[2]) : 0};
    }
    Spot moved_by(const Point& step) const {
        return edges[0] * step[0] + edges[1] * step[1] + edges[2] * step[2];
    }
    Spot on_canvas(const Point& place) const { return origin + moved_by(place); }
};

/// Points on the cube's faces count as inside, however they were rounded.
constexpr double cube_low = -1e-4, cube_high = 1 + 1e-4;

inline bool is_inside(const Point& place) {
    return std::ranges::all_of(place, [](double x) { return x >= cube_low && x <= cube_high; });
}

inline bool is_finite(const Point& point) { return std::isfinite(point[0] + point[1] + point[2]); }

inline double dot(const Point& a, const Point& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

inline Point between(const Point& a, const Point& b, double t) {
    return {std::lerp(a[0], b[0], t), std::lerp(a[1], b[1], t), std::lerp(a[2], b[2], t)};
}

// chart.cpp
void paint_chart(const Canvas& canvas, Box box, Axes& axes, const std::vector<Series>& all);

// marks.cpp
void paint_series(const Canvas& canvas, const View& view, const Series& series, Color color);

// surface.cpp
void paint_surface(const Canvas& canvas, const View& view, const Series& series);

}  // namespace flashover::graphics
