import os
from collections.abc import Callable

import flashover as xp

os.environ["SCIPY_ARRAY_API"] = "1"  # read as SciPy is imported
import numpy
import pytest


@pytest.fixture(params=["cpu", "cuda", "opencl", "oneapi"])
def device(request: pytest.FixtureRequest) -> xp.Device:
    try:
        return xp.device(request.param)
    except RuntimeError as error:
        pytest.skip(str(error))


@pytest.fixture(autouse=True)
def default_to_cpu() -> None:
    xp.set_default_device("cpu")


@pytest.fixture
def agree() -> Callable[..., None]:
    """Checks that a function of a namespace and arrays gives what it does with NumPy."""

    def check(function, *inputs, device="cpu", tolerance=1e-10):
        with numpy.errstate(all="ignore"):
            wanted = function(numpy, *(numpy.array(x) for x in inputs))
        found = function(xp, *(xp.asarray(x, device=device) for x in inputs))
        if not isinstance(wanted, tuple | list):
            found, wanted = [found], [wanted]
        for ours, theirs in zip(found, wanted, strict=True):
            assert ours.device == xp.device(device)
            ours, theirs = numpy.asarray(ours), numpy.asarray(theirs)
            if theirs.dtype.kind in "fc" and tolerance > 0:
                numpy.testing.assert_allclose(ours, theirs, tolerance, tolerance, strict=True)
            else:
                numpy.testing.assert_array_equal(ours, theirs, strict=True)

    return check
