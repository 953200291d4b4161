"""Finding the same points or pattern in grey images. x counts columns, and y rows."""

import math
from typing import Literal, NamedTuple

from . import _core
from ._core import Array
from ._manipulation import stack
from ._planes import one_plane, planes
from ._types import float32, int64, named, promoted

__all__ = ["find_homography", "match_template", "nearest_neighbours", "orb", "sift"]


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


def _features(parts: list[Array], angle_unit: float) -> Features:
    x, y, scores, angles, sizes, descriptors = parts
    return Features(stack([x, y], axis=-1), scores, angles * angle_unit, sizes, descriptors)


def orb(
    image: Array,
    /,
    *,
    most: int = 400,
    threshold: float = 20,
    levels: int = 4,
    scale: float = 1.5,
    blur: bool = False,
) -> Features:
    """The strongest FAST corners at levels `scale` apart, with 256 bits to match by 'hamming'."""
    return _features(_core.orb(one_plane(image), threshold, most, scale, levels, blur), 1)


def sift(
    image: Array,
    /,
    *,
    contrast: float = 0.04,
    white: float = 256,
    layers: int = 3,
    edge_ratio: float = 10,
    sigma: float = 1.6,
    double: bool = True,
    descriptor: Literal["sift", "gloh"] = "sift",
) -> Features:
    """Blobs at any scale with 128 floats each, or GLOH's 272. The contrast is a share of `white`.

    Each octave has `layers` blurs, from `sigma`. With `double`, the image is first enlarged.
    """
    if not white > 0:
        raise ValueError(f"white is positive, not {white}")
    settings = layers, contrast, edge_ratio, sigma, double, white, named(_core.Cells, descriptor)
    return _features(_core.sift(one_plane(image), *settings), math.pi / 180)


def match_template(
    image: Array,
    template: Array,
    /,
    *,
    metric: Literal["correlation", "sqeuclidean", "cityblock", "hamming"] = "correlation",
    level: Literal["none", "shift", "scale"] = "shift",
) -> Array:
    """Compares one plane with each window that fits the last two axes, at its top left corner.

    A 'correlation' is greatest, 1, at a match, and the distances are least. First the means are
    taken out by 'shift', or made equal by 'scale'; 'hamming' does neither.
    """
    image, template = promoted(planes(image), one_plane(template))
    rows, columns = (n - m + 1 for n, m in zip(image.shape[-2:], template.shape, strict=True))
    if min(rows, columns) < 1:
        raise ValueError(f"a template of shape {template.shape} fits nowhere in {image.shape}")
    levelling = named(_core.Levelling, level)
    if metric == "correlation":
        scores = _core.match_by_correlation(image, template, levelling)
    else:
        scores = _core.match_by_distance(image, template, named(_core.Metric, metric), levelling)
    return scores[..., :rows, :columns]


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
    source: Array,
    destination: Array,
    /,
    *,
    threshold: float = 3,
    trials: int = 1000,
    method: Literal["ransac", "lmeds"] = "ransac",
) -> Homography:
    """The matrix, for `image.warp`, that takes most rows (x, y) to within `threshold` of theirs.

    It is zero if none fits. 'lmeds' seeks the least median error instead.
    """
    if source.shape[1:] != (2,) or source.shape != destination.shape:
        raise ValueError(f"the shapes {source.shape} and {destination.shape} are not paired points")
    dtype = _core.result_type(source, destination, float32)
    a, b = _core.cast(source, dtype), _core.cast(destination, dtype)
    matches, how = (a[:, 0], a[:, 1], b[:, 0], b[:, 1]), named(_core.Estimator, method)
    matrix, inliers = _core.find_homography(*matches, how, threshold, trials)
    return Homography(_core.reshape(matrix, (3, 3)), inliers)
