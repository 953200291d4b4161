// The limits of one axis of a chart, and the round numbers along it.
#pragma once

#include "ops/graphics/window.hpp"

namespace flashover::graphics {

struct Tick {
    double fraction;  // of the way along
    std::string label;
};

class Axis {
public:
    std::string title;

    void fix(Range limits, bool is_exact);

    /// Unless it is fixed, covers `data`. It moves only when it must, so animations keep still.
    void fit(Range data);

    /// Text with one of printf's floating conversions, or empty for the shortest labels.
    void set_format(std::string format);

    double fraction(double value) const { return (value - limits_.low) / span(); }
    double span() const { return limits_.high - limits_.low; }
    std::vector<Tick> ticks(double most) const;

private:
    Range limits_{0, 1};
    bool is_fixed_ = false, has_fitted_ = false;
    std::string format_;
};

}  // namespace flashover::graphics
