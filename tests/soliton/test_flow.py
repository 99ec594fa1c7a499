"""The force, the integrators and their stability."""

import json
import re

import numpy as np
import pytest
from pytest import approx
from runner import both_devices, each_integrator, each_theory, slow, small

POTENTIALS = {
    "standard": lambda x, y, z: 1 - z,
    "holomorphic": lambda x, y, z: (1 - z) ** 4,
    "double-vacuum": lambda x, y, z: 1 - z**2,
    "easy-plane": lambda x, y, z: x**2 / 2,
    "aloof": lambda x, y, z: (1 - z) * (1 + (1 - z) ** 3) / 2,
    "broken": lambda x, y, z: (1 - z) * abs(1 - (x + 1j * y) ** 3) ** 2,
    "dihedral-2": lambda x, y, z: (1 - x**2) * (1 - z**2) / 2,
    "dihedral-3": lambda x, y, z: 16 * (1 - z) * (1 + 3 * z**2 + 3 * x * y**2 - x**3),
}


def gradient(soliton, state):
    """From rest, one very short step leaves the velocity -dt g."""
    name = soliton.store("rest.npz", state)
    return soliton.after(f"--resume {name} --integrator rk4 --dt 1e-5", 1)["velocity"] / -1e-5


def constrained(theory, fields, cell):
    if theory == "condensate":
        return fields / np.sqrt((fields**2).sum() * cell)
    return fields if theory == "ginzburg-landau" else fields / np.linalg.norm(fields, axis=0)


@both_devices
@pytest.mark.parametrize(
    "run",
    [
        small("ginzburg-landau"),
        "condensate --grid 128 --box 10 --set beta=30 --set omega=0.4 --place 0.5,0.2,1",
        *(
            f"baby-skyrme --grid 128 --box 6 --set kappa=0.8 --set potential={name}"
            f" --set mu2={0.1 if name == 'dihedral-3' else 1.2} --place 0.2,0.1,1"
            for name in POTENTIALS
        ),
        *(
            f"chiral-magnet --grid 128 --box 7 --set K=0.7 --set b=0.4 --set dmi={name}"
            " --place 0.2,0.1,1,neel,20"
            for name in ("bulk", "interfacial", "heusler", "hybrid")
        ),
    ],
)
def test_force_is_the_derivative_of_the_energy(soliton, run):
    theory = run.split()[0]
    residual = soliton.result(f"{run} --save start.npz")["residual"]
    start = soliton.load("start.npz")
    fields, side = start["fields"], int(start["grid"])
    cell = (start["box"] / (side - 1)) ** 2
    random = np.random.default_rng(6)
    if theory == "ginzburg-landau":
        # Its force is the exact gradient, for any change, at the edges too.
        change, error = random.normal(size=fields.shape), 1e-5
    else:
        # The others' agree to the stencil's order, for smooth changes.
        x = np.linspace(-1, 1, side)
        y = x[:, None]
        a, b, c = random.normal(size=(3, len(fields), 1, 1))
        change, error = (a + 4 * b * x + 4 * c * y) * np.exp(-16 * (x**2 + y**2)), 1e-3

    def energy(amount):
        moved = start | {"fields": constrained(theory, fields + amount * change, cell)}
        return soliton.result("--resume " + soliton.store("moved.npz", moved))["energy"]

    g = gradient(soliton, start)
    assert (g * change).sum() * cell == approx((energy(1e-5) - energy(-1e-5)) / 2e-5, rel=error)
    assert abs(g).max() == approx(residual, rel=1e-4)


@pytest.mark.parametrize("name", POTENTIALS)
def test_potentials(soliton, name):
    run = f"baby-skyrme --grid 41 --box 8 --set mu2=0.7 --set potential={name} --place 0,0.3,1"
    result = soliton.result(f"{run} --save a.npz")
    expected = 0.7 * POTENTIALS[name](*soliton.load("a.npz")["fields"]).sum() * 0.2**2
    assert result["potential_energy"] == approx(expected, rel=1e-12)


@both_devices
def test_rk4_is_the_classical_method(soliton):
    dt = 0.1
    run = f"{small('ginzburg-landau')} --integrator rk4 --dt {dt} --arrest off"
    start = soliton.after(run, 3)
    f, v = start["fields"], start["velocity"]

    def kick(fields):
        at_rest = {"fields": fields, "velocity": 0 * v, "steps": 0}
        return -dt * gradient(soliton, start | at_rest)

    k1, l1 = dt * v, kick(f)
    k2, l2 = dt * (v + l1 / 2), kick(f + k1 / 2)
    k3, l3 = dt * (v + l2 / 2), kick(f + k2 / 2)
    k4, l4 = dt * (v + l3), kick(f + k3)
    end = soliton.after(run, 4)
    np.testing.assert_allclose(
        end["fields"], f + (k1 + 2 * k2 + 2 * k3 + k4) / 6, atol=1e-7, rtol=0
    )
    np.testing.assert_allclose(
        end["velocity"], v + (l1 + 2 * l2 + 2 * l3 + l4) / 6, atol=1e-6, rtol=0
    )


