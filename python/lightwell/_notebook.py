"""A figure, live in a notebook's cell. It is imported only there."""

import base64
import functools
import threading
import time
from typing import TYPE_CHECKING, Any

from IPython.display import display

from . import _native
from ._errors import ArgumentError, warn
from ._server import load_nvjpeg_from_wheels
from ._view import View

if TYPE_CHECKING:
    from ._figure import Figure

# Between pictures that no page has asked for.
_UNASKED_SECONDS = 0.2
# Nobody may be reading them, so that time doubles with each such amount.
_UNASKED_BYTES = 64 << 20
_SMALLEST_SIDE, _LARGEST_SIDE = 240, 1600


class Cells:
    """Follows which cell is running, and closes a cell's views when it runs again."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.is_running = True
        self.views: dict[str, list[View]] = {}
        shell.events.register("pre_run_cell", self._start)
        shell.events.register("post_run_cell", self._end)

    def _start(self, info: Any) -> None:
        self.is_running = True
        for view in self.views.pop(info.cell_id, []):
            view.close()

    def _end(self, _result: object) -> None:
        self.is_running = False

    def adopt(self, view: View) -> None:
        if cell := (self.shell.get_parent().get("metadata") or {}).get("cellId"):
            self.views[cell] = [*(each for each in self.views.get(cell, []) if each.is_open), view]


_cells_of = functools.cache(Cells)


@functools.cache
def _widget_class() -> Any:
    """None without anywidget."""
    try:
        import anywidget
        import traitlets
    except ImportError:
        warn("for pan, zoom and the full frame rate in a notebook, install lightwell[notebook]")
        return None
    members = {
        "_esm": _native.Relay.script(),
        "size": traitlets.List().tag(sync=True),
        "comm_id": traitlets.Unicode().tag(sync=True),
        # The last lossless picture. As state, it also reaches a page that comes later.
        "still": traitlets.Bytes().tag(sync=True),
        "is_open": traitlets.Bool(True).tag(sync=True),
    }
    return type("LightwellFigure", (anywidget.AnyWidget,), members | {"__module__": __name__})


class NotebookView(View):
    """A `View` in a cell's output: a widget, or without anywidget a picture that is replaced."""

    _native: _native.Relay

    def __init__(self, figure: "Figure", shell: Any) -> None:
        load_nvjpeg_from_wheels()
        widget_class = _widget_class()
        # What a saved notebook shows, and any front end without widgets.
        picture = figure._repr_png_()
        still = {"image/png": base64.b64encode(picture).decode()}
        super().__init__(figure, _native.Relay.open(figure._figure))
        self._cells = _cells_of(shell)
        self._cells.adopt(self)
        self._shown_in = shell.execution_count
        self._hears_while_busy = False
        self._unasked_bytes = 0
        self._widget = None
        if widget_class:
            shrink = min(1, _LARGEST_SIDE / max(figure.size))
            size = [max(_SMALLEST_SIDE, round(side * shrink)) for side in figure.size]
            self._widget = widget_class(size=size, still=b"png 0\n" + picture)
            self._widget.comm_id = self._widget.model_id
            self._widget.on_msg(self._hear)
            still = self._widget._repr_mimebundle_()[0] | still
        self._bundle = still | {"text/plain": repr(figure)}
        self._output = display(self._bundle, raw=True, display_id=True)
        threading.Thread(target=self._carry_pictures, name="lightwell", daemon=True).start()

    def _hear(self, _widget: object, message: str, _buffers: object) -> None:
        # A kernel that can listen while a cell runs does so on another thread.
        self._hears_while_busy |= threading.current_thread() is not threading.main_thread()
        self._unasked_bytes = 0
        try:
            self._native.send(message)
        except ArgumentError as error:
            warn(str(error))

    def _must_send_unasked(self) -> bool:
        return not self._widget or (self._cells.is_running and not self._hears_while_busy)

    def _carry_pictures(self) -> None:
        last_sent = 0.0
        while self.is_open:
            pause = _UNASKED_SECONDS * 2 ** (self._unasked_bytes / _UNASKED_BYTES)
            if self._must_send_unasked() and time.monotonic() - last_sent >= pause:
                last_sent = time.monotonic()
                self._native.send("ready")
            if message := self._native.receive(_UNASKED_SECONDS / 4):
                self._send(message)
        if self._widget:
            self._widget.is_open = False

    def _send(self, message: bytes) -> None:
        if self._widget:
            self._unasked_bytes += len(message) if self._must_send_unasked() else 0
            if message.startswith(b"png") and message != self._widget.still:
                self._widget.still = message
            else:
                self._widget.send({}, [message])
        else:
            header, _, picture = message.partition(b"\n")
            kind = "image/jpeg" if header.startswith(b"jpeg") else "image/png"
            self._output.update({kind: base64.b64encode(picture).decode()}, raw=True)

    def _ipython_display_(self) -> None:
        """Shows it again, but not as the value of the cell that has shown it already."""
        if self._cells.shell.execution_count != self._shown_in:
            display(self._bundle, raw=True, display_id=self._output.display_id)
