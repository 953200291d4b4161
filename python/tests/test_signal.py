"""Signals, beside SciPy's functions and plain sums."""

import flashover as xp
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, signal

RANDOM = numpy.random.default_rng(0)
IMAGE = RANDOM.normal(size=(9, 12))


@pytest.mark.parametrize("mode", ["full", "same", "valid"])
@pytest.mark.parametrize("shape", [(3, 5), (2, 3)])
def test_convolution(mode, shape):
    kernel = IMAGE[: shape[0], : shape[1]]
    for name in ("convolve", "correlate"):
        found = getattr(xp.signal, name)(xp.asarray(IMAGE), xp.asarray(kernel), mode=mode)
        assert_allclose(found, getattr(signal, name)(IMAGE, kernel, mode))


def test_forms_of_convolution():
    x, down, across = map(xp.asarray, (IMAGE, IMAGE[0, :2], IMAGE[1, :5]))
    kernel = down[:, None] * across
    wanted = signal.convolve(IMAGE, numpy.asarray(kernel), "same")
    assert_allclose(xp.signal.convolve_separable(x, down, across, mode="same"), wanted)
    assert_allclose(xp.signal.convolve(x, kernel, mode="same", method="fft"), wanted)
    wrapped = xp.signal.convolve(xp.asarray([200, 100]), xp.asarray([1, 1]), dtype=xp.uint8)
    assert_array_equal(wrapped, numpy.array([200, 44, 100], "uint8"), strict=True)


def test_recursive_filter():
    b, a = signal.butter(2, 0.3)
    found = xp.signal.lfilter(b, a, xp.asarray(IMAGE), axis=0)
    assert_allclose(found, signal.lfilter(b, a, IMAGE, axis=0))


@pytest.mark.parametrize("shape", [(), (7,), (2, 3, 4)])
def test_interpolation(shape):
    places = RANDOM.uniform(-1, 11, (2, *shape))
    x, positions = xp.asarray([IMAGE, -IMAGE]), xp.unstack(xp.asarray(places))
    for outside, mode in ((None, "nearest"), (7, "constant")):
        wanted = ndimage.map_coordinates(IMAGE, places.reshape(2, -1), order=1, mode=mode, cval=7)
        found = xp.signal.interpolate(x, *positions, outside=outside)
        assert_allclose(found[0], wanted.reshape(shape), strict=True)


def test_windows():
    x, settings = xp.asarray(IMAGE), {"step": (2, 3), "padding": (1, 0), "dilation": (1, 2)}
    found = xp.signal.windows(x, (3, 2), **settings)
    every = numpy.lib.stride_tricks.sliding_window_view(numpy.pad(IMAGE, ((1, 1), (0, 0))), (3, 3))
    assert_array_equal(found, every[::2, ::3, :, ::2])
    weights = xp.asarray(RANDOM.normal(size=found.shape))
    added = xp.signal.add_windows(weights, x.shape, **settings)
    assert_allclose(xp.sum(added * x), xp.sum(weights * found))
    with pytest.raises(ValueError, match=r"not the windows of an image of shape \(9, 20\)"):
        xp.signal.add_windows(weights, (9, 20), **settings)


def test_layer():
    images, filters = RANDOM.normal(size=(2, 3, 5, 7)), RANDOM.normal(size=(4, 3, 2, 3))
    x, weights = xp.asarray(images), xp.asarray(filters)
    y = xp.signal.layer(x, weights, step=(1, 2))
    wanted = [
        [signal.convolve(one, f[::-1], "valid")[0, :, ::2] for f in filters] for one in images
    ]
    assert_allclose(y, wanted)

    # The layer is linear in each operand, so its gradients are adjoints.
    slope = xp.asarray(RANDOM.normal(size=y.shape))
    for name, operand in (("x", x), ("filters", weights)):
        gradient = xp.signal.layer_gradient(x, weights, slope, name, step=(1, 2))
        assert_allclose(xp.sum(gradient * operand), xp.sum(slope * y))
    bias = xp.signal.layer_gradient(x, weights, slope, "bias", step=(1, 2))
    assert_allclose(bias, xp.sum(slope, axis=(0, 2, 3)))
