// All that the library and its window plug-in share. The plug-in sees only the host's memory.
#pragma once

#include "ops/image/codecs/pixels.hpp"

#include <string>

namespace flashover::graphics {

// These two are numbered as in ArrayFire's ABI.
enum class ColorMap {
    Grey,
    Spectrum,
    Colors,
    Red,
    Mood,
    Heat,
    Blue,
    Inferno,
    Magma,
    Plasma,
    Viridis
};
enum class Marker { None, Point, Circle, Square, Triangle, Cross, Plus, Star };
constexpr int color_map_count = 11, marker_count = 8;

using Point = std::array<double, 3>;

/// An axis runs backwards if `high` is the smaller.
struct Range {
    double low = 0, high = 0;
};

/// One thing drawn on a chart. Points that are not finite are left out.
struct Series {
    enum class Kind { Line, Markers, Bars, Surface, Arrows };

    Kind kind = Kind::Line;
    int dimensions = 2;
    std::vector<Point> points;
    std::vector<Point> directions;  // of arrows
    Marker marker = Marker::Point;
    double bar_width = 0;
    int64_t surface_rows = 0;
};

/// A cell of the grid or, if either is negative, the whole window.
struct Place {
    int row = -1, column = -1;

    bool is_whole() const { return row < 0 || column < 0; }
};

/// Every window must be used under one lock.
class Window {
public:
    virtual ~Window() = default;

    virtual void move_to(int64_t x, int64_t y) = 0;
    virtual void resize(int64_t width, int64_t height) = 0;
    virtual void set_title(const std::string& title) = 0;
    virtual void set_visible(bool is_visible) = 0;
    virtual bool is_closed() = 0;
    virtual void set_grid(int rows, int columns) = 0;

    // Each sets the first axes, and leaves any others.
    virtual void set_limits(Place place, const std::vector<Range>& limits, bool is_exact) = 0;
    virtual void set_axis_titles(Place place, const std::vector<std::string>& titles) = 0;
    virtual void set_label_formats(Place place, const std::vector<std::string>& formats) = 0;

    /// On the whole window these show at once. `image` is u8.
    virtual void draw(Place place, const std::string& title, const ops::Pixels& image,
                      ColorMap colors) = 0;
    virtual void draw(Place place, const std::string& title, Series series) = 0;
    virtual void show() = 0;
};

}  // namespace flashover::graphics

/// The plug-in's one entry point. The caller owns the result.
extern "C" __attribute__((visibility("default"))) flashover::graphics::Window*
flashover_open_window(int width, int height, const char* title);
