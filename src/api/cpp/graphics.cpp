#include "api/cpp/wrap.hpp"

#include <af/graphics.h>

namespace af {

using namespace wrapping;

template <typename Function, typename... Arguments>
void Window::inCell(const char* title, Function function, const Arguments&... arguments) {
    const af_cell cell{row_, column_, title, colors_};
    check(function(handle_, unwrapped(arguments)..., &cell));
}

Window::Window() : Window("ArrayFire") {}
Window::Window(const char* title) : Window(1280, 720, title) {}
Window::Window(int width, int height, const char* title) : handle_(nullptr) {
    check(af_create_window(&handle_, width, height, title));
}
Window::Window(af_window window) : handle_(window) {}
Window::~Window() {
    if (handle_ != nullptr) af_destroy_window(handle_);
}

void Window::setPos(unsigned x, unsigned y) { check(af_set_position(handle_, x, y)); }
void Window::setSize(unsigned width, unsigned height) {
    check(af_set_size(handle_, width, height));
}
void Window::setTitle(const char* title) { check(af_set_title(handle_, title)); }
void Window::setVisibility(bool is_visible) { check(af_set_visibility(handle_, is_visible)); }
bool Window::close() { return call(af_is_window_closed, handle_); }
void Window::grid(int rows, int columns) { check(af_grid(handle_, rows, columns)); }
void Window::show() {
    row_ = column_ = -1;
    check(af_show(handle_));
}

void Window::setColorMap(ColorMap colors) { colors_ = colors; }
void Window::image(const array& pixels, const char* title) { inCell(title, af_draw_image, pixels); }

void Window::plot(const array& points, const char* title) {
    inCell(title, af_draw_plot_nd, points);
}
void Window::plot(const array& x, const array& y, const char* title) {
    inCell(title, af_draw_plot_2d, x, y);
}
void Window::plot(const array& x, const array& y, const array& z, const char* title) {
    inCell(title, af_draw_plot_3d, x, y, z);
}
void Window::plot3(const array& points, const char* title) { plot(points, title); }

void Window::scatter(const array& points, markerType marker, const char* title) {
    inCell(title, af_draw_scatter_nd, points, marker);
}
void Window::scatter(const array& x, const array& y, markerType marker, const char* title) {
    inCell(title, af_draw_scatter_2d, x, y, marker);
}
void Window::scatter(const array& x, const array& y, const array& z, markerType marker,
                     const char* title) {
    inCell(title, af_draw_scatter_3d, x, y, z, marker);
}
void Window::scatter3(const array& points, markerType marker, const char* title) {
    scatter(points, marker, title);
}

void Window::hist(const array& counts, double low, double high, const char* title) {
    inCell(title, af_draw_hist, counts, low, high);
}

void Window::surface(const array& heights, const char* title) {
    surface(beside(heights, range(heights.dims(0))), beside(heights, range(heights.dims(1))),
            heights, title);
}
void Window::surface(const array& x, const array& y, const array& heights, const char* title) {
    inCell(title, af_draw_surface, x, y, heights);
}

void Window::vectorField(const array& points, const array& directions, const char* title) {
    inCell(title, af_draw_vector_field_nd, points, directions);
}
void Window::vectorField(const array& x, const array& y, const array& dx, const array& dy,
                         const char* title) {
    inCell(title, af_draw_vector_field_2d, x, y, dx, dy);
}
void Window::vectorField(const array& x, const array& y, const array& z, const array& dx,
                         const array& dy, const array& dz, const char* title) {
    inCell(title, af_draw_vector_field_3d, x, y, z, dx, dy, dz);
}

void Window::setAxesLimits(const array& x, const array& y, bool exact) {
    inCell(nullptr, af_set_axes_limits_compute, x, y, nullptr, exact);
}
void Window::setAxesLimits(const array& x, const array& y, const array& z, bool exact) {
    inCell(nullptr, af_set_axes_limits_compute, x, y, z, exact);
}
void Window::setAxesLimits(float x_low, float x_high, float y_low, float y_high, bool exact) {
    inCell(nullptr, af_set_axes_limits_2d, x_low, x_high, y_low, y_high, exact);
}
void Window::setAxesLimits(float x_low, float x_high, float y_low, float y_high, float z_low,
                           float z_high, bool exact) {
    inCell(nullptr, af_set_axes_limits_3d, x_low, x_high, y_low, y_high, z_low, z_high, exact);
}
void Window::setAxesTitles(const char* x, const char* y, const char* z) {
    inCell(nullptr, af_set_axes_titles, x, y, z);
}
void Window::setAxesLabelFormat(const char* x, const char* y, const char* z) {
    inCell(nullptr, af_set_axes_label_format, x, y, z);
}

}  // namespace af
