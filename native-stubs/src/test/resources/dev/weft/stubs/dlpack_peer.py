"""Hands addresses of DLPack structures to NumPy, PyTorch or JAX and back, by the protocol of capsules."""

import ctypes
from typing import Any

# A capsule keeps the pointer to its name, so the names must outlive it.
VERSIONED = b"dltensor_versioned"
UNVERSIONED = b"dltensor"
USED = {VERSIONED: b"used_dltensor_versioned", UNVERSIONED: b"used_dltensor"}
CPU = (1, 0)

api = ctypes.pythonapi
api.PyCapsule_New.restype = ctypes.py_object
api.PyCapsule_New.argtypes = [ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p]
api.PyCapsule_GetName.restype = ctypes.c_char_p
api.PyCapsule_GetName.argtypes = [ctypes.py_object]
api.PyCapsule_GetPointer.restype = ctypes.c_void_p
api.PyCapsule_GetPointer.argtypes = [ctypes.py_object, ctypes.c_char_p]
api.PyCapsule_SetName.argtypes = [ctypes.py_object, ctypes.c_char_p]


class Offer:
    """An export of Weft's, for a library's from_dlpack. The name must be that of its structure.

    The capsule has no destructor. If the library refuses it, the caller must give the export up.
    """

    def __init__(self, address: int, name: bytes) -> None:
        self.capsule = api.PyCapsule_New(address, name, None)

    def __dlpack__(self, **_: Any) -> Any:
        return self.capsule

    def __dlpack_device__(self) -> tuple[int, int]:
        return CPU


def send(array: Any, max_version: tuple[int, int] | None = (1, 1)) -> int:
    """Returns the address for Weft to import. A producer may answer with either structure."""
    capsule = array.__dlpack__(max_version=max_version)
    name = api.PyCapsule_GetName(capsule)
    address = int(api.PyCapsule_GetPointer(capsule, name))
    api.PyCapsule_SetName(capsule, USED[name])
    return address
