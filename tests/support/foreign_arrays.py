"""The kinds of array that users hand over, each made from a NumPy one."""

import numpy as np

from outside import library


class OnlyArray:
    """Like Dask's, h5py's and pandas', but with not even a shape."""

    def __init__(self, array):
        self._array = array

    def __array__(self, dtype=None, copy=None):
        return self._array


class OnlyDLPack:
    """As exporters were before the standard let a reader ask for a device."""

    def __init__(self, array):
        self._array = array

    def __dlpack__(self, stream=None):
        return self._array.__dlpack__()

    def __dlpack_device__(self):
        return self._array.__dlpack_device__()


class Sparse:
    """Like pydata's, which claims to follow the standard but will not be converted unasked."""

    def __init__(self, array):
        self._array, self.shape = array, array.shape

    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("Cannot convert a sparse array to dense automatically.")

    def __array_namespace__(self):
        return np

    def todense(self):
        return self._array


def _strict(array):
    strict = library("array_api_strict")
    return strict.asarray(array, device=strict.Device("device1"))


KINDS = {
    "only __array__": OnlyArray,
    "only DLPack": OnlyDLPack,
    "sparse": Sparse,
    "strict": _strict,
    "torch": lambda array: library("torch").from_numpy(array),
    "torch COO": lambda array: library("torch").from_numpy(array).to_sparse(),
    "jax": lambda array: library("jax.numpy").asarray(array),
}
