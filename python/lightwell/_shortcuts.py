"""An array to the screen, or to pixels, in one call."""

from typing import Any

from ._aliases import Kind
from ._array import Array, allocate
from ._camera import frames_before, take_frame
from ._colors import Colormap
from ._errors import ArgumentError
from ._figure import Figure, Theme
from ._intake import ArrayLike
from ._layers import Image
from ._masks import masked_numbers
from ._native import further_axes, guess_kind, layer_of_kind
from ._operands import Operands, is_complex, keep_only_picture_if_vast, take_picture
from ._pillow import is_pillow_image
from ._places import Place
from ._slices import Slices, copies_by_default
from ._view import View


def show(
    x: ArrayLike,
    cmap: Colormap = None,
    vmin: float | None = None,
    vmax: float | None = None,
    *,
    kind: Kind | None = None,
    title: str = "",
    size: tuple[int, int] | None = None,
    bare: bool = False,
    theme: Theme = "light",
    where: Place = "auto",
    vsync: bool = True,
    headless: bool = False,
    budget: float = 0.02,
    fps: float = 60,
    fullscreen: bool = False,
    port: int = 0,
    name: str = "",
    **options: Any,
) -> View:
    """Shows an array live, and returns at once.

    It appears in the cell of a notebook, else in a window where there is a display, else in a web
    page whose address is printed. `where` chooses: "notebook", "window" or "browser".

    Without a `kind`, shape (N,) is a line, (N, 2) with N from 32 a scatter plot, and the rest an
    image. `size` is the window's. `budget`, `fps`, `fullscreen`, `port` and `name` are as for
    `Figure.show`. Other options go to the `Axes` method of that kind; `copy` is "picture" for an
    array that takes over a sixteenth of its device's memory.

    The last axes are the picture: three if the first or the last of those has 1, 3 or 4 channels,
    and else two. Each axis before them gets a slider, such as `view.figure.controls["axis 0"]`.
    Such an array is borrowed by default if it is as large as that, over 1 GiB, or a `numpy.memmap`.

        view = lightwell.show(field)
        for step in range(steps):
            field = advance(field)
            if view.due:
                view.update(field)
    """
    is_picture = kind in (None, "image") and is_pillow_image(x)
    is_frame = kind in (None, "image") and bool(options.get("format"))
    take = take_frame if is_frame else take_picture
    operands = take(x) if is_picture or is_frame else Operands((x,), ("y",))
    memory: Any = operands.arrays[0]
    is_uneven = kind is None and options.get("coordinates") is not None
    kind = "image" if is_picture or is_frame or is_uneven else kind
    if kind is not None and (not isinstance(kind, str) or kind not in layer_of_kind):
        raise ArgumentError(f"kind must be one of {', '.join(layer_of_kind)}, not {kind!r}")
    further = further_axes(memory.shape, is_complex(memory), kind, options.get("channel_axis"))
    further = frames_before(operands) if is_frame else further
    layer = guess_kind(memory.shape[further:], is_complex(memory)) if kind is None else kind
    if layer_of_kind[layer] != layer:
        layer, options["kind"] = layer_of_kind[layer], layer
    colors = {"cmap": cmap, "vmin": vmin, "vmax": vmax}
    colors = {key: value for key, value in colors.items() if value is not None}
    if colors and layer in ("line", "histogram"):
        raise ArgumentError(
            f"an array of shape {memory.shape} is shown as a {layer}, which takes no "
            f"{' or '.join(colors)}"
        )
    if "copy" not in options and further:
        options["copy"] = copies_by_default(x, memory)
    keep_only_picture_if_vast(memory, options)
    figure = Figure(size, bare, title=title, theme=theme)
    # The layer must know where the array is from to give it a date axis, to leave out what is
    # masked, or to borrow it.
    needs_source = operands.dated or masked_numbers(x) is not None or not options.get("copy", True)
    source = x if needs_source or len(operands.arrays) > 1 else Array(memory)
    if further:
        Slices(figure, further, layer).add_layer(figure, source, colors | options)
    else:
        getattr(figure, layer)(source, **colors, **options)
    return figure.show(
        where=where,
        vsync=vsync,
        headless=headless,
        budget=budget,
        fps=fps,
        fullscreen=fullscreen,
        port=port,
        name=name,
    )


# One idle figure for each of the latest CUDA contexts, so that a loop allocates nothing.
_idle: dict[int, tuple[Figure, Image]] = {}
_MOST_IDLE_FIGURES = 9
_MOST_IDLE_BYTES = 64 << 20


def colorize(
    x: ArrayLike,
    cmap: Colormap = "viridis",
    vmin: float | None = None,
    vmax: float | None = None,
    **options: Any,
) -> Array:
    """The colours of a field of shape (H, W): RGBA, uint8 of shape (H, W, 4), on its own device.

    `vmin` and `vmax` default to the finite extremes, and NaN is transparent. Other options are
    those of `Axes.image`. Take the result by DLPack. On a GPU it does not wait.
    """
    arrays: Any = (take_frame if options.get("format") else take_picture)(x).arrays
    memory = arrays[0]
    if unknown := options.keys() & {"copy", "extent", "coordinates"}:
        raise TypeError(f"colorize() takes no argument {unknown.pop()!r}")
    context, is_plain = memory.context, not options and not is_complex(memory)
    if is_plain and len(memory.shape) == 2 and (idle := _idle.pop(context, None)):
        figure, image = idle
        image.update(Array(memory))
        image.set_cmap("viridis" if cmap is None else cmap)
        image.set_clim(vmin, vmax)
    else:
        figure = Figure(bare=True)
        source = tuple(map(Array, arrays)) if len(arrays) > 1 else Array(memory)
        image = figure.image(source, cmap, vmin, vmax, copy=False, **options)
    if 0 in memory.shape:
        has_planes = len(memory.shape) == 3 and memory.shape[2] not in (1, 3, 4)
        return Array(allocate("uint8", (*memory.shape[has_planes:][:2], 4), memory.device))
    frame = figure.render()
    if is_plain and len(memory.shape) == 2 and frame.nbytes <= _MOST_IDLE_BYTES:
        # The layer's pointer goes stale, and the next call replaces it before anything is drawn.
        image._borrowed = ()
        _idle[context] = figure, image
        for oldest in list(_idle)[:-_MOST_IDLE_FIGURES]:
            _idle.pop(oldest, None)
    return frame
