"""A figure, as a video."""

import atexit
import os
import weakref
from typing import TYPE_CHECKING

from . import _native
from ._errors import Error, warn
from ._intake import ArrayLike

if TYPE_CHECKING:
    from ._figure import Figure

_recorders: "weakref.WeakSet[Recorder]" = weakref.WeakSet()


@atexit.register
def _close_all() -> None:
    # So that a video is complete by the time that the program has ended.
    for recorder in list(_recorders):
        try:
            recorder.close()
        except Error as error:
            warn(str(error))


class Recorder:
    """A video that is being made, from `Figure.record`. It has one frame for each `add_frame`."""

    def __init__(self, figure: "Figure", path: str | os.PathLike[str], fps: float) -> None:
        #: The figure that each frame shows.
        self.figure = figure
        self._name = os.fsdecode(path)
        self._native = _native.Recorder.open(figure._figure, os.fsencode(path), fps)
        _recorders.add(self)

    def add_frame(self) -> None:
        """Adds the figure as it is now, at the size of the first frame.

        It waits for the GPU and then for the encoder, and never drops a frame.
        """
        self._native.add_frame()

    def update(self, *arrays: ArrayLike, **named: ArrayLike) -> None:
        """Updates the figure's only layer, and adds a frame."""
        self.figure._only_layer().update(*arrays, **named)
        self.add_frame()

    @property
    def frames(self) -> int:
        """How many frames it has."""
        return self._native.frames()

    @property
    def is_open(self) -> bool:
        """False after `close` or a failure, and in a forked child."""
        return self._native.is_open()

    def close(self) -> None:
        """Waits until the file is complete. The program's end does this too."""
        self._native.close()

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = "open" if self.is_open else "closed"
        return f"<lightwell.Recorder, {state}, {self.frames} frames in {self._name!r}>"
