"""Limits with an open end, and shared axes."""

import lightwell as lw
import numpy as np
import pytest
from regions import pixels
from support import noise, same

pytestmark = pytest.mark.filterwarnings("error::lightwell.FallbackWarning")


def test_an_open_end_follows_the_data(device):
    figure = lw.Figure()
    line = figure.line(device.put(np.array([100.0, 101.0])))
    figure.limits(y=(0, None))
    assert figure.get_limits()[1] == pytest.approx((0, 101 * 1.05))
    line.update(device.put(np.array([-500.0, 2.0])))
    assert figure.get_limits()[1] == pytest.approx((0, 2.1))
    line.update(device.put(np.array([-5.0, -2.0])))
    assert figure.get_limits()[1] == (0, 1)
    figure.limits(x=(None, 3))
    assert figure.get_limits() == (pytest.approx((-0.15, 3)), (0, 1))
    figure.limits(y=(None, -1e30))
    assert figure.get_limits()[1] == pytest.approx((-1.05e30, -1e30))
    figure.limits(y=(None, None))
    assert figure.get_limits()[1] == pytest.approx((-5.15, -1.85))


def test_an_open_end_keeps_an_images_direction_and_suits_a_log_axis():
    figure = lw.Figure(columns=2)
    figure.image(noise((10, 10)))
    figure.limits(y=(4, None))
    assert figure.get_limits()[1] == (4, -0.5)
    curve = figure[0, 1]
    curve.line([10, 100])
    curve.limits(y=(0, None))
    with pytest.raises(ValueError, match="positive on a log axis"):
        curve.set_yscale("log")
    curve.limits(y=(1, None))
    curve.set_yscale("log")
    before = curve.get_limits()
    assert before[1] == pytest.approx((1, 10**2.1))
    for bad in 0, np.inf, np.nan:
        with pytest.raises(ValueError, match="must be finite"):
            curve.limits(x=(5, 6), y=(None, bad))
    assert curve.get_limits() == before


@pytest.mark.parametrize("share", [None, "x", "y", "xy"])
def test_shared_axes_fit_all_the_data_and_take_limits_from_any_panel(device, share):
    figure = lw.Figure(rows=2, share=share)
    first, second = figure[0, 0], figure[1, 0]
    first.line(device.put(np.array([0.0, 10.0])), device.put(np.array([0.0, 10.0])))
    second.line(device.put(np.array([10.0, 20.0])), device.put(np.array([10.0, 20.0])))

    def expected(shared, own):
        return tuple(pytest.approx(shared if axis in (share or "") else own) for axis in "xy")

    assert first.get_limits() == expected((-1, 21), (-0.5, 10.5))
    assert second.get_limits() == expected((-1, 21), (9.5, 20.5))
    second.limits(x=(2, 3))
    second.limits(y=(2, 3))
    assert first.get_limits() == expected((2, 3), (-0.5, 10.5))
    assert figure.add_panel().get_limits() == expected((2, 3), (0, 1))
    first.limits(x="auto", y="auto")
    assert second.get_limits() == expected((-1, 21), (2, 3))


def test_a_shared_axis_has_one_scale():
    figure = lw.Figure(rows=2, share="x")
    for row in range(2):
        figure[row, 0].line([1, 100], [1, 100])
    figure[0, 0].set_xscale("log")
    figure[1, 0].set_yscale("log")
    logarithmic = pytest.approx((10**-0.1, 10**2.1))
    assert figure[1, 0].get_limits() == (logarithmic, logarithmic)
    assert figure[0, 0].get_limits() == (logarithmic, pytest.approx((-3.95, 104.95)))

    figure = lw.Figure(rows=2, share="x")
    figure[1, 0].image(noise())
    before = pixels(figure)
    with pytest.raises(ValueError, match="an image needs linear axes"):
        figure.set_xscale("log")
    same(pixels(figure), before)
    with pytest.raises(ValueError, match="share"):
        lw.Figure(share="z")
