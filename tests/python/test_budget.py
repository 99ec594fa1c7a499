"""`budget` and `fps`. No bound here depends on how much of the processor a test gets."""

import time

import lightwell as lw
import pytest
from page import Page
from support import eventually, noise


def run(view, seconds, work=lambda: None):
    """A job that asks at every step. Returns when each update began and ended."""
    updates, end = [], time.monotonic() + seconds
    while (start := time.monotonic()) < end:
        if view.due:
            work()
            view.update(noise())
            updates.append((start, time.monotonic()))
        time.sleep(0.0005)
    return updates


def figure():
    made = lw.Figure((80, 60), bare=True)
    made.image(noise())
    return made


def test_what_the_job_does_for_an_update_counts():
    with Page(figure(), budget=0.1) as page:
        run(page, 0.5)
        updates = run(page, 2, lambda: time.sleep(0.02))
        # The last is not yet paid for, and the first may have had savings.
        spent = sum(end - start for start, end in updates[1:-1])
        assert 0 < spent <= 0.1 * (2 + 0.3) + 0.02 * 4
        assert 0.01 < page.cost < 0.2
        assert 0.01 < float(page.status.split()[0]) < 0.2


def test_a_job_may_ask_two_views_before_it_updates():
    made, updates = figure(), 0
    with Page(made, budget=0.05) as page, Page(made, fps=0.01) as other:
        start = time.monotonic()
        while updates == 0 or time.monotonic() - start < 2:
            assert time.monotonic() - start < 60
            if any([page.due, other.due]):
                time.sleep(0.02)
                page.update(noise())
                updates += 1
            time.sleep(0.0005)
    assert updates * 0.02 < 0.5


def test_slow_frames_of_a_borrowed_array_leave_room_for_its_updates():
    made, cloud = lw.Figure((320, 240)), noise((300_000, 2))
    points = made.scatter(cloud, size=12, alpha=0.5, copy=False)
    with Page(made, budget=1) as page:
        updates, deadline = 0, time.monotonic() + 60
        while updates < 5:
            assert time.monotonic() < deadline and page.frames < 25
            made.set_title(str(time.monotonic()))
            time.sleep(0.02)
            if page.due:
                points.update(cloud)
                updates += 1


def test_a_picture_that_stays_approximate_passes_no_cap():
    made = figure()
    made.image(noise((700, 700)), copy="picture")
    text, asked = made.text(""), 0
    with Page(made, (200, 150), budget=1, fps=2) as page:
        start = time.monotonic()
        while time.monotonic() - start < 4:
            text.update(str(time.monotonic()))
            if page.due:
                made._layers()[0].update(noise())
                asked += 1
            time.sleep(0.002)
        assert 1 <= asked <= 2 * 4 + 3


def test_it_is_due_every_two_seconds_whatever_that_costs():
    with Page(figure(), budget=1e-6) as page:
        run(page, 0.3)
        page.update(noise())
        time.sleep(2)
        assert page.due


def test_fps_is_a_cap_and_input_passes_it():
    with Page(figure(), budget=1, fps=5) as page:
        assert 1 <= len(run(page, 1)) <= 6
    with Page(figure(), fps=0.01) as page:
        for _ in range(3):
            frames = page.frames
            page.say("scroll 1 0 0.5 0.5")
            eventually(lambda frames=frames: page.frames > frames)
        frames = page.frames
        page.figure.on_key(lambda event: page.update(noise(seed=1)) or True)
        page.say("key n 0")
        eventually(lambda: page.frames > frames)


def test_a_change_of_text_leaves_the_view_due_for_its_layers():
    made = figure()
    with Page(made, budget=1, fps=5) as page:
        for step in range(3):
            eventually(lambda: page.due)
            made.set_title(str(step))
            assert page.due
            page.update(noise())


class Asked:
    def __init__(self, answer):
        self.answer, self.times = answer, 0

    def get(self):
        self.times += 1
        return self.answer

    due = type(lw.View.due)(get)
    other = type(lw.View.due)(lambda self: True)


def test_a_false_answer_is_remembered_for_a_moment_and_a_true_one_never():
    no, yes = Asked(False), Asked(True)
    assert not no.due
    time.sleep(0.02)
    start = time.monotonic()
    assert [(no.due, no.other, yes.due) for _ in range(1000)] == [(False, True, True)] * 1000
    assert yes.times == 1000 and no.times <= 2 + (time.monotonic() - start) / 0.004
    no.answer = True
    time.sleep(0.005)
    assert no.due is True
    assert "new frame" in lw.View.due.__doc__


def test_a_property_that_is_often_true_is_hardly_held_back():
    asked = Asked(False)
    for _ in range(100):
        asked.answer = False
        assert not asked.due
        asked.answer = True
        assert asked.due


def first_true_answers(asks, wait, bursts=30):
    """Where in each burst of asks an answer that has become true in the wait before it is heard."""
    asked, firsts = Asked(True), []
    for _ in range(bursts):
        time.sleep(wait)
        asked.answer = True
        for index in range(asks):
            if asked.due:
                firsts.append(index)
                asked.answer = False
    time.sleep(0.06)  # The next object at its address must not inherit the rhythm.
    return firsts


def test_a_job_that_waits_every_so_many_steps_is_due_once_it_has_queued_some():
    firsts = first_true_answers(asks=16, wait=0.005)
    assert len(firsts) == 30 and max(firsts) == 8


def test_the_ask_just_after_the_wait_gets_its_turns():
    firsts = first_true_answers(asks=16, wait=0.005, bursts=320)
    assert all(0 in firsts[start : start + 110] for start in range(0, 210, 10))


@pytest.mark.parametrize(("asks", "wait"), [(1, 0.005), (3, 0.005), (16, 0.06)])
def test_a_job_that_waits_at_each_step_or_for_long_is_due_at_once(asks, wait):
    assert first_true_answers(asks, wait, bursts=6) == [0] * 6


def test_slow_steps_that_are_mostly_due_make_no_burst():
    asked = Asked(True)
    for step in range(24):
        time.sleep(0.005)
        asked.answer = step % 4 != 0
        assert asked.due == asked.answer


def test_a_layer_that_is_updated_at_every_step_starves_no_other_and_passes_no_cap():
    made = figure()
    line, asked = made.line([0, 1]), 0
    with Page(made, budget=1, fps=4) as page:
        start = time.monotonic()
        while asked < 5:
            assert time.monotonic() - start < 30
            line.update([0, asked])
            if page.due:
                made._layers()[0].update(noise())
                asked += 1
            time.sleep(0.002)
        # Each has its frames.
        assert page.frames <= 2 * 4.2 * (time.monotonic() - start) + 4


@pytest.mark.parametrize(
    "options", [{"budget": 0}, {"budget": 1.5}, {"budget": float("nan")}, {"fps": 0}, {"fps": -1}]
)
def test_refusals(options):
    for open_view in (
        lambda: figure().serve(**options),
        lambda: lw.show(noise(), headless=True, **options),
    ):
        with pytest.raises(lw.ArgumentError, match=next(iter(options))):
            open_view()
