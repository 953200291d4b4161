// Cairo, with ownership and text. Coordinates are pixels, rightwards and downwards.
#pragma once

#include <cairo.h>

#include <cstdint>
#include <memory>
#include <string>

namespace flashover::graphics {

struct Spot {
    double x = 0, y = 0;

    Spot operator+(Spot other) const { return {x + other.x, y + other.y}; }
    Spot operator-(Spot other) const { return {x - other.x, y - other.y}; }
    Spot operator*(double factor) const { return {x * factor, y * factor}; }
};

struct Box {
    double left = 0, top = 0, width = 0, height = 0;

    Box without(double at_left, double at_top, double at_right, double at_bottom) const {
        return {left + at_left, top + at_top, width - at_left - at_right,
                height - at_top - at_bottom};
    }
    bool is_empty() const { return width < 1 || height < 1; }
};

using Color = uint32_t;  // 0xRRGGBB
constexpr Color paper = 0xffffff, ink = 0x24292f;
constexpr uint32_t opaque = 0xff000000;
constexpr double text_size = 12;

/// Starts transparent. Copies share its pixels.
class Canvas {
public:
    Canvas(int64_t width, int64_t height);

    operator cairo_t*() const { return context_.get(); }
    cairo_surface_t* surface() const { return cairo_get_target(*this); }
    int width() const { return cairo_image_surface_get_width(surface()); }
    int height() const { return cairo_image_surface_get_height(surface()); }

    /// Premultiplied ARGB, in rows with no gaps. Call `changed` after writing them.
    uint32_t* pixels() const;
    void changed() const { cairo_surface_mark_dirty(surface()); }

    void set_color(Color color) const;
    void add_box(Box box) const {
        cairo_rectangle(*this, box.left, box.top, box.width, box.height);
    }
    void add_line(Spot from, Spot to) const;

    double width_of(const std::string& text) const;

    /// The text lies on the `side` of `anchor`: {0, 0} centres it, and {-1, 0} ends it there.
    void write(const std::string& text, Spot anchor, Spot side, double size = text_size,
               bool is_upwards = false) const;

    /// Throws if any drawing has failed.
    void check() const;

private:
    std::shared_ptr<cairo_t> context_;
};

/// Replaces what is not UTF-8, which Cairo refuses, and turns control characters into spaces.
std::string printable(const std::string& text);

}  // namespace flashover::graphics
