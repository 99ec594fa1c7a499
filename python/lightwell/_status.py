"""What Lightwell has cost, and what works on this machine."""

from typing import TYPE_CHECKING, Any, NamedTuple

from . import _native

if TYPE_CHECKING:
    from .gl import Context

_copied_bytes = 0


class Counters(NamedTuple):
    """What Lightwell has cost the process so far. Subtract two to measure a stretch of work."""

    #: Bytes of array data or pixels copied to or from host memory to reach a GPU or OpenGL.
    host_bytes: int
    #: Times that a thread was made to wait for a GPU or for OpenGL.
    host_waits: int
    #: Allocations of memory for arrays, frames and GL objects.
    allocations: int
    #: Times that shared objects went from OpenGL to compute and back. A batch is one.
    handoffs: int
    #: Bytes copied within one device by mappings that hand out a copy, and from OpenCL to CUDA.
    copied_bytes: int

    def __sub__(self, before: "Counters") -> "Counters":
        return Counters(*(now - then for now, then in zip(self, before, strict=True)))


def counters() -> Counters:
    """What Lightwell has cost the process so far."""
    host_bytes, host_waits, allocations, handoffs, copied_bytes = _native.counters()
    return Counters(host_bytes, host_waits, allocations, handoffs, copied_bytes + _copied_bytes)


def count_copy(size: int) -> None:
    global _copied_bytes
    _copied_bytes += size


class Diagnosis:
    """What works on this machine, what does not, and why. Print it."""

    def __init__(self, text: str, details: dict[str, Any]) -> None:
        self._text = text
        #: What `lightwell doctor --json` prints.
        self.details = details
        #: Whether this build can use every GPU, and every device reaches OpenGL. A machine with no
        #: GPU or no display can be ok.
        self.ok: bool = details["ok"]

    def __repr__(self) -> str:
        return self._text.rstrip()


def doctor(context: "Context | None" = None) -> Diagnosis:
    """Tries every route from every device to OpenGL, in headless contexts or in yours.

    A missing driver or library is a finding, not an error. It takes about a second for each GPU.
    """
    import json

    from .gl._context import native_context

    text, details = _native.diagnose(None if context is None else native_context(context))
    return Diagnosis(text, json.loads(details))
