"""The compiled module. The package can be imported even where that cannot be loaded."""

import importlib
from typing import Any, NoReturn

from ._errors import DeviceNotFound


class _WithoutLoader:
    def __init__(self, cause: ImportError) -> None:
        self._cause = cause

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        raise DeviceNotFound(
            "OpenCL's loader is not installed; install it and a driver. On Debian and Ubuntu: "
            "apt install ocl-icd-libopencl1 pocl-opencl-icd"
        ) from self._cause


core: Any
try:
    core = importlib.import_module("._core", __package__)
except ImportError as error:
    if "OpenCL" not in str(error):
        raise
    core = _WithoutLoader(error)
