"""Given ticks, and grids."""

import datetime
import itertools

import lightwell as lw
import numpy as np
import pytest
from regions import box, ink, left_out, marked, pixels, where
from support import same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")
CLASSES = ["airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck"]


def test_class_names_stand_upright_where_they_would_run_together(tmp_path):
    def matrix(size, names):
        figure = lw.Figure(size)
        figure.image(marked((len(names), len(names))))
        figure.set_xticks(range(len(names)), names)
        figure.set_yticks(np.arange(len(names)), names)
        return figure

    def depth_of_labels(figure):
        picture = pixels(figure)
        left, top, width, height = box(where(picture))
        return box(ink(picture[top + height + 6 :, left : left + width]))[3]

    assert depth_of_labels(matrix((960, 720), CLASSES[2:])) < 16
    crowded = matrix((400, 300), CLASSES)
    assert depth_of_labels(crowded) > 55
    assert left_out(crowded, tmp_path) == set()
    assert left_out(matrix((400, 300), CLASSES * 10), tmp_path) == {
        "some of the given x ticks",
        "some of the given y ticks",
    }


def test_ticks_without_labels_show_their_values_and_auto_brings_back_the_usual(source):
    def picture(*ticks):
        figure = lw.Figure((300, 200))
        figure.line([-1, 0, 1])
        for given in ticks:
            figure.set_yticks(*given)
            figure.render()
        return pixels(figure)

    named = picture(([-1, 0.1, 7], ["\N{MINUS SIGN}1", 0.1, "out of sight"]))
    assert (named != picture()).any()
    shuffled = picture((source.put(np.float32([0.1, 7, -1])),))
    # Names get only the room that they take, so the axes start further left.
    assert ink(shuffled).sum() == pytest.approx(ink(named).sum(), abs=40)
    same(shuffled, picture(([-1, 0.1],)))
    same(picture(([0], ["a very long name"]), ("auto",)), picture())


def test_ticks_may_be_dates():
    def picture(*ticks):
        figure = lw.Figure((400, 200))
        figure.line(np.arange("2024-03-01", "2024-03-09", dtype="datetime64[D]"), np.arange(8))
        figure.set_xticks(*ticks)
        return pixels(figure)

    named = picture([datetime.date(2024, 3, 4)], ["2024-03-04"])
    same(picture(np.array(["2024-03-04"], "datetime64[ns]")), named)


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        (([1, 2], ["one"]), ValueError, "1 labels for 2 ticks"),
        (([np.nan],), ValueError, "must be finite"),
        ((range(10**12),), ValueError, "up to 4096"),
        ((itertools.count(),), ValueError, "up to 4096"),
        ((["a"],), TypeError, "a tick's place"),
        (([1, 2], "ab"), TypeError, "must be a sequence"),
        ((3,), TypeError, "must be a sequence"),
        (("auto", ["a"]), ValueError, "need the places"),
    ],
)
def test_bad_ticks_are_refused(arguments, error, words):
    figure = lw.Figure((200, 150))
    before = pixels(figure)
    with pytest.raises(error, match=words):
        figure.set_xticks(*arguments)
    same(pixels(figure), before)


def test_a_grid_is_over_an_image_and_under_a_line(device):
    red = 255, 0, 0, 255
    figure = lw.Figure((300, 240))
    figure.image(device.put(np.full((5, 5), np.nan)), vmin=0, vmax=1)
    figure.line(device.put(np.full(5, 2.0)), color="red", width=9)
    figure.set_xticks(range(5))
    figure.set_yticks(range(5))
    plain = pixels(figure)
    left, top, width, height = box(where(plain))
    figure.grid()
    changed = (pixels(figure) != plain).any(-1)
    assert box(changed) == (left, top, width, height)
    assert changed[top + 1].sum() == 5 and changed[:, left + 1].sum() == 5
    same(where(pixels(figure), red), where(plain, red))
    figure.grid("x")
    assert not (pixels(figure) != plain)[:, left + 1].any()
    figure.grid(False)
    same(pixels(figure), plain)
    with pytest.raises(ValueError, match="xy"):
        figure.grid("z")
