"""Boards in a real Chromium."""

import lightwell as lw
import numpy as np
from pages import HEIGHT, WIDTH, canvas_pixels
from playwright.sync_api import expect
from remote import eventually, waves

expect.set_options(timeout=30000)
TABS, STRIP = 32, 36
MARKUP = "<img src=x onerror=alert(1)></script>"


def test_two_boards_are_tabs_and_a_slider_is_dragged_while_panels_come(visit):
    def comes_to_show(board):
        expected = board.figure.render().numpy()[..., :3]
        eventually(lambda: np.array_equal(canvas_pixels(page)[: len(expected)], expected))

    def point_at(share):
        page.mouse.move(6 + share * (WIDTH - 12), HEIGHT - STRIP // 2)

    with (
        lw.Board("<b>run</b>", size=(WIDTH, HEIGHT - TABS - STRIP)) as first,
        lw.Board(MARKUP, size=(WIDTH, HEIGHT - TABS)) as second,
    ):
        depth = first.slider(MARKUP, 0, 10, 0)
        second.update({MARKUP: waves()})
        page = visit(first.view.url)
        expect(page.get_by_role("tab")).to_have_text(["<b>run</b>", MARKUP])
        comes_to_show(first)

        point_at(0)
        page.mouse.down()
        for count, value in enumerate([1.0, waves(), np.stack([waves()] * 5)], 1):
            first.update({f"<i>{count}</i>": value}, loss=1 / count, now=True)
            point_at(0.3 * count)
            eventually(lambda count=count: depth.value == 3 * count)
            comes_to_show(first)
        page.mouse.up()

        page.get_by_role("tab").last.click()
        comes_to_show(second)
        expect(page).to_have_title(MARKUP)
        assert page.locator("b, i, img").count() == 0
