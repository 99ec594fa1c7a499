"""A renderer of your own, in Numba: a disc of dust orbits a star. Click to add another star.

Usage: python examples/renderer.py [--headless --frames N --out FILE.png]

Hold Space to stop time. F11 fills the screen, and Q closes the window.
"""

# mypy: allow-untyped-decorators

import argparse
import itertools
import math
from typing import Any

import lightwell as lw
import numpy as np

if not hasattr(np, "row_stack"):
    vars(np)["row_stack"] = np.vstack  # numba-cuda still wants it, and NumPy 2.5 has dropped it.

from numba import cuda

# Places are in heights of the frame, from its top left corner.
PULL = 0.02
SOFTENING = 0.03
TIME_STEP = 0.004
THREADS = 128


@cuda.jit
def advance(dust: Any, stars: Any) -> None:
    """One step in time. A row of `dust` is a grain's place and velocity."""
    grain = cuda.grid(1)
    if grain < dust.shape[0]:
        for star in range(stars.shape[0]):
            dx = stars[star, 0] - dust[grain, 0]
            dy = stars[star, 1] - dust[grain, 1]
            square = dx * dx + dy * dy + SOFTENING**2
            kick = PULL * TIME_STEP / (square * math.sqrt(square))
            dust[grain, 2] += kick * dx
            dust[grain, 3] += kick * dy
        dust[grain, 0] += TIME_STEP * dust[grain, 2]
        dust[grain, 1] += TIME_STEP * dust[grain, 3]


@cuda.jit
def count(dust: Any, density: Any) -> None:
    """Adds each grain to the pixel that it is in."""
    grain = cuda.grid(1)
    height, width = density.shape
    if grain < dust.shape[0]:
        x, y = dust[grain, 0] * height, dust[grain, 1] * height
        if 0 <= x < width and 0 <= y < height:
            cuda.atomic.add(density, (int(y), int(x)), 1)


@cuda.jit
def shade(density: Any, colormap: Any, densest: float, pixels: Any) -> None:
    """Colours the density on a log scale, and clears it for the next frame."""
    x, y = cuda.grid(2)
    if y < density.shape[0] and x < density.shape[1]:
        level = math.log(1.0 + density[y, x]) / math.log(1.0 + densest)
        entry = min(int(level * 256), 255)
        for channel in range(4):
            pixels[y, x, channel] = colormap[entry, channel]
        density[y, x] = 0


def disc(grains: int, centre: tuple[float, float]) -> Any:
    """Grains on circular orbits about the centre, in two arms."""
    index = np.arange(grains)
    radius = 0.05 + 0.4 * (index + 0.5) / grains
    angle = np.pi * index + 1.5 * (index * (1 + 5**0.5) / 2 % 1)
    speed = radius * np.sqrt(PULL / (radius**2 + SOFTENING**2) ** 1.5)
    cos, sin = np.cos(angle), np.sin(angle)
    columns = centre[0] + radius * cos, centre[1] + radius * sin, -speed * sin, speed * cos
    return np.stack(columns, axis=1).astype(np.float32)


class Renderer:
    def __init__(self, size: tuple[int, int], grains: int) -> None:
        self.width, self.height = size
        self.places = [(self.width / self.height / 2, 0.5)]
        self.stars = cuda.to_device(np.array(self.places, np.float32))
        self.dust = cuda.to_device(disc(grains, self.places[0]))
        self.density = cuda.to_device(np.zeros((self.height, self.width), np.int32))
        self.colormap = cuda.to_device(lw.colorize(np.arange(256)[None], "magma").numpy()[0])
        self.densest = max(4.0, 40 * grains / (self.width * self.height))
        self.blocks = math.ceil(grains / THREADS)
        self.is_stopped = False

    def on_mouse(self, event: lw.MouseEvent) -> None:
        if event.action == "press":
            self.places.append((event.x / self.height, event.y / self.height))
            self.stars = cuda.to_device(np.array(self.places, np.float32))

    def on_key(self, event: lw.KeyEvent) -> None:
        self.is_stopped |= event.key == "space"

    def on_key_release(self, event: lw.KeyEvent) -> None:
        self.is_stopped &= event.key != "space"

    def simulate(self, steps: int) -> None:
        for _ in range(0 if self.is_stopped else steps):
            advance[self.blocks, THREADS](self.dust, self.stars)

    def draw(self, pixels: lw.WindowFrame) -> None:
        count[self.blocks, THREADS](self.dust, self.density)
        tiles = math.ceil(self.width / 16), math.ceil(self.height / 8)
        shade[tiles, (16, 8)](self.density, self.colormap, self.densest, pixels)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--size", type=int, nargs=2, default=(1024, 768), metavar=("W", "H"))
    parser.add_argument("--grains", type=int, default=2_000_000)
    parser.add_argument("--steps", type=int, default=4, help="of the simulation, for each frame")
    parser.add_argument("--frames", type=int, help="stop after so many")
    parser.add_argument("--headless", action="store_true", help="open no window")
    parser.add_argument("--out", default="renderer.png", help="for the last frame, if headless")
    arguments = parser.parse_args()
    if arguments.grains < 1 or (arguments.frames is not None and arguments.frames < 1):
        parser.error("--grains and --frames must be at least 1")
    if arguments.headless and arguments.frames is None:
        arguments.frames = 100
    return arguments


def main() -> None:
    arguments = parse_arguments()
    with lw.Window(arguments.size, title="Dust", headless=arguments.headless) as window:
        renderer = Renderer(window.size, arguments.grains)
        window.on_mouse(renderer.on_mouse)
        window.on_key(renderer.on_key)
        window.on_key_release(renderer.on_key_release)

        for frame in itertools.count():
            if not window.is_open or frame == arguments.frames:
                break
            renderer.simulate(arguments.steps)
            with window.next_frame() as pixels:
                renderer.draw(pixels)
            window.present()

        if arguments.headless:
            picture = lw.Figure(bare=True)
            picture.image(window.read())
            picture.save(arguments.out)


if __name__ == "__main__":
    main()
