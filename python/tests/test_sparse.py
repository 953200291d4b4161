import pickle

import flashover as xp
import numpy
import pytest
import scipy.sparse
from numpy.testing import assert_allclose

DENSE = numpy.array([[0, 1.5, 0, 2], [0, 0, 0, 0], [3, 0, -1, 0]])


@pytest.mark.parametrize("format", ["csr", "csc", "coo"])
def test_arithmetic(format):
    a = pickle.loads(pickle.dumps(xp.sparse.from_dense(xp.asarray(DENSE), format)))
    b = xp.sparse.from_scipy(scipy.sparse.coo_array(DENSE[::-1].astype("float32")))
    block = numpy.arange(24).reshape(2, 4, 3)
    x = xp.asarray(block)
    assert (a.format, a.shape, a.asformat("csr").format) == (format, (3, 4), "csr")
    assert_allclose(a @ x, DENSE @ block)
    assert_allclose(a @ x[0, :, 1], DENSE @ block[0, :, 1])
    assert_allclose(x @ a, block @ DENSE)
    assert_allclose((a @ b.T).to_dense(), DENSE @ DENSE[::-1].T)
    assert_allclose((2 * a - b).to_dense(), 2 * DENSE - DENSE[::-1])
    assert_allclose((a * b).to_dense(), DENSE * DENSE[::-1])
    whole, row = xp.asarray(DENSE[::-1] + 2), xp.asarray([1, 2, 3, 4])
    assert_allclose((row * a / whole).to_dense(), [1, 2, 3, 4] * DENSE / (DENSE[::-1] + 2))
    assert_allclose(row - a, [1, 2, 3, 4] - DENSE)
    assert (a.nnz, a.to_scipy().format) == (4, format)
    assert_allclose(a.to_scipy().toarray(), DENSE)


def test_refusals():
    one = xp.asarray([1])
    with pytest.raises(ValueError, match="outside"):
        xp.sparse.from_parts(one, one, one + 2**32, (2, 2))
    with pytest.raises(ValueError, match=r"\(3, 4\) and \(1,\)"):
        xp.sparse.from_dense(xp.asarray(DENSE)) @ one
