"""Special functions of real numbers, under the names of `scipy.special`."""

from ._core import erf, erfc, expit, gamma, gammaln

__all__ = ["erf", "erfc", "expit", "gamma", "gammaln"]
