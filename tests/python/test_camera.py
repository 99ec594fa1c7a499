"""A camera's frames, against OpenCV's conversions and the formulas of ITU-R."""

import lightwell as lw
import numpy as np
import pytest
from front_ends import C, c_array, c_options
from support import library, same

H, W = 22, 38  # An I420 frame's V then starts in the middle of a row.
COPIES = [True, False, "picture"]
# OpenCV names a pattern by the second and third pixel of its second row.
BAYER = {"bayer_rggb": "BG", "bayer_bggr": "RG", "bayer_grbg": "GB", "bayer_gbrg": "GR"}
WEIGHTS = {"bt601": (0.299, 0.114), "bt709": (0.2126, 0.0722), "bt2020": (0.2627, 0.0593)}


def samples(shape, low=0, high=256, seed=0):
    dtype = "uint8" if high <= 256 else "uint16"
    return np.random.default_rng(seed).integers(low, high, shape).astype(dtype)


def shown(x, size=None, dtype="uint8", **options):
    figure = lw.Figure(size, bare=True, deep_color=dtype == "float16")
    figure.image(x, **options)
    return figure.render(dtype).numpy()[..., :3]


def near(actual, expected, most):
    assert actual.shape == expected.shape
    error = np.abs(actual.astype(float) - expected)
    assert error.max() <= most, f"{error.max()} at {np.unravel_index(error.argmax(), error.shape)}"


def by_formula(y, u, v, matrix="bt709", full_range=False, bits=8):
    """From 0 to 1."""
    u, v = (c.repeat(2, 0).repeat(2, 1)[: y.shape[0], : y.shape[1]] for c in (u, v))
    step, largest = 2.0 ** (bits - 8), 2.0**bits - 1
    luma = y / largest if full_range else (y / step - 16) / 219
    cb, cr = ((c - 128 * step) / (largest if full_range else 224 * step) for c in (u, v))
    kr, kb = WEIGHTS[matrix]
    red, blue = luma + 2 * (1 - kr) * cr, luma + 2 * (1 - kb) * cb
    return np.dstack([red, (luma - kr * red - kb * blue) / (1 - kr - kb), blue]).clip(0, 1)


def planes(rows=H, columns=W, high=256):
    half = (rows + 1) // 2, (columns + 1) // 2
    return [
        samples(shape, 0, high, seed) for seed, shape in enumerate([(rows, columns), half, half])
    ]


def as_nv12(y, u, v):
    return np.vstack([y, np.dstack([u, v]).reshape(len(u), -1)])


def demosaiced(raw, format):
    """At the edges OpenCV repeats its neighbouring pixel, so it gets the mirrored samples."""
    cv2 = library("cv2")
    code = getattr(cv2, f"COLOR_Bayer{BAYER[format]}2RGB")
    return cv2.cvtColor(np.pad(raw, 2, "reflect"), code)[2:-2, 2:-2].copy()


