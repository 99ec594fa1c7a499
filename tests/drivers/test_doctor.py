"""The command, on machines whose GPU this build cannot use."""

import json
import os

import numpy as np
import pytest
from stand_in import CUDA, GOOD_GPU, each_unusable, needs_kernels, run

PROGRAM = os.path.join(os.environ["LIGHTWELL_BIN_DIR"], "lightwell")


def doctor(*machine, **variables):
    result, calls = run([PROGRAM, "doctor", "--json"], *machine, **variables)
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["ok"] else 1)
    return report, calls


@each_unusable
def test_the_doctor_fails_and_names_the_driver(tmp_path, cuda, gpus, words):
    report, _ = doctor(tmp_path, cuda, gpus)
    finding = report["cuda"]
    assert not report["ok"] and finding["status"] == "failed" and finding["remedy"]
    assert all(word in finding["detail"] + finding["remedy"] for word in words), finding


def test_the_verdict_is_about_the_gpu(tmp_path):
    result, _ = run([PROGRAM, "doctor"], tmp_path, 11080, [GOOD_GPU])
    assert "a GPU that this build cannot use" in result.stdout.splitlines()[-1]


@pytest.mark.parametrize(("gpus", "variables"), [([], {}), ([61], {"CUDA_VISIBLE_DEVICES": ""})])
def test_an_old_driver_with_no_gpu_in_sight_is_no_problem(tmp_path, gpus, variables):
    report, _ = doctor(tmp_path, 11080, gpus, **variables)
    assert report["ok"] and report["cuda"]["status"] == "unavailable"


@each_unusable
def test_show_draws_on_the_cpu_and_warns(tmp_path, cuda, gpus, words):
    np.save(tmp_path / "field.npy", np.eye(3))
    result, _ = run([PROGRAM, "show", "field.npy", "--out", "a.png"], tmp_path, cuda, gpus)
    [line] = result.stderr.splitlines()
    assert result.returncode == 0 and (tmp_path / "a.png").exists()
    assert line.startswith("lightwell: warning: ") and all(word in line for word in words)


@needs_kernels
@pytest.mark.parametrize("failure", ["803", "999"])
def test_a_driver_that_does_not_start_is_no_secret(tmp_path, failure):
    machine = tmp_path, CUDA, [GOOD_GPU]
    report, _ = doctor(*machine, STAND_IN_FAILURE=failure)
    assert not report["ok"] and "did not start" in report["cuda"]["detail"]
    np.save(tmp_path / "field.npy", np.eye(3))
    command = [PROGRAM, "show", "field.npy", "--out", "a.png"]
    result, _ = run(command, *machine, STAND_IN_FAILURE=failure)
    assert result.returncode == 0 and "did not start" in result.stderr


@needs_kernels
def test_the_first_driver_of_the_builds_cuda_will_do(tmp_path):
    report, calls = doctor(tmp_path, CUDA // 1000 * 1000, [GOOD_GPU])
    assert report["cuda"] == {"status": "ok", "detail": "1 device", "remedy": ""}
    # The first version would give a MIG instance its parent's UUID.
    assert "cuDeviceGetUuid_v2" in calls and "cuDeviceGetUuid" not in calls


@needs_kernels
def test_the_doctor_tells_of_unsafe_managed_memory(tmp_path):
    report, _ = doctor(tmp_path, CUDA, [GOOD_GPU], STAND_IN_MANAGED="0")
    assert "managed memory is unsafe" in report["cuda"]["detail"]
