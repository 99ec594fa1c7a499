"""Dates on an axis, against matplotlib's days since 1970."""

import datetime as dt

import lightwell as lw
import numpy as np
import pandas as pd
import pytest
from matplotlib.dates import date2num
from support import noise, same

MOMENTS = [dt.datetime(2024, 3, 5, 6), dt.datetime(2024, 3, 6), dt.datetime(2024, 3, 9, 18)]
DAYS = date2num(MOMENTS)
TOKYO = dt.timezone(dt.timedelta(hours=9))
Y = [1, 3, 2]


def picture(draw, dated=""):
    figure = lw.Figure((360, 240))
    for axis in dated:
        getattr(figure, f"set_{axis}scale")("date")
    draw(figure)
    return figure.render().numpy()


def test_a_date_axis_has_other_ticks():
    def draw(figure, hides_ticks):
        figure.line(DAYS, Y)
        figure.set_xticks([] if hides_ticks else "auto")

    same(*(picture(lambda figure: draw(figure, True), axes) for axes in ("", "x")))
    plain, dated = (picture(lambda figure: draw(figure, False), axes) for axes in ("", "x"))
    assert (plain != dated).any()


@pytest.mark.parametrize(
    "dates",
    [
        MOMENTS,
        [np.datetime64(moment) for moment in MOMENTS],
        [moment.replace(tzinfo=dt.UTC).astimezone(TOKYO) for moment in MOMENTS],
        *(np.array(MOMENTS, f"M8[{unit}]") for unit in ("h", "6h", "m", "s", "ms", "us", "ns")),
        np.array(MOMENTS, ">M8[s]"),
        pd.Series(MOMENTS),
        pd.Series(MOMENTS).astype("category"),
        pd.DatetimeIndex(MOMENTS),
        pd.DatetimeIndex(MOMENTS, tz="UTC").tz_convert(TOKYO),
        pd.Series(MOMENTS).dt.tz_localize("UTC").dt.tz_convert(TOKYO),
        list(pd.DatetimeIndex(MOMENTS, tz="UTC").tz_convert(TOKYO)),
        pd.DatetimeIndex(MOMENTS).to_period("h"),
    ],
)
def test_dates_in_any_form_are_days_on_a_date_axis(dates):
    expected = picture(lambda figure: figure.line(DAYS, Y), "x")
    same(picture(lambda figure: figure.line(dates, Y)), expected)


def ends(values):
    figure = lw.Figure(bare=True)
    figure.line(values)
    return figure.get_limits()[1]


def test_the_longest_and_shortest_units():
    for unit in ("Y", "M", "W", "D"):
        dates = np.array(["1066-10-14", "2500-02-01"]).astype(f"M8[{unit}]")
        assert ends(dates) == tuple(date2num(dates))
    assert ends([dt.date(1969, 12, 31), dt.date(1970, 1, 3)]) == (-1, 2)
    assert ends(np.array([0, 10**18], "M8[as]")) == (0, 1 / 86400)
    assert ends(np.array(MOMENTS[1:2], "M8[s]")) == (DAYS[1] - 1, DAYS[1] + 1)


@pytest.mark.parametrize(
    ("draw", "axes"),
    [
        (lambda figure, t: figure.line(t), "y"),
        (lambda figure, t: figure.line(t, t), "xy"),
        (lambda figure, t: figure.line([], []).update(t, Y), "x"),
        (lambda figure, t: figure.scatter(Y, t), "y"),
        (lambda figure, t: figure.scatter(list(zip(t, t, strict=True))), "xy"),
        (lambda figure, t: figure.histogram(t), "x"),
        (lambda figure, t: figure.histogram(DAYS, 4, t[:2]), "x"),
        (lambda figure, t: figure.limits(y=t[1:]), "y"),
        (lambda figure, t: figure.image(noise(), extent=(t[0], t[2], 0, 500)), "x"),
        (lambda figure, t: figure.arrows(noise(), noise(), extent=(0, 1, t[0], t[2])), "y"),
        (lambda f, t: (f.line(DAYS, Y), f.text("a", x=t[1], y=2, in_data_coordinates=True)), "x"),
    ],
)
def test_wherever_a_coordinate_goes(draw, axes):
    expected = picture(lambda figure: draw(figure, DAYS), axes)
    for dates in (MOMENTS, np.array(MOMENTS, "M8[ns]"), pd.DatetimeIndex(MOMENTS)):
        same(picture(lambda figure, dates=dates: draw(figure, dates)), expected)


