"""Signals and images, beside SciPy's."""

import flashover as xp
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, signal

IMAGE = numpy.random.default_rng(0).normal(size=(9, 12))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("shape", [(3, 5), (2, 3)])
def test_convolution(mode, shape):
    kernel = IMAGE[: shape[0], : shape[1]]
    for name in ("convolve", "correlate"):
        found = getattr(xp.signal, name)(xp.asarray(IMAGE), xp.asarray(kernel), mode=mode)
        assert_allclose(found, getattr(signal, name)(IMAGE, kernel, mode))


def test_recursive_filter():
    b, a = signal.butter(2, 0.3)
    found = xp.signal.lfilter(b, a, xp.asarray(IMAGE), axis=0)
    assert_allclose(found, signal.lfilter(b, a, IMAGE, axis=0))


@pytest.mark.parametrize("mode", ["reflect", "mirror", "nearest", "wrap", "constant"])
def test_borders(mode):
    for name, setting in (("gaussian_filter", (1.0, 0.5)), ("median_filter", (1, 3))):
        found = getattr(xp.image, name)(xp.asarray(IMAGE), setting, mode=mode)
        assert_allclose(found, getattr(ndimage, name)(IMAGE, setting, mode=mode))


def test_filters():
    x, mask = xp.asarray(IMAGE), numpy.array([[1, 0, 0], [1, 1, 1], [0, 0, 0]], bool)
    for axis, slope in enumerate(xp.image.sobel(x)):
        assert_allclose(slope, ndimage.sobel(IMAGE, axis, mode="mirror"), atol=1e-12)
    assert_array_equal(xp.image.dilate(x, (3, 5)), ndimage.maximum_filter(IMAGE, (3, 5)))
    least = ndimage.minimum_filter(IMAGE, footprint=mask, mode="constant", cval=numpy.inf)
    assert_array_equal(xp.image.erode(x, xp.asarray(mask)), least)
    assert_array_equal(xp.image.label(x > 0), ndimage.label(IMAGE > 0)[0])
    blurred = ndimage.gaussian_filter(IMAGE, 2, mode="nearest", radius=3)
    assert_allclose(xp.image.bilateral(x, spatial_sigma=2, value_sigma=1e6), blurred, atol=1e-4)


def test_edges_and_corners():
    x = xp.zeros((20, 30), dtype=xp.uint8)
    x[6, 17] = 200
    corners = xp.image.fast_corners(x)
    assert (list(map(int, corners.rows)), list(map(int, corners.columns))) == ([6], [17])
    x[4:16, 7:23] = 100
    x[5:15, 8:22] = 200
    edges = numpy.asarray(xp.image.canny(x))
    assert edges[10, 7:9].any() and edges[4:6, 15].any() and not edges[8:12, 11:19].any()


@pytest.mark.parametrize("shape", [(2, 5), (2, 5, 3)])
def test_files(tmp_path, shape):
    pixels = numpy.arange(numpy.prod(shape), dtype="uint8").reshape(shape)
    xp.image.save(tmp_path / "a.pnm", xp.asarray(pixels))
    assert (tmp_path / "a.pnm").read_bytes().endswith(pixels.tobytes())
    assert_array_equal(xp.image.load(tmp_path / "a.pnm"), pixels, strict=True)
    with pytest.raises(OSError, match="absent"):
        xp.image.load(tmp_path / "absent.png")


def test_geometry():
    x = xp.asarray(IMAGE)
    assert_allclose(xp.image.resize(x, (3, 6)), IMAGE[::3, ::2])
    moved = xp.image.warp(x, xp.asarray([[1, 0, 2], [0, 1, 1]]), (5, 7))
    assert_allclose(moved, numpy.pad(IMAGE[:4, :5], ((1, 0), (2, 0))), atol=1e-6)


@pytest.mark.parametrize(("name", "metric"), [("orb", "hamming"), ("sift", "sqeuclidean")])
def test_matching_finds_a_shift(name, metric):
    scene = ndimage.gaussian_filter(numpy.random.default_rng(1).normal(size=(140, 170)), 2)
    scene = xp.asarray(128 + 700 * scene, dtype=xp.float32)
    first, second = map(getattr(xp.vision, name), (scene[:-4, :-8], scene[4:, 8:]))
    nearest = xp.vision.nearest_neighbours(first.descriptors, second.descriptors, metric=metric)
    matrix, inliers = xp.vision.find_homography(first.points, second.points[nearest.indices[:, 0]])
    x, y, scale = numpy.asarray(matrix) @ (80, 70, 1)
    assert inliers >= 10
    assert_allclose((x / scale, y / scale), (72, 66), atol=0.5)
