"""Arrays in and out, on the CPU, against matplotlib."""

import array
import gc
import pickle
import threading
import weakref

import lightwell as lw
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib import colormaps
from PIL import Image
from support import colours, noise, run_python, same

INTEGERS = [f"{sign}int{bits}" for bits in (8, 16, 32, 64) for sign in ("", "u")]
DTYPES = ["bool", *INTEGERS, "float16", "float32", "float64"]


class Versioned:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class Legacy:
    def __init__(self, array):
        self.array, self.__dlpack_device__ = array, array.__dlpack_device__

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()


@st.composite
def strided(draw):
    rows, columns = draw(st.integers(1, 40)), draw(st.integers(1, 40))
    steps = [draw(st.sampled_from([1, 2, 3, -1, -2])) for _ in range(2)]
    whole = noise((rows * 3, columns * 3), draw(st.sampled_from(DTYPES)), draw(st.integers(0, 99)))
    view = whole[:: steps[0], :: steps[1]][:rows, :columns]
    return view.T if draw(st.booleans()) else view


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(
    strided(),
    st.sampled_from([np.asarray, memoryview, Versioned, Legacy]),
    st.sampled_from(lw.colormaps()),
    st.sampled_from([(None, None), (-3, 5), (0.5, 100)]),
)
def test_any_type_shape_and_strides_by_any_protocol(field, protocol, cmap, limits):
    same(np.from_dlpack(lw.colorize(protocol(field), cmap, *limits)), colours(field, *limits, cmap))


def test_limits_ignore_what_is_not_finite():
    field = noise()
    field[1, 2], field[3, 4], field[5, 6] = np.nan, np.inf, -np.inf
    same(lw.colorize(field), colours(field))


def test_unusual_layouts():
    field = noise()
    records = np.zeros(field.shape, [("pad", "u1"), ("value", "f4")])
    records["value"] = field
    for layout in (records["value"], field.astype(">f4")):
        same(lw.colorize(layout), colours(field))
    broadcast = np.broadcast_to(field[0], (5, 37))
    same(lw.colorize(broadcast), colours(broadcast))


def test_things_that_stand_for_arrays():
    field = noise((4, 5), "uint8")
    flat = array.array("B", field.tobytes())
    for thing in (field.tolist(), Image.fromarray(field), memoryview(flat).cast("B", (4, 5))):
        same(lw.colorize(thing), colours(field))
    masked = np.ma.masked_greater(field, 100)
    same(lw.colorize(masked), colours(masked.astype("float64").filled(np.nan)))


def test_colormaps_from_matplotlib_and_from_lists():
    field = noise()
    for cmap in ("PuOr", colormaps["tab10"]):
        same(lw.colorize(field, cmap), colours(field, cmap=cmap))
    pixels = lw.colorize([[0, 1, 2]], ["#10203040", (0, 1, 0), "blue"])
    same(pixels, [[[16, 32, 48, 64], [0, 255, 0, 255], [0, 0, 255, 255]]])


def test_colorize_keeps_earlier_results_and_not_its_input():
    fields = [noise((5 + seed, 7), seed=seed) for seed in range(5)]
    results = [np.from_dlpack(lw.colorize(field)) for field in fields]
    for field, result in zip(fields, results, strict=True):
        same(result, colours(field))
    last = weakref.ref(fields[-1])
    del fields, field
    assert last() is None
    assert lw.colorize(np.zeros((0, 5))).shape == (0, 5, 4)


def test_a_loop_allocates_nothing():
    field = noise()
    for _ in range(3):
        lw.colorize(field)
    before = lw.counters()
    lw.colorize(field, "magma")
    assert (lw.counters() - before).allocations == 0


