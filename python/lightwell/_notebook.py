"""A figure, live in a notebook's cell. It is imported only there."""

import base64
import functools
import math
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


def _cell_of(request: dict[str, Any]) -> Any:
    """The id of the cell that a request runs, where Jupyter or Colab puts it; or None."""
    metadata = request.get("metadata") or {}
    return metadata.get("cellId") or (metadata.get("colab") or {}).get("cell_id")


class Cells:
    """Follows which cell is running, and closes a cell's views when it runs again."""

    def __init__(self, shell: Any) -> None:
        self.shell = shell
        self.is_running = True
        self.views: dict[str, list[View]] = {}
        self._request = shell.get_parent()
        self._lock = threading.Lock()
        shell.events.register("pre_run_cell", self._start)
        shell.events.register("post_run_cell", self._end)

    def _start(self, _info: object) -> None:
        request = self.shell.get_parent()
        # A magic such as %%capture runs a cell within the cell, under the same request.
        if request.get("header") != self._request.get("header"):
            for view in self.views.pop(_cell_of(request), []):
                view.close()
        self._request, self.is_running = request, True

    def _end(self, _result: object) -> None:
        with self._lock:
            self.is_running = False

    def restate_busy(self) -> None:
        """A subshell's every answer says "idle", and servers shut down kernels that stay so."""
        kernel, status = self.shell.kernel, {"execution_state": "busy"}
        with self._lock:
            if self.is_running:
                kernel.session.send(kernel.iopub_socket, "status", status, parent=self._request)

    def adopt(self, view: View) -> None:
        if cell := _cell_of(self.shell.get_parent()):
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
        "input_comm": traitlets.Unicode().tag(sync=True),
        # The last lossless picture. As state, it also reaches a page that comes later.
        "still": traitlets.Bytes().tag(sync=True),
        "is_open": traitlets.Bool(True).tag(sync=True),
    }
    return type("LightwellFigure", (anywidget.AnyWidget,), members | {"__module__": __name__})


class NotebookView(View):
    """A `View` in a cell's output: a widget, or without anywidget a picture that is replaced."""

    _native: _native.Relay

    def __init__(self, figure: "Figure", shell: Any, pace: dict[str, Any]) -> None:
        load_nvjpeg_from_wheels()
        widget_class = _widget_class()
        picture = figure._repr_png_()
        super().__init__(figure, _native.Relay.open(figure._figure, pace))
        self._cells = _cells_of(shell)
        self._cells.adopt(self)
        self._shown_in = shell.execution_count
        self._hears_while_busy = False
        self._last_heard = math.inf
        self._unasked_bytes = 0
        shrink = min(1, _LARGEST_SIDE / max(figure.size))
        size = [max(_SMALLEST_SIDE, round(side * shrink)) for side in figure.size]
        self._native.send(f"size {size[0]} {size[1]} 1")
        self._input: Any = None
        self._widget = self._open_widget(widget_class, size, picture) if widget_class else None
        self._bundle = self._still_bundle(picture)
        # It tells Colab where to find the code that shows widgets.
        self._metadata: dict[str, Any] = {}
        if self._widget:
            bundle, self._metadata = self._widget._repr_mimebundle_()
            self._bundle = bundle | self._bundle
        self._output = display(self._bundle, metadata=self._metadata, raw=True, display_id=True)
        self._has_sent_all = threading.Event()
        threading.Thread(target=self._carry_pictures, name="lightwell", daemon=True).start()

    def _still_bundle(self, picture: bytes) -> dict[str, Any]:
        """What a saved notebook shows, and any front end without widgets."""
        return {"image/png": base64.b64encode(picture).decode(), "text/plain": repr(self.figure)}

    def _open_input(self) -> str:
        """Returns the id of a comm for the page's subshell.

        The kernel would take a message for the widget's own comm back to the main shell, as that
        has written to it.
        """
        try:
            import comm
        except ImportError:  # A kernel as old as Colab's, which has no subshells either.
            return ""
        self._input = comm.create_comm(target_name="lightwell", primary=False)
        self._input.on_msg(lambda message: self._hear(message["content"]["data"]["message"]))
        comm.get_comm_manager().register_comm(self._input)
        return str(self._input.comm_id)

    def _open_widget(self, widget_class: Any, size: list[int], picture: bytes) -> Any:
        still = b"png 0\n" + picture
        widget = widget_class(size=size, still=still, input_comm=self._open_input())
        widget.on_msg(self._hear_widget)
        return widget

    def _hear_widget(self, _widget: object, message: str, _buffers: object) -> None:
        self._hear(message)

    def _hear(self, message: str) -> None:
        if threading.current_thread() is not threading.main_thread():
            self._hears_while_busy, self._last_heard = True, time.monotonic()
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
            if time.monotonic() - self._last_heard > _UNASKED_SECONDS:
                self._last_heard = math.inf
                self._cells.restate_busy()
        self._has_sent_all.set()
        if self._widget:
            self._widget.is_open = False
            # The widget outlives the view, and must not keep the figure's memory.
            self._widget.on_msg(self._hear_widget, remove=True)
            if self._input:
                self._input.on_msg(None)
            time.sleep(_UNASKED_SECONDS)  # For the page's last messages.
            self._cells.restate_busy()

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

    def close(self) -> None:
        """Leaves in the cell a picture of the figure as it is now."""
        was_open = self.is_open
        super().close()
        if was_open and not self.is_open and self._cells.is_running:
            self._has_sent_all.wait(1)
            self._bundle, self._metadata = self._still_bundle(self.figure._repr_png_()), {}
            self._output.update(self._bundle, raw=True)

    def _ipython_display_(self) -> None:
        """Shows it again, but not as the value of the cell that has shown it already."""
        if self._cells.shell.execution_count != self._shown_in:
            output = self._output.display_id
            display(self._bundle, metadata=self._metadata, raw=True, display_id=output)
