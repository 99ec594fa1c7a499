import json
import os
import shutil

import pytest
from user_project import SOURCE, check_programs, configure, run

import sources


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the working tree, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for path in sources.files_under(SOURCE, SOURCE):
        if path.name != ".git":
            copy = folder / path.relative_to(SOURCE)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    # Neither the user's settings nor a calling git hook's variables may reach this repository.
    alone = {"PATH": os.environ["PATH"]}
    run(*git, "init", "--initial-branch=main", env=alone)
    run(*git, "add", ".", env=alone)
    run(*git, "commit", "--message=Snapshot", env=alone)
    return f"file://{folder}"


def bystander_commands(folder):
    entries = json.loads((folder / "compile_commands.json").read_text())
    return [entry["command"].replace(str(folder), "") for entry in entries]


def test_a_fetched_copy_builds_and_runs_without_cuda(repository, tmp_path):
    quickly = {"CMAKE_BUILD_TYPE": "None", "LIGHTWELL_UNITY": "ON"}
    configure(tmp_path, REPOSITORY=repository, LIGHTWELL_CUDA="OFF", **quickly)
    check_programs(tmp_path)
    assert not list(tmp_path.glob("_deps/lightwell-build/bin/*"))
    assert not list(tmp_path.rglob("CTestTestfile.cmake"))
    assert not list(tmp_path.glob("CPack*"))
    run("cmake", "--install", tmp_path, "--prefix", tmp_path / "prefix")
    assert not (tmp_path / "prefix").exists()


@pytest.mark.parametrize("cuda_enabled", ["", "before", "after"])
def test_the_parents_settings_stay(repository, tmp_path, cuda_enabled):
    has_nvcc = "CUDACXX" in os.environ
    if cuda_enabled and not has_nvcc:
        pytest.skip("needs nvcc")
    configure(tmp_path / "with", REPOSITORY=repository, CUDA_ENABLED=cuda_enabled)
    configure(tmp_path / "without", WITHOUT_LIGHTWELL="ON", CUDA_ENABLED=cuda_enabled)
    assert bystander_commands(tmp_path / "with") == bystander_commands(tmp_path / "without")

    # Only the commands: the main build has compiled the kernels already.
    commands = run("ninja", "-C", tmp_path / "with", "-t", "commands")
    assert "aggregate_cuda.cu" in commands or not has_nvcc
    if cuda_enabled:
        users = run("ninja", "-C", tmp_path / "with", "-t", "commands", "kernels")
        assert "-std=c++20" in users.splitlines()[-1]
