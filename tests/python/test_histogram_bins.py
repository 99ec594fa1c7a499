"""Histograms with given edges, or between two percentiles."""

import lightwell as lw
import numpy as np
import pytest
from support import noise, same

EDGES = {
    "uneven": [-7.5, -1, 0, 0.1, 0.25, 3, 100],
    "even": np.linspace(-3.3, 7.7, 111),
    "logarithmic": np.geomspace(1e-4, 50, 40),
    "repeated": [0, 1, 1, 2, 5, 5],
    "one bin": (1, 2),
    "vast": [-1e308, 0, 1e-300, 1e308],
    "many": np.sort(noise((10000,), "float64", seed=1)),
}


@pytest.mark.parametrize("name", EDGES)
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "uint8", "int64"])
def test_counts_are_numpys(device, name, dtype):
    edges = np.float64(EDGES[name])
    with np.errstate(all="ignore"):
        on_edges = edges[abs(edges) < 120].clip(0 if dtype == "uint8" else None).astype(dtype)
    x = np.concatenate([noise((5000,), dtype), on_edges])
    counts, found = lw.Figure().histogram(device.put(x), EDGES[name]).bins()
    assert found == edges.tolist()
    assert counts == np.histogram(x.astype("float64"), edges)[0].tolist()


@pytest.mark.parametrize("copy", [True, False, "picture"])
@pytest.mark.parametrize("options", [{"bins": EDGES["uneven"]}, {"percentiles": (1, 99)}])
def test_an_update_does_not_wait(device, copy, options):
    figure = lw.Figure((300, 220))
    figure.limits((-9, 9), (0, 1e5))
    layer = figure.histogram(device.put(noise((10,))), copy=copy, **options)
    for seed in range(3):
        x = noise((300_000,), seed=seed)
        on_device = device.put(x)
        before = lw.counters()
        layer.update(on_device)
        figure.render()
        assert (lw.counters() - before).host_waits == 0 or seed == 0
        assert layer.bins() == lw.Figure().histogram(x, **options).bins()


def test_a_density_on_a_log_axis(device):
    x, edges = np.float32([2, 3, 50, 500, 600, 700, np.nan, 5000]), [1, 10, 100, 1000]
    figure = lw.Figure((300, 400), bare=True)
    figure.histogram(device.put(x), edges, density=True)
    figure.set_xscale("log")
    figure.set_yscale("log")
    assert figure.get_limits()[0] == pytest.approx((1, 1000))
    figure.limits(y=(1e-4, 1))
    heights = (figure.render().numpy()[..., 3] > 0).sum(0)
    density = np.histogram(x[:6], edges, density=True)[0]
    same(heights, np.round(100 * np.log10(density / 1e-4)).repeat(100))


def test_edges_may_be_any_array_or_dates(device):
    x = noise((500,))
    expected = lw.Figure().histogram(x, [-2, 0, 2]).bins()
    assert lw.Figure().histogram(x, device.put(np.array([-2, 0, 2]))).bins() == expected
    assert lw.Figure().histogram(x, range(-2, 3, 2)).bins() == expected
    assert len(lw.Figure().histogram(x, np.array(7)).bins()[0]) == 7
    days = np.arange("2024-01-01", "2024-04-01", dtype="datetime64[D]")
    months = np.arange("2024-01", "2024-05", dtype="datetime64[M]")
    assert lw.Figure().histogram(days, months).bins()[0] == [31, 29, 31]


@pytest.mark.parametrize("dtype", ["float32", "float64", "int32"])
@pytest.mark.parametrize("percentiles", [(1, 99), (0, 100), (12.5, 60)])
def test_percentiles_stand_in_for_a_range(device, dtype, percentiles):
    x = (noise((5001,)) ** 3 * 10).astype(dtype)
    spoilt = x if dtype == "int32" else np.append(x, np.array([np.nan, np.inf], dtype))
    counts, edges = lw.Figure().histogram(device.put(spoilt), 40, percentiles=percentiles).bins()
    expected = np.histogram(x, 40, tuple(np.percentile(x, percentiles).tolist()))
    assert edges == expected[1].tolist()
    assert counts == expected[0].tolist()


@pytest.mark.parametrize("dtype", ["int16", "int64"])
def test_integers_keep_whole_levels_and_lose_their_outliers(device, dtype):
    x = np.array([-40, *range(10), *range(10), 30, 200], dtype)
    counts, edges = lw.Figure().histogram(device.put(x), percentiles=(4, 91)).bins()
    assert np.percentile(x, (4, 91)) == pytest.approx((-4.8, 9.42))
    assert (counts, edges) == ([0] * 4 + [2] * 10, np.arange(-4.5, 10).tolist())


def test_equal_percentiles_and_no_data(device):
    def edges(x):
        return lw.Figure().histogram(device.put(x), 2, percentiles=(5, 95)).bins()[1]

    assert edges(np.float32([0] * 99 + [8])) == [0, 4, 8]
    assert edges(np.float32([3, 3])) == [2.5, 3, 3.5]
    assert edges(np.float32([np.nan])) == edges(np.float32([])) == [0, 0.5, 1]


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"bins": []}, lw.ArgumentError, "at least two"),
        ({"bins": [1]}, lw.ArgumentError, "at least two edges that differ"),
        ({"bins": [1, 1]}, lw.ArgumentError, "at least two edges that differ"),
        ({"bins": np.eye(2)}, lw.ArgumentError, "flat list"),
        ({"bins": [0, 2, 1]}, lw.ArgumentError, "in order, and 1 comes after 2"),
        ({"bins": [0, np.inf]}, lw.ArgumentError, "finite, and edge 1 is inf"),
        ({"bins": [0, "a"]}, TypeError, "a number"),
        ({"bins": "auto"}, TypeError, "bins"),
        ({"bins": range(2**40)}, lw.TooLargeError, "1048576 bins"),
        ({"bins": [0, 1], "range": (0, 1)}, lw.ArgumentError, "with edges takes no range"),
        ({"bins": [0, 1], "percentiles": (1, 99)}, lw.ArgumentError, "with edges takes no"),
        ({"range": (0, 1), "percentiles": (1, 99)}, lw.ArgumentError, "not both"),
        ({"percentiles": (99, 1)}, lw.ArgumentError, "the lower first"),
    ],
)
def test_bad_bins_are_refused(options, error, words):
    with pytest.raises(error, match=words):
        lw.Figure().histogram(noise(), **options)
