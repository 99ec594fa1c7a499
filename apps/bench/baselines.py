"""What a Python user would write instead. Prints the median time in microseconds."""

import statistics
import sys
import time
from collections.abc import Callable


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


def main() -> None:
    baseline = {"matplotlib": matplotlib_colors, "torch": torch_frame}[sys.argv[1]]
    print(*(baseline(int(side)) for side in sys.argv[2:]))


if __name__ == "__main__":
    main()