def test_colorize_from_many_threads():
    fields = [noise((64, 64), seed=seed) for seed in range(4)]
    results = {}

    def work(index):
        results[index] = [lw.colorize(fields[index]).numpy() for _ in range(20)]

    threads = [threading.Thread(target=work, args=[index]) for index in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    for index, field in enumerate(fields):
        same(np.array(results[index]), np.array([colours(field)] * 20))


def test_a_snapshot_is_free_of_its_array_and_a_loan_is_not():
    field = noise()
    expected = colours(field, -9, 9)
    copied, borrowed = lw.Figure(bare=True), lw.Figure(bare=True)
    copied.image(field, vmin=-9, vmax=9)
    borrowed.image(field, vmin=-9, vmax=9, copy=False)
    field *= -1
    changed, alive = colours(field, -9, 9), weakref.ref(field)
    del field
    gc.collect()
    same(copied.render(), expected)
    same(borrowed.render(), changed)
    borrowed.clear()
    assert alive() is None


def test_an_export_outlives_its_figure_in_both_kinds_of_capsule():
    figure = lw.Figure(bare=True)
    figure.image(noise())
    frame = figure.render()
    assert "dltensor_versioned" in repr(frame.__dlpack__(max_version=(1, 0)))
    assert '"dltensor"' in repr(frame.__dlpack__())
    shared = [np.from_dlpack(frame), np.from_dlpack(Legacy(frame)), np.asarray(frame)]
    copy = np.from_dlpack(frame, copy=True)
    assert all(np.shares_memory(shared[0], other) for other in shared)
    assert not np.shares_memory(shared[0], copy)
    with pytest.raises(BufferError, match="by a copy"):
        frame.__dlpack__(dl_device=(2, 0), copy=False)
    del figure, frame
    lw.colorize(noise(seed=1))
    for pixels in [*shared, copy]:
        same(pixels, colours(noise()))


@pytest.mark.parametrize(
    ("arguments", "kind", "words"),
    [
        (["text"], TypeError, "not str.*torch, CuPy"),
        ([None], TypeError, "not NoneType"),
        ([np.array([["a"]])], TypeError, "<U1.*float32"),
        ([np.zeros((2, 2), "longdouble")], TypeError, "float32"),
        ([np.zeros((2, 2), "M8[s]")], TypeError, "datetime64"),
        ([np.zeros(2).__dlpack__()], TypeError, "array itself"),
        ([np.zeros(5)], ValueError, r"2 dimensions.*\(5,\)"),
        ([np.zeros((5, 6, 7))], ValueError, r"\(5, 6, 7\)"),
        ([np.zeros((1,) * 9)], lw.TooLargeError, "at most 8 axes"),
        ([np.zeros((1, 70000))], lw.TooLargeError, "65535"),
        ([noise(), "virdis"], ValueError, "virdis.*viridis"),
        ([noise(), []], ValueError, "colormap"),
        ([noise(), np.zeros((2, 5))], ValueError, r"an array of shape \(5,\)"),
        ([noise(), 3], TypeError, "cmap must be"),
        ([noise(), [(0, 0, 255)]], ValueError, "from 0 to 1"),
        ([noise(), "gray", "low"], TypeError, "vmin must be a number, not 'low'"),
        ([noise(), "gray", 2, 1], ValueError, "vmin"),
    ],
)
def test_refusals_name_the_cause(arguments, kind, words):
    for _ in range(2):  # Without an idle figure, then with one.
        with pytest.raises(kind, match=words) as caught:
            lw.colorize(*arguments)
        assert "\n" not in str(caught.value)
        same(lw.colorize(noise()), colours(noise()))


def test_errors_are_lightwells_and_pythons(tmp_path):
    with pytest.raises(lw.FileError, match="missing") as caught:
        lw.Figure().save(tmp_path / "missing" / "a.png")
    assert isinstance(caught.value, lw.Error) and isinstance(caught.value, OSError)
    assert pickle.loads(pickle.dumps(lw.RuleError("why", "ring_full"))).rule == "ring_full"


def test_importing_and_saving_load_no_driver(tmp_path):
    loaded = run_python(
        """
        import sys, lightwell as lw
        figure = lw.Figure(bare=True)
        figure.image(memoryview(bytes(range(6))).cast("B", (2, 3)))
        figure.save("höhe.png")
        assert "numpy" not in sys.modules
        print(open("/proc/self/maps").read())
        """,
        cwd=tmp_path,
    )
    for library in ("libcuda.so", "libGL", "libEGL", "libOpenGL", "libX11", "glfw"):
        assert library not in loaded
    same(np.asarray(Image.open(tmp_path / "höhe.png")), colours(np.arange(6.0).reshape(2, 3)))


def test_the_doctor():
    diagnosis = lw.doctor()
    assert diagnosis.ok, diagnosis
    assert diagnosis.details["version"] == lw.__version__
    assert diagnosis.details["devices"][-1]["gl_renderer"] in str(diagnosis)


def test_pillow_takes_a_frame():
    frame = lw.colorize(np.arange(6.0).reshape(2, 3))
    same(np.asarray(Image.fromarray(frame)), frame.numpy())
