#pragma once

#include "graph/array.hpp"

namespace flashover::ops {

/// Four real vectors of one length: each point (x, y) is thought to move to (to_x, to_y).
struct Matches {
    Array x, y, to_x, to_y;
};

enum class Estimator {
    Consensus,    // RANSAC: the most errors under a threshold
    LeastMedian,  // LMedS: the least median error
};

struct Homography {
    Array matrix;  // a row (x, y, 1) times it is a multiple of (to_x, to_y, 1); zero if none fits
    int64_t inliers = 0;
};

/// Tries at most `trials` sets of four matches, and fits the best one's inliers by least squares.
/// The device scores the trials; the host solves their small equations.
Homography find_homography(const Matches& matches, Estimator estimator, double threshold,
                           int64_t trials, DType type);

}  // namespace flashover::ops
