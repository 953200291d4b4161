// Points found in one grey image, whose axes are rows and columns. Each finder launches at once.
#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// f32 vectors of one length. x counts columns and y rows; angles turn from x towards y.
struct Features {
    Array x, y, score, orientation, size;
};

/// Features, and a column that describes each.
struct Described {
    Features features;
    Array descriptors;
};

/// Pixels: vectors of s32 places, and of real scores.
struct Corners {
    Array rows, columns, scores;

    static Corners none(runtime::Device& device);

    int64_t count() const { return rows.elements(); }
    Corners at(const Array& places) const;
    Corners first(int64_t most) const;

    /// With no orientation, and a size of 1.
    Features as_features() const;
};

/// The parts one after another. Descriptors have `length` elements of `type`.
Described joined(const std::vector<Described>& parts, runtime::Device& device, int64_t length,
                 DType type);

struct FastSettings {
    double threshold = 20;
    int64_t arc = 9;
    bool suppresses = true;  // keeps only corners that score more than their eight neighbours
    int64_t edge = 3;
};

/// Rosten and Drummond's segment test, in the order of the columns.
Corners fast_corners(const Array& image, const FastSettings& settings);

/// The same corners in the order of the rows.
Corners in_reading_order(const Corners& corners, const Array& image);

/// Smith and Brady's corners, in the order of the columns.
Corners susan_corners(const Array& image, int64_t radius, double difference, double area,
                      int64_t edge);

/// Peaks of Harris and Stephens' response, in the order of the columns. The window has `side`
/// pixels each way, and is flat if `sigma` is 0.
Corners harris_corners(const Array& image, int64_t side, double sigma, double k,
                       double least_response);

/// The `most` with the greatest scores, greatest first.
Corners strongest(const Corners& corners, int64_t most);

struct OrbSettings {
    double threshold = 20;
    int64_t most = 400;
    double scale = 1.5;  // from one level to the next
    int64_t levels = 4;
    bool blurs = false;
};

/// After Rublee, Rabaud, Konolige and Bradski. Angles are in radians.
Described orb(const Array& image, const OrbSettings& settings);

enum class Cells { Square, LogPolar };

struct SiftSettings {
    int64_t layers = 3;  // in each octave
    double contrast = 0.04, edge_ratio = 10, sigma = 1.6;
    bool doubles = true;
    double intensity_scale = 1.0 / 256;
    double most_share = 0.05;  // of each octave's pixels
    Cells cells = Cells::Square;
};

/// After Lowe; the log-polar grid is Mikolajczyk and Schmid's GLOH. Angles are in degrees.
Described sift(const Array& image, const SiftSettings& settings);

}  // namespace flashover::ops
