"""What a Python user would write instead. Prints the median time in microseconds."""

import os
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial


def median_microseconds(work: Callable[[], object], warm_ups: int, runs: int) -> float:
    times = []
    for _ in range(warm_ups + runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times[warm_ups:]) * 1e6


def matplotlib_colors(side: int) -> float:
    import matplotlib
    import numpy as np
    from matplotlib.colors import Normalize

    field = np.random.default_rng(0).random((side, side), dtype=np.float32)
    colormap = matplotlib.colormaps["viridis"]
    # bytes=True gives the same pixels as Lightwell, and is the faster of matplotlib's two forms.
    return median_microseconds(lambda: colormap(Normalize()(field), bytes=True), 1, 5)


def torch_frame(side: int) -> float:
    import torch

    field = torch.rand(side, side, device="cuda")
    table = torch.randint(2**31 - 1, (256,), dtype=torch.int32, device="cuda")

    def frame() -> None:
        low, high = torch.aminmax(field)
        mean = torch.nn.functional.avg_pool2d(field[None], side // 1024)[0]
        table[((mean - low) * (256 / (high - low))).int().clamp_(0, 255)].view(torch.uint8)
        torch.cuda.synchronize()

    return median_microseconds(frame, 5, 30)


def datashader_density(count: int, shades: bool = False) -> float:
    import dask.dataframe
    import datashader
    import numpy as np
    import pandas as pd

    x, y = np.random.default_rng(0).random((2, count), dtype=np.float32)
    points = pd.DataFrame({"x": x, "y": y})
    # Datashader uses one core for a pandas frame, and all for a Dask frame.
    parts = dask.dataframe.from_pandas(points, npartitions=len(os.sched_getaffinity(0))).persist()
    canvas = datashader.Canvas(1920, 1080, x_range=(0, 1), y_range=(0, 1))

    def frame(source: object) -> None:
        counts = canvas.points(source, "x", "y")
        if shades:
            datashader.transfer_functions.shade(counts, how="linear")

    return min(median_microseconds(partial(frame, source), 2, 15) for source in (points, parts))


def main() -> None:
    baselines: dict[str, Callable[[int], float]] = {
        "datashader": datashader_density,
        "datashader-shade": partial(datashader_density, shades=True),
        "matplotlib": matplotlib_colors,
        "torch": torch_frame,
    }
    baseline = baselines[sys.argv[1]]
    print(*(baseline(int(side)) for side in sys.argv[2:]))


if __name__ == "__main__":
    main()
