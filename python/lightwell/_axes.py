"""One panel of a figure."""

import datetime
import threading
import weakref
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypeVar, overload

from . import _native
from ._bands import Band, take_band
from ._bins import parse_bins
from ._colors import Color, Colormap, parse_classes, parse_color, parse_colormap, parse_colors
from ._dates import parse_places
from ._errors import ArgumentError
from ._growing import Curve, Waterfall, start_curve
from ._images import Batch, Images, Labels
from ._intake import ArrayLike
from ._layers import (
    Arrows,
    Histogram,
    Image,
    Layer,
    Line,
    Scatter,
    Text,
    is_number,
)
from ._operands import Operands, take_pair, take_picture, take_points, take_samples, take_values
from ._references import ReferenceLine, ReferenceSpan
from ._scales import Scales
from ._steps import keep_for_step
from ._ticks import parse_ticks

if TYPE_CHECKING:
    from numpy import datetime64, timedelta64

Interval: TypeAlias = tuple[float, float]
#: A place on an axis.
Coordinate: TypeAlias = "float | datetime.date | datetime.timedelta | datetime64 | timedelta64"
Span: TypeAlias = tuple[Coordinate, Coordinate]
#: An end that is None follows the data.
OpenSpan: TypeAlias = tuple["Coordinate | None", "Coordinate | None"]
ColorBar: TypeAlias = Literal["own", "shared", "none"]
Extent: TypeAlias = tuple[Coordinate, Coordinate, Coordinate, Coordinate]
Kind: TypeAlias = Literal["image", "line", "scatter", "histogram", "arrows", "direction", "complex"]
Norm: TypeAlias = Literal["linear", "log", "symmetric", "symlog", "equalize"]
Copy: TypeAlias = bool | Literal["picture"]
Dashes: TypeAlias = Literal["solid", "dashed", "dotted", "dashdot"]
Scale: TypeAlias = Literal["linear", "log", "date"]
AnyLayer = TypeVar("AnyLayer", bound=Layer)


class PanelState:
    """What all handles to a panel share. It keeps the layers, and so their borrowed arrays."""

    def __init__(self, native: _native.Axes) -> None:
        self.native = native
        self.layers: list[Layer] = []
        #: Keeps `layers` the same as the panel's own, whichever threads add and clear.
        self.lock = threading.RLock()
        #: Arrays that a layer without a handle may have borrowed.
        self.orphans: list[Operands] = []
        self.scales = Scales(native)
        #: It has been cleared, and has had no layer since.
        self.is_cleared = False
        self.pairs: dict[str, tuple[Any, Any]] = {"labels": ("", "")}
        #: The axes with an end that does not follow the data.
        self.fixed: set[str] = set()

    def set(self, what: str, **changes: Any) -> None:
        """Changes x's or y's half of a setting."""
        x, y = self.pairs[what]
        pair = changes.get("x", x), changes.get("y", y)
        getattr(self.native, f"set_{what}")(*pair)
        self.pairs[what] = pair

    def note_dates_of_new_layer(self, axes: str) -> None:
        # Not in `clear`, so that a loop which clears and draws dates keeps the user's zoom.
        if self.is_cleared:
            self.scales.forget_dates(but_for=axes + "".join(self.fixed))
            self.is_cleared = False
        self.scales.note_dates(axes)


