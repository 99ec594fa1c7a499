import threading
from typing import Any, NamedTuple

from .. import _native
from .._opencl import sharing_context
from .._streams import device_name, parse_device


class DeviceInfo(NamedTuple):
    """The device behind an OpenGL context. What is unknown is None."""

    #: Segment, bus, device and function.
    pci: tuple[int, int, int, int] | None
    vendor_id: int | None
    device_id: int | None
    uuid: bytes | None
    #: Means something only to the same driver.
    driver_data: bytes


class _Scopes(threading.local):
    def __init__(self) -> None:
        #: What `make_current` made current on this thread.
        self.standing: tuple[Context, _native.Scope] | None = None
        #: One for each `with` block that this thread is in.
        self.nested: list[_native.Scope] = []


_scopes = _Scopes()


class Context:
    """A context of OpenGL 3.3 or OpenGL ES 3.0, or later. `with context:` makes it current.

    What you make in it belongs to its share group, and serves every context of that.
    """

    def __init__(self, native: _native.Context) -> None:
        if not isinstance(native, _native.Context):
            raise TypeError("use Context.current() or Context.headless()")
        self._native = native
        #: "egl" or "glx", and the strings that OpenGL gives.
        self.api, self.vendor, self.renderer, self.version = native.facts()

    @classmethod
    def current(cls) -> "Context":
        """The calling thread's EGL or GLX context, whichever library made it."""
        return cls(_native.Context.current())

    @classmethod
    def headless(cls, device: object = None) -> "Context":
        """A new context that needs no display, made current on the calling thread.

        It is on `device`'s own GPU where EGL offers that. The default is the first GPU, if any.
        """
        ordinal = _native.best_device() if device is None else parse_device(device)
        context = cls(_native.Context.headless(ordinal))
        context.make_current()
        return context

    @property
    def device(self) -> str:
        """Where its objects are mapped by default: the same GPU in CUDA, or else "cpu"."""
        return device_name(self._native.device())

    @property
    def is_current(self) -> bool:
        return self._native.is_current()

    @property
    def group_is_current(self) -> bool:
        """Whether this thread may use its objects: any context of its share group is current."""
        return self._native.group_is_current()

    def device_info(self) -> DeviceInfo:
        """The context must be current."""
        return DeviceInfo(*_native.device_info(self._native))

    def opencl_context(self, device: Any) -> Any:
        """A `pyopencl.Context` for a `pyopencl.Device`, with `cl_khr_gl_sharing` where that works.

        Only the `registered` route needs this. The context must be current.
        """
        return sharing_context(self._native, device)

    def make_current(self) -> None:
        """Makes it current on the calling thread until `release`."""
        if not self.is_current:
            _scopes.standing = None
            _scopes.standing = self, self._native.enter()

    def release(self) -> None:
        """Undoes `make_current` or `headless`: what was current before is current again."""
        if _scopes.standing and _scopes.standing[0] == self:
            _scopes.standing = None

    def close(self) -> None:
        """Call this before you destroy your own context.

        Of the contexts that Lightwell was given in a share group, the last to close frees all that
        it holds there.
        """
        was_standing = _scopes.standing is not None and _scopes.standing[0] == self
        self.release()
        try:
            self._native.close()
        except Exception:
            if was_standing:
                self.make_current()
            raise

    def __enter__(self) -> "Context":
        self.release()
        _scopes.nested.append(self._native.enter())
        return self

    def __exit__(self, *exception: object) -> None:
        _scopes.nested.pop()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Context) and self._native.is_same(other._native)

    def __hash__(self) -> int:
        return hash(self.renderer)

    def __repr__(self) -> str:
        return f"<lightwell.gl.Context {self.api}, OpenGL {self.version} on {self.renderer}>"


def native_context(context: Context | None) -> _native.Context:
    if context is None:
        return _native.Context.current()
    if not isinstance(context, Context):
        raise TypeError(
            f"context must be a lightwell.gl.Context, not {type(context).__name__}; leave it out "
            "for the one that is current"
        )
    return context._native
