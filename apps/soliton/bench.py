"""Times lightwell-soliton beside the Python package soliton_solver, on the same GPU.

python apps/soliton/bench.py [--bin DIR] [--check]
"""

import argparse
import contextlib
import importlib
import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

GRIDS = (512, 1024, 2048)
FRAME_RATES = dict(zip(GRIDS, (600, 300, 150), strict=True))
SPEED_UP = 10
MOST_MEGABYTES = 200
# The peer's name for each theory, the box, and a stable time step in lattice spacings.
PEER_RUNS = {
    "baby-skyrme": ("Baby Skyrme model", 20.0, 0.05),
    "ginzburg-landau": ("Ginzburg-Landau superconductor", 40.0, 0.5),
}


def peer_step_seconds(theory: str, grid: int) -> float:
    """The median time of one RK4 step with its arrest test, which returns when it is done."""
    numpy: Any = importlib.import_module("numpy")
    if not hasattr(numpy, "row_stack"):
        numpy.row_stack = numpy.vstack  # numba-cuda still asks for it.
    name, box, courant = PEER_RUNS[theory]
    model = importlib.import_module("soliton_solver.theories").load_theory(name)
    parameters = model.params.default_params(
        xlen=grid,
        ylen=grid,
        xsize=box,
        ysize=box,
        time_step=courant * box / (grid - 1),
        unit_magnetization=theory == "baby-skyrme",
    )
    simulation = importlib.import_module("soliton_solver.core.simulation").Simulation(
        parameters, model
    )
    # As its own examples start. No step is arrested there, which can only save it time.
    simulation.initialize({"mode": "ground"})
    energy = simulation.observables()["energy"]
    times = []
    for _ in range(70):
        start = time.perf_counter()
        energy, _residual = simulation.step(prev_energy=energy)
        times.append(time.perf_counter() - start)
    return statistics.median(times[10:])


def time_peer() -> dict[tuple[str, int], float]:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            return {(t, grid): peer_step_seconds(t, grid) for t in PEER_RUNS for grid in GRIDS}
    except ImportError as error:
        print(f"soliton_solver was not run: {error}")
        return {}


def report(
    row: dict[str, Any], bandwidth: float, peer: dict[tuple[str, int], float]
) -> tuple[str, bool]:
    """A line for one of the program's figures, and whether it meets its target, if it has one."""
    if row["work"] == "memory":
        solver, total = row["solver"] / 1e6, row["with_viewer"] / 1e6
        line = f"memory, ginzburg-landau 1024: {solver:.0f} MB, {total:.0f} MB with the figure"
        return f"{line} (target {MOST_MEGABYTES})", total <= MOST_MEGABYTES
    seconds = row["seconds"]
    line = f"{row['work']}, {row['theory']} {row['grid']}, {row['integrator']}: "
    if row["work"] == "relax":
        outcome = "" if row["converged"] else ", NOT converged"
        return (
            f"{line}{seconds:.3f} s, {row['steps']} steps, E = {row['energy']:.6f}{outcome}",
            True,
        )
    if row["work"] != "step":
        target = FRAME_RATES[row["grid"]]
        return f"{line}{1 / seconds:.0f} a second (target {target})", 1 / seconds >= target
    line += f"{seconds * 1e6:.1f} us, {row['bytes'] / seconds / bandwidth:.0%} of the bandwidth"
    if row["integrator"] != "rk4" or row["theory"] not in PEER_RUNS:
        return line, True
    if (theirs := peer.get((row["theory"], row["grid"]))) is None:
        return f"{line}; the peer was not run", False
    line += f"; the peer {theirs * 1e6:.0f} us, {theirs / seconds:.1f} times (target {SPEED_UP})"
    return line, theirs / seconds >= SPEED_UP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path(__file__).parents[2] / "build/bin")
    parser.add_argument("--check", action="store_true", help="exit with 2 if a target is missed")
    arguments = parser.parse_args()
    ours = subprocess.run([arguments.bin / "lightwell-soliton-bench"], stdout=subprocess.PIPE)
    if ours.returncode != 0:
        return 1
    copy, *rows = map(json.loads, ours.stdout.splitlines())
    print(f"{copy['device']}: a copy moves {copy['bytes_per_second'] / 1e12:.2f} TB/s", flush=True)
    peer = time_peer()
    all_met = True
    for row in rows:
        line, is_met = report(row, copy["bytes_per_second"], peer)
        print(line if is_met else f"{line}  MISSED")
        all_met &= is_met
    return 2 if arguments.check and not all_met else 0


if __name__ == "__main__":
    sys.exit(main())
