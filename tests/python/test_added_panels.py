"""Figures that gain panels."""

import lightwell as lw
import numpy as np
import pytest
from regions import box, cells, marked, pixels, where
from support import noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")


def test_added_panels_keep_their_handles_and_follow_the_new_grid():
    figure = lw.Figure((300, 200), bare=True)
    panels = [figure[0, 0]]
    grids = {1: (1, 1), 2: (1, 2), 3: (2, 2), 4: (2, 2), 5: (2, 3), 6: (2, 3), 7: (3, 3)}
    for count, (rows, columns) in grids.items():
        if count > 1:
            panels.append(figure.add_panel())
        panels[-1].image(np.full((2, 2, 3), count, "uint8"))
        panels[-1].limits(x=(-0.1 * count, 1))
        shown = [cell[-1, -1, 0] for cell in cells(pixels(figure), rows, columns)]
        assert shown == [*range(1, count + 1), *[0] * (rows * columns - count)]
        for index, panel in enumerate(panels):
            assert figure[divmod(index, columns)].get_limits() == panel.get_limits()
            assert repr(figure[divmod(index, columns)]).count("Image") == 1
    with pytest.raises(ValueError, match="blank"):
        figure[2, 1]


def test_a_figure_takes_256_panels():
    figure = lw.Figure((320, 240))
    for _ in range(255):
        figure.add_panel()
    before = pixels(figure)
    with pytest.raises(lw.Error, match="up to 256 panels"):
        figure.add_panel()
    same(pixels(figure), before)
    figure[15, 15].image(marked((30, 30)))
    assert box(where(pixels(figure)))[:2] >= (300, 225)


def test_panels_are_added_while_a_view_is_open(device):
    def fill(figure):
        for count in range(5):
            panel = figure.add_panel() if count else figure[0, 0]
            panel.image(device.put(noise((9, 9), seed=count)))
            panel.set_title(str(count))
            yield

    figure, reference = lw.Figure((400, 300)), lw.Figure((400, 300))
    with figure.show(headless=True) as view:
        for _ in zip(fill(figure), fill(reference), strict=True):
            assert view.flush(60)
        same(pixels(figure), pixels(reference))
        assert view.is_open and view.frames >= 5
