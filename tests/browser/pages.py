"""Ways to look at a page in Chromium."""

import base64

import numpy as np
from remote import decode, eventually

WIDTH, HEIGHT, BAR = 640, 400, 32


def canvas_pixels(page):
    address = page.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return decode(base64.b64decode(address.partition(",")[2]))


def comes_to_show(page, figure):
    expected = figure.render().numpy()[..., :3]
    eventually(lambda: np.array_equal(canvas_pixels(page), expected), "the exact picture")