class Axes:
    """Layers on a pair of axes, later ones on top. Arrays may be on the host and on one GPU.

    Every layer takes `copy`. True takes a snapshot on the device, so that the arrays may change or
    go at once. False borrows them, keeps them alive, and reads them afresh for each frame.
    "picture" keeps only what the view then shows, and a coarse overview: the arrays may go at once,
    and after a pan, zoom or resize the picture is approximate until the next update.
    Sizes and widths are in pixels, times the figure's `scale`.
    """

    def __init__(self, state: PanelState) -> None:
        self._state = state

    def _add(self, kind: type[AnyLayer], operands: Operands, arguments: dict[str, Any]) -> AnyLayer:
        options = {**arguments, "cmap": parse_colormap(arguments.get("cmap"))}
        options["nan_color"] = parse_color(arguments.get("nan_color"))
        parse = parse_colors if kind in (Line, Curve) else parse_color
        options["color"] = parse(arguments.get("color"))
        options["extent"], in_extent = parse_places(arguments.get("extent"), "xxyy")
        options["range"], in_range = parse_places(arguments.get("range"), "xx")
        with self._state.lock:
            try:
                layer = kind(self._state.native, operands, options)
            except BaseException as error:
                # Ctrl-C, or a warning that is an error, may come after the layer has been added.
                if isinstance(error, (KeyboardInterrupt, Warning)):
                    self._state.orphans.append(operands)
                raise
            self._state.layers.append(layer)
            layer._scales = self._state.scales
            layer._panel = weakref.ref(self._state)
            self._state.note_dates_of_new_layer(operands.dated + in_extent + in_range)
        return layer

    def image(
        self,
        x: ArrayLike,
        cmap: Colormap = "viridis",
        vmin: float | None = None,
        vmax: float | None = None,
        *,
        norm: Norm = "linear",
        linear_width: float = 1,
        percentiles: Interval | None = None,
        nan_color: Color | None = None,
        extent: Extent | None = None,
        origin: Literal["upper", "lower"] = "upper",
        interpolation: Literal["nearest", "bilinear"] = "nearest",
        reduce: Literal["auto", "mean", "min", "max", "extreme", "nearest"] = "auto",
        kind: Literal["auto", "direction", "complex"] = "auto",
        channel_order: Literal["rgb", "bgr"] = "rgb",
        channel_axis: Literal["auto", "first", "last"] = "auto",
        copy: Copy = True,
        alpha: float = 1,
    ) -> Image:
        """Adds a field of shape (H, W), or a colour image with 3 or 4 channels first or last.

        `vmin` and `vmax` default to the finite extremes, or to two `percentiles` from 0 to 100.
        `extent` is (left, right, bottom, top). `reduce` is what a pixel shows of the elements
        under it: by default their mean, a circular one under a cyclic colormap, or one of them for
        integers under a table of classes. A complex field shows its phase as hue and its magnitude
        as brightness, and `kind="direction"` shows unit vectors of 3 components.
        """
        return self._add(Image, take_picture(x), locals())

    def images(
        self,
        batch: ArrayLike,
        columns: int = 8,
        normalize: bool = False,
        labels: Labels = None,
        *,
        classes: Iterable[object] | None = None,
        cmap: Colormap = None,
        vmin: float | None = None,
        vmax: float | None = None,
        padding: int = 2,
        pad_color: Color | None = None,
        channel_order: Literal["rgb", "bgr"] = "rgb",
        channel_axis: Literal["auto", "first", "last", "none"] = "auto",
        copy: Copy = True,
    ) -> Images:
        """Adds a grid of (N, C, H, W), (N, H, W, C) or (N, H, W), as torchvision's `make_grid`.

        `normalize` makes each batch's extremes black and white, in place of 0 and 1, or 0 and 255.
        `labels` has a string for each image, or a class number, which `classes` may name. One
        channel is grey unless it has a `cmap`. With `channel_axis="none"`, (A, B, H, W) is A times
        B images, such as a convolution's kernels.
        """
        return self._add(Images, Batch(batch, labels), locals())

    def scatter(
        self,
        x: ArrayLike,
        y: ArrayLike = None,
        *,
        mode: Literal["markers", "density"] = "markers",
        size: float | ArrayLike = 6,
        color: Color | None = None,
        c: ArrayLike = None,
        alpha: float = 1,
        cmap: Colormap = "viridis",
        vmin: float | None = None,
        vmax: float | None = None,
        norm: Norm = "linear",
        linear_width: float = 1,
        label: str = "",
        copy: Copy = True,
        classes: Iterable[object] | None = None,
    ) -> Scatter:
        """Adds points: x and y of shape (N,), one array of shape (N, 2), or a complex one.

        `size` is a diameter, or (N,) of them; 0 colours one pixel, which is the fastest. `c` is
        (N,) values for the colormap, (N, 3) or (N, 4) colours, or a list of what `color` takes.
        `mode="density"` shows the number of points in each pixel, through `cmap` and `norm`.
        With `classes`, a list of names, `c` holds indices into it, and each class has a colour and
        an entry in the legend. `color` and `label` are then for points with any other number.
        """
        classes = parse_classes(classes)
        if isinstance(c, str):
            color, c = c, None
        size, sizes = (size, None) if is_number(size) else (None, size)
        return self._add(Scatter, take_points(x, y, c, sizes), locals())

    @overload
    def line(
        self,
        x: ArrayLike,
        y: ArrayLike = ...,
        *,
        width: float = ...,
        color: Color | Sequence[Color] | None = ...,
        alpha: float = ...,
        label: str | Sequence[str] = ...,
        copy: Copy = ...,
        dashes: Dashes = ...,
    ) -> Line: ...

    @overload
    def line(
        self,
        x: ArrayLike = ...,
        y: ArrayLike = ...,
        *,
        width: float = ...,
        color: Color | Sequence[Color] | None = ...,
        alpha: float = ...,
        label: str | Sequence[str] = ...,
        dashes: Dashes = ...,
        window: int | None = ...,
        smooth: float = ...,
    ) -> Curve: ...

    def line(
        self,
        x: ArrayLike = None,
        y: ArrayLike = None,
        *,
        width: float = 1.5,
        color: Color | Sequence[Color] | None = None,
        alpha: float = 1,
        label: str | Sequence[str] = "",
        copy: Copy = True,
        dashes: Dashes = "solid",
        window: int | None = None,
        smooth: float = 0,
    ) -> Line | Curve:
        """Adds `line(y)` or `line(x, y)`. x need not be sorted, and a NaN makes a gap.

        y of shape (N, S) makes a series of each column, with a list of colours and of labels.
        A complex y alone makes two.

        It returns a `Line`. With no data, a `window` or `smooth` it returns a `Curve`, which grows
        by `append` and shows the last `window` points. `smooth`, from 0 to below 1, draws
        TensorBoard's debiased exponential average over the faint points.
        """
        if (x is None and y is None) or window is not None or smooth:
            return start_curve(self, locals())
        return self._add(Line, take_samples(x, y), locals())

    def waterfall(
        self,
        window: int = 256,
        cmap: Colormap = "viridis",
        vmin: float | None = None,
        vmax: float | None = None,
        *,
        norm: Norm = "linear",
        linear_width: float = 1,
        percentiles: Interval | None = None,
        nan_color: Color | None = None,
        reduce: Literal["auto", "mean", "min", "max", "extreme", "nearest"] = "auto",
        extent: Interval | None = None,
        step: float = 1,
        origin: Literal["upper", "lower"] = "lower",
    ) -> Waterfall:
        """Adds an image that grows by `append`, and shows the last `window` rows.

        Row n is at y = n * `step`, and the oldest is at the `origin`. `extent` is (left, right).
        The other options are those of `image`.
        """
        return self._add(Waterfall, Operands(()), locals())

    def histogram(
        self,
        x: ArrayLike,
        bins: int | ArrayLike = None,
        range: Span | None = None,
        *,
        density: bool = False,
        color: Color | None = None,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
        percentiles: Interval | None = None,
    ) -> Histogram:
        """Adds bars that count the finite elements of any array, as `numpy.histogram` does.

        `bins` is their number, or a list of their edges. Two `percentiles`, from 0 to 100, may
        stand in for the `range`.
        """
        bins, edges, dated = parse_bins(bins)
        values = take_values(x)
        values.dated += dated
        return self._add(Histogram, values, locals())

    def arrows(
        self,
        u: ArrayLike,
        v: ArrayLike = None,
        *,
        extent: Extent | None = None,
        origin: Literal["upper", "lower"] = "upper",
        spacing: float = 24,
        scale: float | None = None,
        width: float = 1.5,
        color: Color | None = None,
        cmap: Colormap = None,
        vmin: float | None = None,
        vmax: float | None = None,
        alpha: float = 1,
        label: str = "",
        copy: Copy = True,
    ) -> Arrows:
        """Adds a vector field: u and v of shape (H, W), or one array of (H, W, 2) or (2, H, W).

        It lies where an image of that shape would, with at least `spacing` between arrows.
        So row 0 is at the top of an `extent`: a field from `meshgrid` needs `origin="lower"`.
        `scale` is the magnitude of an arrow that long. A `cmap` colours them by magnitude.
        """
        return self._add(Arrows, take_pair(u, v), locals())

    def text(
        self,
        text: str,
        *,
        x: Coordinate = 0.02,
        y: Coordinate = 0.98,
        in_data_coordinates: bool = False,
        align: Literal["left", "center", "right"] = "left",
        size: float = 13,
        color: Color | None = None,
        backing: bool = True,
    ) -> Text:
        """Adds text over the data. x and y place its top, as fractions of the axes by default."""
        (x, y), dated = parse_places((x, y), "xy")
        if dated and not in_data_coordinates:
            raise ArgumentError("text can be placed at a date only with in_data_coordinates=True")
        native = self._state.native.text(text, {**locals(), "color": parse_color(color)})
        added = Text(native, self._state.scales if in_data_coordinates else None)
        self._state.scales.note_dates(dated)
        return added

    def band(
        self,
        x: ArrayLike,
        low: ArrayLike,
        high: ArrayLike = None,
        *,
        color: Color | None = None,
        alpha: float = 0.25,
        label: str = "",
        copy: Copy = True,
    ) -> Band:
        """Fills the area between two lines: `band(x, low, high)` or `band(low, high)`.

        Each has shape (N,), and `low` or `high` may be one number. x rises or falls, and a NaN
        makes a gap. By default the first band has the colour of the first line, and so on.
        """
        return self._add(Band, take_band(x, low, high), locals())

    def hline(
        self,
        y: Coordinate,
        *,
        width: float = 1,
        color: Color | None = None,
        alpha: float = 1,
        dashes: Dashes = "solid",
        label: str = "",
    ) -> ReferenceLine:
        """Adds a horizontal line across the axes. Limits that follow the data include it."""
        return ReferenceLine(self._state, "y", y, locals())

    def vline(
        self,
        x: Coordinate,
        *,
        width: float = 1,
        color: Color | None = None,
        alpha: float = 1,
        dashes: Dashes = "solid",
        label: str = "",
    ) -> ReferenceLine:
        """As `hline`, for a vertical line."""
        return ReferenceLine(self._state, "x", x, locals())

    def hspan(
        self,
        low: Coordinate,
        high: Coordinate,
        *,
        color: Color | None = None,
        alpha: float = 0.15,
        label: str = "",
    ) -> ReferenceSpan:
        """Shades the axes between two values of y, of which either may be infinite."""
        return ReferenceSpan(self._state, "y", (low, high), locals())

    def vspan(
        self,
        low: Coordinate,
        high: Coordinate,
        *,
        color: Color | None = None,
        alpha: float = 0.15,
        label: str = "",
    ) -> ReferenceSpan:
        """As `hspan`, between two values of x."""
        return ReferenceSpan(self._state, "x", (low, high), locals())

    def clear(self) -> None:
        """Removes every layer and text. Their handles then change nothing."""
        with self._state.lock:
            keep_for_step(self._state, *self._state.layers, *self._state.orphans)
            self._state.native.clear()
            for layer in self._state.layers:
                layer._scales = None
            self._state.is_cleared = True
            self._state.layers.clear()
            self._state.orphans.clear()

    def limits(
        self,
        x: OpenSpan | Literal["auto"] | None = None,
        y: OpenSpan | Literal["auto"] | None = None,
    ) -> None:
        """Shows this part of the data. "auto" follows the data, and None changes nothing.

        An end that is None follows the data, as in `y=(0, None)`.
        """
        changes: dict[str, Any] = {}
        dated = ""
        for axis, ends in (("x", x), ("y", y)):
            if isinstance(ends, str) and ends == "auto":
                changes[axis] = None, None
            elif ends is not None:
                changes[axis], its_dates = parse_places(ends, 2 * axis)
                dated += its_dates
        self._state.native.set_limits(changes.get("x"), changes.get("y"))
        fixed = {axis for axis, ends in changes.items() if any(end is not None for end in ends)}
        self._state.fixed = self._state.fixed.difference(changes) | fixed
        self._state.scales.note_dates(dated)

    def get_limits(self) -> tuple[Interval, Interval]:
        """The limits now, pan and zoom included. Where they follow a GPU's data, this waits."""
        return self._state.native.limits()

    def set_title(self, title: str) -> None:
        """The title over this panel."""
        self._state.native.set_title(title)

    def set_subtitle(self, subtitle: str) -> None:
        """Words after this panel's title that change more often than it does, such as the step."""
        self._state.native.set_subtitle(subtitle)

    def set_xlabel(self, label: str) -> None:
        """The caption under the x axis."""
        self._state.set("labels", x=label)

    def set_ylabel(self, label: str) -> None:
        """The caption beside the y axis."""
        self._state.set("labels", y=label)

    def set_colorbar_label(self, label: str) -> None:
        """The caption beside the colour bar."""
        self._state.native.set_colorbar_label(label)

    def set_xscale(self, scale: Scale) -> None:
        """One of "linear", "log" and "date".

        "log" leaves out what is not positive. "date" reads numbers as days since 1970, and is the
        default for an axis that has been given dates.
        """
        self._state.scales.choose("x", scale)

    def set_yscale(self, scale: Scale) -> None:
        """As `set_xscale`, for the y axis."""
        self._state.scales.choose("y", scale)

    def set_aspect(self, aspect: Literal["equal", "auto", "default"]) -> None:
        """With "auto" the axes fill their place. The default is "equal" where there is an image."""
        self._state.native.set_aspect(aspect)

    def legend(
        self,
        loc: Literal["upper right", "upper left", "lower left", "lower right", "none"] = (
            "upper right"
        ),
    ) -> None:
        """Moves or hides the legend, which appears once a layer has a label."""
        self._state.native.set_legend(loc)

    def colorbar(self, mode: ColorBar = "own") -> None:
        """Hides the colour bar with "none". Panels with "shared" get one bar, and one range."""
        self._state.native.set_colorbar(mode)

    def grid(self, axis: bool | Literal["x", "y", "xy"] = True) -> None:
        """Draws faint lines at the ticks, under lines and points. False removes them."""
        self._state.native.set_grid(axis if isinstance(axis, str) else "xy" if axis else "none")

    def _set_ticks(self, axis: str, at: object, labels: object) -> None:
        places, names, has_dates = parse_ticks(at, labels)
        self._state.native.set_ticks(axis == "y", places, names)
        self._state.scales.note_dates(axis if has_dates else "")

    def set_xticks(
        self, at: Iterable[Coordinate] | Literal["auto"], labels: Iterable[object] | None = None
    ) -> None:
        """Puts ticks at these places, with these labels or else their values.

        An empty list hides the ticks, and "auto" lets them suit the limits again.
        """
        self._set_ticks("x", at, labels)

    def set_yticks(
        self, at: Iterable[Coordinate] | Literal["auto"], labels: Iterable[object] | None = None
    ) -> None:
        """As `set_xticks`, for the y axis."""
        self._set_ticks("y", at, labels)

    def __repr__(self) -> str:
        return f"<lightwell.Axes with {self._state.layers}>"