def test_without_arrest_rk4_keeps_the_energy(soliton):
    run = f"{small('ginzburg-landau')} --integrator rk4 --dt 0.02"
    start = soliton.result(run)["energy"]

    def total(state):
        return state["energy"] + (state["velocity"] ** 2).sum() * (12 / 32) ** 2 / 2

    assert total(soliton.after(f"{run} --arrest off", 400)) == approx(start, rel=1e-6)
    assert total(soliton.after(run, 400)) < 0.98 * start


@each_theory
@each_integrator
@pytest.mark.parametrize("device", ["cuda"])
def test_cuda_agrees_with_the_cpu(soliton, theory, integrator):
    # Large enough that a block takes several tiles, and no multiple of one.
    run = f"{small(theory)} --grid 403 --integrator {integrator}"
    on_gpu = soliton.after(run, 40)
    on_cpu = soliton.after(f"{run} --device cpu", 40)
    assert on_gpu.keys() == on_cpu.keys()
    for key, expected in on_cpu.items():
        np.testing.assert_allclose(on_gpu[key], expected, rtol=1e-8, atol=1e-8, err_msg=key)


@slow
@each_integrator
@pytest.mark.parametrize(
    "run",
    [
        *(f"baby-skyrme --box 10 --set potential={name} --place 0,0,1" for name in POTENTIALS),
        "baby-skyrme --box 20 --set kappa=6 --place 1,0,1",
        "ginzburg-landau --set lambda=50 --set q=3 --set u=2 --place 0,0,4",
        "chiral-magnet --box 40 --set K=20 --place 0,0,2",
        "condensate --box 40 --set beta=1e5 --set omega=0.95 --place 1,1,5",
    ],
)
def test_the_automatic_step_is_stable(soliton, run, integrator):
    run += f" --grid 64 --integrator {integrator}"
    start = soliton.result(run)
    end = json.loads(soliton.run(f"{run} --relax --max-steps 600 --json").stdout)
    assert end["energy"] < start["energy"]
    assert end["residual"] < start["residual"] / 20


@both_devices
@each_theory
@each_integrator
def test_a_blow_up_stops_and_suggests_a_step_that_works(soliton, theory, integrator):
    run = f"{small(theory)} --integrator {integrator}"
    soliton.after(run, 5, "good.npz")
    line = soliton.refusal(f"{run} --relax --dt 0.4 --save good.npz --out a.png")
    step, dt = re.search(r"blew up by step (\d+).*--dt (\S+)", line).groups()
    assert int(step) < 100
    assert soliton.after(f"{run} --dt {dt}", 60)["energy"] < soliton.result(run)["energy"]


@pytest.mark.parametrize("theory", ["chiral-magnet", "condensate"])
def test_a_step_that_is_barely_unstable_counts_as_a_blow_up(soliton, theory):
    run = f"{theory} --grid 64 --box 12.6 --place 0,0,1 --relax --max-steps 1000"
    assert "blew up" in soliton.refusal(f"{run} --dt 0.085 --save a.npz")
    assert soliton.result(f"{run} --dt 0.078")["converged"]


def test_a_blow_up_at_a_stable_step_blames_the_grid(soliton):
    run = "baby-skyrme --grid 64 --set kappa=10 --place 0,0,2 --relax --max-steps 2000"
    for dt in ("auto", 0.08):
        assert "too sharp for this grid" in soliton.refusal(f"{run} --dt {dt}")


@pytest.mark.parametrize(
    ("run", "words"),
    [
        ("baby-skyrme --box 12 --place 0,0,1 --place 0,0,1", "is -1.00, though -2 was placed"),
        ("baby-skyrme --place 10,10,1 --relax", "is 0.00, though -1 was placed"),
        ("chiral-magnet --place 0,0,1,anti --relax", "is 0.00, though 1 was placed"),
    ],
)
def test_lost_charge_is_reported(soliton, run, words):
    done = soliton.run(f"{run} --grid 64 --json --save a.npz")
    assert done.returncode == 0 and words in done.stderr
    # What a resumed state has already lost is not news.
    soliton.result("--resume a.npz")


def test_json_stays_json_after_a_blow_up(soliton):
    done = soliton.run(f"{small('ginzburg-landau')} --relax --dt 1e200 --json")
    assert done.returncode == 4
    result = json.loads(done.stdout, parse_constant=pytest.fail)
    assert (result["converged"], result["energy"]) == (False, None)
