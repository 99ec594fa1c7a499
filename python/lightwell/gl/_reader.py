from .. import _native
from .._intake import ArrayLike, borrow
from ._context import Context, native_context
from ._names import gl_name
from ._shared import Routed


class FramebufferReader(Routed):
    """Reads what OpenGL rendered into your arrays, on their own device and stream.

    A framebuffer is its name, with 0 for the window's, or its moderngl or pyglet object.
    """

    _native: _native.FramebufferReader

    def __init__(
        self, *, context: Context | None = None, route: str | None = None, strict: bool = False
    ) -> None:
        super().__init__(native_context(context), None)
        options = {"route": route, "strict": strict}
        self._native = _native.FramebufferReader.create(self._context, options)

    def read_color(
        self,
        framebuffer: object,
        out: ArrayLike,
        *,
        at: tuple[int, int] | None = None,
        flip: bool = False,
        channel_order: str = "rgb",
        channel_axis: str = "auto",
    ) -> None:
        """Fills `out` from the read buffer, converting as `Texture.read_into` does."""
        self._native.read(gl_name(framebuffer, "framebuffer"), False, borrow(out), locals())

    def read_depth(
        self,
        framebuffer: object,
        out: ArrayLike,
        *,
        at: tuple[int, int] | None = None,
        flip: bool = False,
    ) -> None:
        """Fills `out`, of shape (H, W), with depth from 0 to 1."""
        self._native.read(gl_name(framebuffer, "framebuffer"), True, borrow(out), locals())

    def __repr__(self) -> str:
        return "<lightwell.gl.FramebufferReader>"
