"""PyCUDA's exception types, or stand-ins with their names where PyCUDA does not load."""

import importlib
from typing import Any

from .. import _errors

driver: Any
try:
    driver = importlib.import_module("pycuda.driver")
except ImportError:
    driver = None


def _exception(name: str, base: type[Exception]) -> type[Exception]:
    stand_in = type(name, (base,), {"__module__": "lightwell.pycuda_gl"})
    return getattr(driver, name, stand_in)


Error = _exception("Error", Exception)
LogicError = _exception("LogicError", Error)
LaunchError = _exception("LaunchError", Error)
MemoryError = _exception("MemoryError", Error)
RuntimeError = _exception("RuntimeError", Error)

_BY_CUDA_NAME = {
    "CUDA_ERROR_OUT_OF_MEMORY": MemoryError,
    "CUDA_ERROR_LAUNCH_": LaunchError,
    "CUDA_ERROR_NO_DEVICE": RuntimeError,
    "CUDA_ERROR_NOT_READY": RuntimeError,
    "CUDA_ERROR_UNKNOWN": Error,
}


def failure(function: str, reason: str, usual: type[Exception] = LogicError) -> Exception:
    """In PyCUDA's form, and of the type that it gives a CUDA error named in `reason`."""
    kind = next((kind for name, kind in _BY_CUDA_NAME.items() if name in reason), usual)
    return kind(f"{function} failed: {reason}")


def translate(function: str, error: _errors.Error) -> Exception:
    if isinstance(error, _errors.OutOfMemoryError):
        return failure(function, str(error), MemoryError)
    is_missing = isinstance(error, _errors.UnavailableError)
    return failure(function, str(error), RuntimeError if is_missing else LogicError)
