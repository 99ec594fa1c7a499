"""Colour bars that are hidden or shared."""

import lightwell as lw
import numpy as np
import pytest
from regions import box, marked, pixels, where
from support import colours, noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")


def test_a_hidden_colour_bar_gives_its_room_to_the_data():
    figure = lw.Figure((300, 400))
    figure.image(marked((50, 50)))
    narrow = box(where(pixels(figure)))[2]
    figure.colorbar("none")
    picture = pixels(figure)
    left, _, width, _ = box(where(picture))
    assert width > narrow + 30
    assert np.ptp(picture[:, left + width :, :3], axis=-1).max() < 12


def test_panels_that_share_a_bar_have_the_colours_of_one_range(device):
    fields = [noise((8, 8), seed=seed) + 2 * seed for seed in range(70)]
    figure = lw.Figure(bare=True, rows=7, columns=10, colorbar="shared")
    images = [figure[divmod(at, 10)].image(device.put(field)) for at, field in enumerate(fields)]

    def check(vmin=None, vmax=None):
        tiled = np.block([fields[row * 10 : row * 10 + 10] for row in range(7)])
        same(pixels(figure), colours(tiled, vmin, vmax))

    check()
    fields[-1] = fields[-1] - 50
    images[-1].update(device.put(fields[-1]))
    check()
    images[5].set_clim(None, 40)
    check(None, 40)
    images[0].set_clim(-3, 3)
    check(-3, 3)


@pytest.mark.parametrize("kind", ["image", "markers", "density", "arrows"])
def test_a_shared_bar_is_that_of_the_range_of_all(device, kind, tmp_path):
    def picture(**limits):
        figure = lw.Figure((520, 220), columns=2, colorbar="shared")
        figure[0, 0].image(device.put(np.float32([[0, 1]])), **limits)
        panel, points = figure[0, 1], device.put(np.float32([[0, 0]] * 5 + [[1, 1]]))
        if kind == "image":
            panel.image(device.put(np.float32([[2, 5]])))
        elif kind == "markers":
            panel.scatter(points, c=device.put(np.float32([5, 5, 5, 5, 5, 2])))
        elif kind == "density":
            panel.scatter(points, mode="density")
        else:
            vectors = np.tile(np.float32([3, 4]), (4, 4, 1))
            panel.arrows(device.put(vectors), cmap="viridis")
        panel.set_colorbar_label("for both")
        figure.save(tmp_path / "shared.png")
        return pixels(figure)

    pooled = picture()
    same(pooled, picture(vmin=0, vmax=5))
    assert (pooled != picture(vmin=0, vmax=1)).any()
    # Only a bar has the greens.
    is_green = (pooled[..., 1] > 170) & (pooled[..., 0] < 60)
    left, _, width, _ = box(is_green)
    assert left > 440 and width < 16


def test_a_panel_with_other_colours_keeps_its_own_bar(tmp_path):
    def figure_with(mode):
        figure = lw.Figure((600, 200), columns=3, colorbar="shared")
        for column, cmap in enumerate(["viridis", "magma", "viridis"]):
            figure[0, column].image(noise((6, 6)) * (column + 1), cmap)
        figure[0, 1].colorbar(mode)
        return figure

    same(pixels(figure_with("shared")), pixels(figure_with("own")))
    with pytest.warns(lw.FallbackWarning, match=r"panel \(0, 1\) does not share"):
        figure_with("shared").save(tmp_path / "stray.png")
