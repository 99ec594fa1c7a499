"""Dragging a colour bar, and the way back to the data from that and from a pan."""

import lightwell as lw
import numpy as np
import pytest
from pointer import User, is_accent, middle_of
from support import eventually, noise, same

SIZE = 500, 400
FIELD = np.linspace(1, 101, 600).reshape(20, 30)


class Bar:
    """The rightmost colour bar in a picture, which is in viridis."""

    def __init__(self, pixels):
        is_coloured = np.ptp(pixels.astype(int), axis=2) > 40
        self.x = np.nonzero(is_coloured.any(axis=0))[0].max() - 2
        rows = np.nonzero(is_coloured[:, self.x])[0]
        self.foot, self.height = rows.max() + 1, rows.max() + 1 - rows.min()

    def __call__(self, place):
        return self.x, self.foot - place * self.height


def comes_to_range(image, expected):
    eventually(lambda: image.get_clim() == pytest.approx(expected, rel=1e-5), f"{expected}")


@pytest.mark.parametrize(
    ("options", "start", "end", "expected"),
    [
        ({}, 0.5, 0.6, (-9, 91)),
        ({}, 0.8, 0.4, (1, 201)),
        ({}, 0.25, 0.0, (26, 101)),
        ({"vmin": 0, "vmax": 10}, 0.5, 0.4, (1, 11)),
        ({"vmin": 51}, 0.5, 0.4, (56, 106)),
        ({"norm": "log"}, 0.8, 0.4, (1, 101**2)),
        ({"norm": "symmetric"}, 0.1, 0.3, (-202, 202)),
        ({"norm": "symlog", "linear_width": 1000}, 0.5, 0.6, (-9, 91)),
        ({"norm": "symlog", "linear_width": 0.1}, 0.8, 0.4, (1, 101**2)),
    ],
    ids=str,
)
def test_the_value_under_the_pointer_follows_it(device, options, start, end, expected):
    figure = lw.Figure(SIZE)
    image = figure.image(device.put(FIELD), **options)
    before = image.get_clim()
    with User(figure, SIZE) as user:
        bar = Bar(user.pixels())
        user.drag(bar(start), bar((start + end) / 2), bar(end))
        comes_to_range(image, expected)
        user.key("r")
        assert image.get_clim() == before


def test_a_range_is_held_until_one_click_or_another_range(device):
    figure = lw.Figure(SIZE)
    image = figure.image(device.put(FIELD))
    with User(figure, SIZE) as user:
        bar = Bar(user.pixels())
        user.click(*bar(0.9))
        assert not is_accent(user.rests()).any()
        user.scroll(4, *bar(0.5))
        comes_to_range(image, (26, 76))
        user.scroll(4, *bar(0.2))
        image.update(device.put(FIELD * 2))
        image.set_clim(None, None)
        comes_to_range(image, (31, 56))
        offer = middle_of(is_accent(user.rests()))
        user.events.clear()
        user.click(*offer)
        assert image.get_clim() == (2, 202) and not user.events
        user.comes_to_show_above_strip(figure)
        user.scroll(4, *bar(0.5))
        comes_to_range(image, (52, 152))
        image.set_clim(0, 7)
        user.comes_to_show_above_strip(figure)
        assert image.get_clim() == (0, 7)


def markers(figure, put, vmin=None, vmax=None, alpha=1):
    values = put(np.linspace(0, 8, 50))
    figure.scatter(put(noise((50, 2))), c=values, vmin=vmin, vmax=vmax, alpha=alpha, size=20)


def translucent(figure, put, vmin=None, vmax=None):
    markers(figure, put, vmin, vmax, alpha=0.5)


def density(figure, put, vmin=None, vmax=None):
    points = np.repeat([[0.0, 0], [1, 1], [2, 0]], [1, 4, 9], axis=0)
    figure.scatter(put(points), mode="density", vmin=vmin, vmax=vmax)


def arrows(figure, put, vmin=None, vmax=None):
    u = np.array([[1.0, 3], [5, 9]])
    figure.arrows(put(u), put(0 * u), cmap="viridis", vmin=vmin, vmax=vmax)


