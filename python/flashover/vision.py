"""Finding the same points in two grey images. x counts columns, and y rows."""

import math
from typing import Literal, NamedTuple

from . import _core
from ._core import Array
from ._manipulation import stack
from ._types import float32, int64, named, promoted

__all__ = ["find_homography", "nearest_neighbours", "orb", "sift"]


class Features(NamedTuple):
    points: Array  # a row (x, y) for each
    scores: Array
    angles: Array  # in radians, from x towards y
    sizes: Array
    descriptors: Array  # a row for each


class Neighbours(NamedTuple):
    distances: Array
    indices: Array


class Homography(NamedTuple):
    matrix: Array
    inliers: int


def _plane(image: Array) -> Array:
    if image.ndim != 2 or image.dtype.kind == "c":
        raise ValueError(f"{image.dtype} of shape {image.shape} is not one grey image")
    return image


def _features(parts: list[Array], angle_unit: float) -> Features:
    x, y, scores, angles, sizes, descriptors = parts
    return Features(stack([x, y], axis=-1), scores, angles * angle_unit, sizes, descriptors)


def orb(image: Array, /, *, most: int = 400, threshold: float = 20, levels: int = 4) -> Features:
    """The strongest FAST corners at several scales, with 256 bits each to match by 'hamming'."""
    return _features(_core.orb(_plane(image), threshold, most, levels), 1)


def sift(image: Array, /, *, contrast: float = 0.04, white: float = 256) -> Features:
    """Blobs at any scale with 128 floats each. The contrast is a fraction of `white`."""
    if not white > 0:
        raise ValueError(f"white is positive, not {white}")
    return _features(_core.sift(_plane(image), contrast, white), math.pi / 180)


def nearest_neighbours(
    queries: Array,
    points: Array,
    /,
    count: int = 1,
    *,
    metric: Literal["sqeuclidean", "cityblock", "hamming"] = "sqeuclidean",
) -> Neighbours:
    """For each row of `queries`, the `count` nearest rows of `points`, nearest first."""
    if queries.ndim != 2 or queries.shape[1:] != points.shape[1:]:
        raise ValueError(f"the shapes {queries.shape} and {points.shape} are not of like rows")
    queries, points = promoted(queries, points)
    distances, places = _core.nearest_neighbours(
        queries, points, count, named(_core.Metric, metric)
    )
    return Neighbours(distances, _core.cast(places, int64))


def find_homography(
    source: Array, destination: Array, /, *, threshold: float = 3, trials: int = 1000
) -> Homography:
    """The matrix, for `image.warp`, that takes most rows (x, y) to within `threshold` of theirs.

    It is found by RANSAC, and is zero if none fits.
    """
    if source.shape[1:] != (2,) or source.shape != destination.shape:
        raise ValueError(f"the shapes {source.shape} and {destination.shape} are not paired points")
    dtype = _core.result_type(source, destination, float32)
    a, b = _core.cast(source, dtype), _core.cast(destination, dtype)
    matrix, inliers = _core.find_homography(a[:, 0], a[:, 1], b[:, 0], b[:, 1], threshold, trials)
    return Homography(_core.reshape(matrix, (3, 3)), inliers)
