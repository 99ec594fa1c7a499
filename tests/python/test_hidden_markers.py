"""Many markers are stamped in rounds that skip what is hidden. That must change no pixel."""

import functools

import lightwell as lw
import numpy as np
import pytest
from support import gpu_library, same

SIZE = 203, 157  # Not whole tiles.
#: Fewer than this take one round, in which every marker looks at each of its pixels.
FEW = 1 << 17


def picture(put, xy, **options):
    figure = lw.Figure(SIZE, bare=True)
    figure.limits((0, SIZE[0]), (0, SIZE[1]))
    arrays = {name: put(each) for name, each in options.items() if isinstance(each, np.ndarray)}
    figure.scatter(put(xy), **options | arrays)
    return figure.render().numpy()


def looks(kind, count, random):
    values = {"c": random.random(count), "vmin": 0, "vmax": 1}
    colours = random.random((count, 4))
    colours[random.random(count) < 0.7, 3] = 1
    return {
        "plain": {},
        "faint": {"alpha": 0.3},
        "values": values,
        "pixels": values | {"size": 0},
        "sizes": values | {"size": random.random(count) ** 8 * 20},
        "rgba": {"c": colours},
    }[kind]


@pytest.mark.parametrize("kind", ["plain", "faint", "values", "pixels", "sizes", "rgba"])
def test_rounds_draw_what_one_round_does(device, kind):
    """Points that are out of view part the same markers into several rounds."""
    random, count = np.random.default_rng(0), 6000
    xy = random.normal(0, 1, (count, 2)) * random.choice([0, 2, 9, 70], (count, 1)) + [100.3, 80.6]
    options = looks(kind, count, random)
    places = np.linspace(0, 2 * FEW, count).astype(int)

    def spread(array, fill):
        wide = np.full((2 * FEW + 1, *array.shape[1:]), fill, "float64")
        wide[places] = array
        return wide

    wide = {name: spread(each, 1) for name, each in options.items() if isinstance(each, np.ndarray)}
    same(
        picture(device.put, spread(xy, -500), **options | wide), picture(np.asarray, xy, **options)
    )


@pytest.mark.parametrize("kind", ["plain", "values"])
@pytest.mark.parametrize("deviation", [0, 3, 30, 300])
@pytest.mark.parametrize("gpu", ["cuda"])
def test_millions_have_the_bytes_of_the_cpu(gpu, kind, deviation):
    put = functools.partial(gpu_library("torch").tensor, device=gpu)
    random, count = np.random.default_rng(0), 3_000_000
    xy = (random.normal(0, deviation, (count, 2)) + np.array([100.3, 80.6])).astype("float32")
    options = looks(kind, count, random)
    same(picture(put, xy, **options), picture(np.asarray, xy, **options))