def batch(figure, put, vmin=None, vmax=None):
    samples = put(FIELD.reshape(6, 10, 10))
    figure.images(samples, columns=3, normalize=True, cmap="viridis", vmin=vmin, vmax=vmax)


def waterfall(figure, put, vmin=None, vmax=None):
    figure.waterfall(window=20, vmin=vmin, vmax=vmax).append(put(FIELD))


@pytest.mark.parametrize(
    ("add", "halved"),
    [
        *[(markers, (0, 4)), (translucent, (0, 4)), (density, (1, 5)), (arrows, (1, 5))],
        *[(batch, (1, 51)), (waterfall, (1, 51))],
    ],
)
def test_every_layer_with_a_bar(device, add, halved):
    figure, twin = lw.Figure(SIZE), lw.Figure(SIZE)
    add(figure, device.put)
    add(twin, device.put, *halved)
    expected = twin.render().numpy().astype(int)
    with User(figure, SIZE) as user:
        user.scroll(4, *Bar(user.pixels())(1e-9))
        # The ends are right only to a rounding, which may move the label of one.
        inside = np.s_[:, : Bar(expected[..., :3]).x]
        eventually(lambda: np.abs(figure.render().numpy() - expected)[inside].max() <= 3)


def test_a_handler_can_keep_a_drag_from_the_bar():
    figure = lw.Figure(SIZE)
    image = figure.image(FIELD)
    with User(figure, SIZE) as user:
        bar = Bar(user.pixels())
        figure.on_mouse(lambda event: True)
        user.drag(bar(0.5), bar(0.9))
        user.rests()
        assert image.get_clim() == (1, 101)


def test_a_range_cannot_be_turned_to_nothing_or_infinity():
    figure = lw.Figure(SIZE)
    image = figure.image(np.full((3, 3), 5.0), norm="log")
    probe = lw.Figure(SIZE)
    probe.image(np.arange(1.0, 10).reshape(3, 3), norm="log")
    bar = Bar(probe.render().numpy()[..., :3])
    with User(figure, SIZE) as user:
        for steps in (32, -32):
            user.does(*[f"scroll {steps} {user.at(*bar(0.5))}"] * 3)
            user.rests()
            user.does(*[f"scroll {steps} {user.at(*bar(0.5))}"] * 200)
            low, high = image.get_clim()
            assert 0 < low < high < np.inf


def test_only_the_panel_that_was_moved_says_so_and_is_resumed():
    figure = lw.Figure((800, 300), columns=2)
    for column in range(2):
        figure[0, column].line(np.arange(9.0), color="red")
    limits = figure.get_limits()
    with User(figure, (800, 300)) as other, User(figure, (800, 300)) as user:
        user.drag((200, 150), (200, 150))
        assert not is_accent(user.rests()).any()
        user.drag((200, 150), (220, 150))
        eventually(lambda: is_accent(other.pixels()).any(), "the offer in the other view")
        offers = is_accent(user.rests())
        assert not offers[:, 400:].any()
        user.scroll(1, 600, 150)
        user.click(*middle_of(offers))
        assert figure.get_limits() == limits != figure[0, 1].get_limits()
        offers = is_accent(user.rests())
        assert offers[:, 400:].any() and not offers[:, :400].any()


def test_a_shared_bar_moves_the_range_of_all_its_panels(device):
    def pair(**limits):
        figure = lw.Figure((700, 300), colorbar="shared")
        figure.image(device.put(FIELD), **limits)
        return figure

    def add_second(figure):
        figure.add_panel().image(device.put(FIELD + 100))

    figure, twin = pair(), pair(vmin=51, vmax=151)
    add_second(twin)
    expected = twin.render().numpy().astype(int)
    with User(figure, (700, 300)) as user:
        add_second(figure)
        bar = Bar(user.rests())
        before = figure.render().numpy().copy()
        user.scroll(4, *bar(0.5))
        eventually(lambda: np.abs(figure.render().numpy() - expected)[:, : bar.x].max() <= 3)
        user.click(*middle_of(is_accent(user.rests())))
        same(figure.render(), before)