def layouts(device, array):
    yield device.put(array)
    for left in 3, 8:
        padded = np.full((len(array) + 2, 64, *array.shape[2:]), 77, array.dtype)
        inside = np.s_[1:-1, left : left + array.shape[1]]
        padded[inside] = array
        yield device.put(padded)[inside]
    yield device.put(array.swapaxes(0, 1).copy()).swapaxes(0, 1)
    yield array[::-1, ::-1].copy()[::-1, ::-1]


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize(
    ("format", "shape"),
    [
        ("nv12", (H * 3 // 2, W)),
        ("i420", (H * 3 // 2, W)),
        ("i420", (36, 40)),
        ("yuyv", (H + 1, W, 2)),
    ],
)
def test_yuv_is_opencvs(device, format, shape, copy):
    cv2 = library("cv2")
    # OpenCV takes luma below 16 as 16, and rounds its gains to three decimals.
    frame = samples(shape, 16)
    expected = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2RGB_{format.upper()}"))
    first = shown(frame, format=format, matrix="bt601")
    near(first, expected, 1)
    other_shape = frame.reshape(len(frame), -1) if format == "yuyv" else frame[..., None]
    for array in [*layouts(device, frame), device.put(other_shape)]:
        same(shown(array, format=format, matrix="bt601", copy=copy), first)


@pytest.mark.parametrize("full_range", [False, True])
@pytest.mark.parametrize("matrix", WEIGHTS)
def test_matrix_and_range(device, matrix, full_range):
    options = {"matrix": matrix, "full_range": full_range}
    yuv = planes()
    picture = shown(device.put(as_nv12(*yuv)), format="nv12", **options)
    near(picture, 255 * by_formula(*yuv, **options), 0.501)

    yuv = planes(high=1024)
    expected = by_formula(*yuv, bits=10, **options)
    p010 = as_nv12(*yuv) << 6
    for x, format in [
        (device.put(p010), {"format": "p010"}),
        (device.put(p010.view("int16")), {"format": "p010"}),
        ([device.put(plane) for plane in yuv], {"format": "i420", "bits": 10}),
    ]:
        near(shown(x, **format, **options), 255 * expected, 0.503)
        # Within float16's rounding, which is less than a step of 10 bits.
        near(shown(x, dtype="float16", **format, **options), expected, 0.0003)


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("size", [(H, W), (7, 5), (1, 1)])
def test_planes_may_lie_apart_and_be_odd(device, size, copy):
    y, u, v = planes(*size)
    expected = 255 * by_formula(y, u, v)
    pairs = np.dstack([u, v])
    for format, given in [
        ("i420", [y, u, v]),
        ("nv12", [y[..., None], pairs]),
        ("nv12", [y, pairs.reshape(len(u), -1)]),
    ]:
        for laid in zip(*(layouts(device, plane) for plane in given), strict=True):
            near(shown(laid, format=format, copy=copy), expected, 0.501)
    near(shown((y, device.put(pairs)), format="nv12", copy=copy), expected, 0.501)


@pytest.mark.parametrize("copy", COPIES)
def test_a_broadcast_plane_hides_no_colour(copy):
    _, u, v = planes()
    y = np.broadcast_to(np.uint8(120), (H, W))
    near(shown((y, u, v), format="i420", copy=copy), 255 * by_formula(y, u, v), 0.501)


@pytest.mark.parametrize("bits", [8, 10, 12, 16])
@pytest.mark.parametrize("format", BAYER)
def test_bayer_is_opencvs(device, format, bits):
    for shape in (H, W), (9, 7), (3, 4):
        raw = samples(shape, 0, 1 << bits)
        expected = shown(demosaiced(raw, format), vmax=(1 << bits) - 1)
        for array in [*layouts(device, raw), device.put(raw[None])]:
            same(shown(array, format=format, bits=bits, copy=False), expected)


@pytest.mark.parametrize("format", BAYER)
def test_a_pattern_is_named_from_its_first_pixel(device, format):
    levels = {"r": 200, "g": 100, "b": 30}
    raw = np.uint8([levels[letter] for letter in format[-4:]]).reshape(2, 2)
    same(shown(device.put(raw), format=format), np.full((2, 2, 3), [200, 100, 30]))


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"reduce": "max", "vmin": 64, "vmax": 3000},
        {"interpolation": "bilinear", "origin": "lower", "extent": (0, 8, 0, 7), "alpha": 0.5},
        {"percentiles": (5, 95)},
    ],
)
def test_a_frame_is_drawn_as_its_colours_are(device, options, copy):
    """In any view, though it is large enough for another image to keep only its picture."""
    raws = [samples((700, 800), 0, 4096, seed) for seed in range(2)]
    ours, theirs = lw.Figure((300, 220)), lw.Figure((300, 220))
    image = ours.image(device.put(raws[0]), format="bayer_grbg", bits=12, copy=copy, **options)
    ours.render()
    with ours.hold():
        image.update(device.put(raws[1]))
    white = {} if "percentiles" in options else {"vmax": 4095}
    theirs.image(demosaiced(raws[1], "bayer_grbg"), **white | options)
    same(ours.render(), theirs.render().numpy())
    for figure in ours, theirs:
        figure.limits((1, 7), (1, 6))
    same(ours.render(), theirs.render().numpy())


def test_a_borrowed_frame_is_read_afresh_and_may_change_its_size(device):
    frame = device.put(np.full((6, 4), 128, "uint8"))
    figure = lw.Figure(bare=True)
    image = figure.image(frame, format="nv12", full_range=True, copy=False)
    assert (figure.render().numpy()[..., :3] == 128).all()
    frame[:4] = 50
    assert (figure.render().numpy()[..., :3] == 50).all()
    y, u, v = planes()
    image.update((device.put(y), device.put(np.dstack([u, v]))))
    near(figure.render().numpy()[..., :3], 255 * by_formula(y, u, v, full_range=True), 0.501)
    assert figure.get_limits() == ((-0.5, W - 0.5), (H - 0.5, -0.5))


def test_a_frame_takes_coordinates(device):
    raw, coordinates = samples((H, W)), (np.arange(W) ** 2, None)
    expected = shown(demosaiced(raw, "bayer_bggr"), (90, 40), coordinates=coordinates)
    same(shown(device.put(raw), (90, 40), format="bayer_bggr", coordinates=coordinates), expected)
    with pytest.raises(ValueError, match="one array"):
        shown(planes(), format="i420", coordinates=coordinates)


def test_an_empty_frame_draws_nothing():
    figure = lw.Figure((8, 8), bare=True)
    figure.image(np.zeros((0, 0), "uint8"), format="nv12", percentiles=(1, 99))
    assert not figure.render().numpy().any()


def test_the_shortcuts_take_frames():
    y, u, v = planes()
    same(
        lw.colorize(as_nv12(y, u, v), format="nv12").numpy()[..., :3],
        shown((y, u, v), format="i420"),
    )
    same(lw.colorize((y, u, v), format="i420").numpy()[..., :3], shown((y, u, v), format="i420"))
    yuyv = samples((3, H, W, 2))
    for x, frame, format in [
        ((y, u, v), (y, u, v), "i420"),
        (yuyv[1], yuyv[1], "yuyv"),
        (yuyv, yuyv[0], "yuyv"),
    ]:
        with lw.show(x, format=format, size=(W, H), bare=True, headless=True) as view:
            view.update(x)
            same(view.figure.render().numpy()[..., :3], shown(frame, format=format))


def test_c_takes_planes(tmp_path):
    y, u, v = planes()
    c = C()
    figure = c.figure(size=(W, H), bare=True)
    options = c_options(88, {"format": "i420"})
    layer = c.make("figure_planes", figure, c_array(y), c_array(u), c_array(v), options)
    near(c.picture(figure, tmp_path)[..., :3], 255 * by_formula(y, u, v), 0.501)
    c.call("planes_update", layer, c_array(y), c_array(v), c_array(u))
    near(c.picture(figure, tmp_path)[..., :3], 255 * by_formula(y, v, u), 0.501)
    with pytest.raises(RuntimeError, match="3 in I420"):
        c.call("planes_update", layer, c_array(y), c_array(u), None)


def zeros(*shape, dtype="uint8"):
    return np.broadcast_to(np.zeros((), dtype), shape)


@pytest.mark.parametrize(
    ("x", "options", "words"),
    [
        (zeros(7, 4), {"format": "nv12"}, r"even H and W.*\(7, 4\)"),
        (zeros(6, 5), {"format": "i420"}, "even H and W"),
        (zeros(6, 4, 3), {"format": "nv12"}, "1 or 2 channels"),
        (zeros(24), {"format": "nv12"}, "2 dimensions"),
        (zeros(4, 3, 2), {"format": "yuyv"}, "even W"),
        (zeros(1, 8), {"format": "bayer_rggb"}, "at least 2"),
        ((zeros(5, 4), zeros(2, 4)), {"format": "nv12"}, r"shape \(3, 2, 2\).*\(2, 4\)"),
        ((zeros(4, 4), zeros(2, 2), zeros(2, 1, 2)), {"format": "i420"}, r"shape \(2, 2\)"),
        ((zeros(4, 4), zeros(2, 4)), {"format": "yuyv"}, "this one has 2"),
        ((zeros(4, 4), zeros(2, 4, dtype="uint16")), {"format": "nv12"}, "one element type"),
        ((), {"format": "nv12"}, "1 to 3 planes"),
        (zeros(6, 4), {"format": "p010"}, "uint16 or int16"),
        (zeros(6, 4, dtype="float32"), {"format": "nv12"}, "uint8 or uint16"),
        (zeros(6, 4), {"format": "bayer_rggb", "bits": 12}, "12 bits"),
        (zeros(6, 4), {"format": "bayer_rggb", "bits": 17}, "8 to 16"),
        (zeros(6, 4, dtype="uint16"), {"format": "p010", "bits": 10}, "takes no bits"),
        (zeros(6, 4), {"bits": 8}, "needs a format"),
        (zeros(6, 4), {"matrix": "bt601"}, "need the format"),
        (zeros(6, 4), {"format": "bayer_rggb", "full_range": True}, "need the format"),
        (zeros(6, 4), {"format": "nv12", "channel_order": "bgr"}, "channel_order"),
        (zeros(6, 4), {"format": "nv12", "norm": "log"}, "a norm"),
        (zeros(6, 4), {"format": "nv21"}, "bayer_gbrg"),
        (zeros(4, 4, 3), {"kind": "direction", "percentiles": (1, 99)}, "no percentiles"),
    ],
)
def test_a_bad_frame_is_refused(x, options, words):
    with pytest.raises(ValueError, match=words):
        lw.Figure().image(x, **options)


def test_a_bad_update_changes_nothing():
    figure = lw.Figure(bare=True)
    image = figure.image(samples((6, 4)), format="nv12")
    before = figure.render().numpy()
    with pytest.raises(ValueError, match="even"):
        image.update(samples((7, 4)))
    with pytest.raises(lw.Error, match="at most 268435456 pixels"):
        image.update(zeros(3 << 15, 1 << 15))
    same(figure.render(), before)