def test_an_image_over_dates_fills_its_place():
    def draw(figure):
        figure.image(noise(), extent=(*MOMENTS[:2], 0, 500))

    same(picture(draw), picture(lambda figure: (draw(figure), figure.set_aspect("auto"))))


def test_a_histogram_of_whole_days_is_even():
    days = pd.date_range("2024-01-01", periods=45).repeat(10)
    counts, edges = lw.Figure().histogram(days).bins()
    assert (counts, edges) == lw.Figure().histogram(date2num(days).astype(int)).bins()
    assert len(set(counts[:-1])) == 1
    assert sum(lw.Figure().histogram(days.insert(3, pd.NaT)).bins()[0]) == 450


def test_show_takes_dates():
    with lw.show(pd.Series(MOMENTS), kind="histogram", size=(360, 240), headless=True) as view:
        same(view.figure.render(), picture(lambda figure: figure.histogram(DAYS), "x"))


def test_a_missing_date_is_a_gap():
    y = [1, 3, 2, 5]
    expected = picture(lambda figure: figure.line([*DAYS[:2], np.nan, DAYS[2]], y), "x")
    moments = [*MOMENTS[:2], None, MOMENTS[2]]
    masked = np.ma.array(np.array([*MOMENTS, MOMENTS[2]], "M8[s]"), mask=[0, 0, 1, 0])
    zoned = pd.DatetimeIndex(moments, tz="UTC")
    for dates in (moments, np.array(moments, "M8[s]"), zoned, list(zoned), masked):
        same(picture(lambda figure, dates=dates: figure.line(dates, y)), expected)


def test_durations_are_seconds():
    spans = [dt.timedelta(milliseconds=1500), None, dt.timedelta(days=1)]
    for durations in (spans, np.array(spans, "m8[ms]"), pd.Series(spans)):
        assert ends(durations) == (1.5, 86400)
    assert ends(np.array([0, 1], "m8[Y]")) == (0, 365.2425 * 86400)
    limited = picture(lambda figure: figure.limits(x=(spans[0], np.timedelta64(1, "m"))))
    same(limited, picture(lambda figure: figure.limits(x=(1.5, 60))))


def test_a_chosen_scale_stays_and_a_cleared_panel_forgets_its_dates():
    numbers = picture(lambda figure: figure.line(DAYS, Y))

    def chosen(figure):
        line = figure.line(MOMENTS, Y)
        figure.set_xscale("linear")
        line.update(MOMENTS, Y)

    def cleared(figure):
        old = figure.line(MOMENTS, Y)
        figure.clear()
        figure.line(DAYS, Y)
        old.update(MOMENTS, Y)

    def refused(figure):
        with pytest.raises(ValueError):
            figure.line(DAYS, Y).update(MOMENTS, [1])

    for draw in (chosen, cleared, refused):
        same(picture(draw), numbers)


def test_refusals_name_the_cause():
    figure = lw.Figure()
    for call, words in (
        (lambda: figure.scatter(Y, Y, c=MOMENTS), "dates can be the coordinates"),
        (lambda: figure.line([MOMENTS[0], 5]), "mixes dates and numbers"),
        (lambda: figure.scatter(pd.DataFrame({"t": MOMENTS, "y": Y})), "only some of its columns"),
        (lambda: figure.text("a", x=MOMENTS[0]), "in_data_coordinates"),
        (lambda: figure.limits(x=(MOMENTS[0], pd.NaT)), "must be finite"),
    ):
        with pytest.raises((TypeError, ValueError), match=words):
            call()
    same(figure.render(), lw.Figure().render().numpy())
