"""`lightwell doctor`, on this machine and on machines that lack one thing each."""

import json
import os
import subprocess

import pytest
from harness import environment, program

OBJECTS = ["buffer", "texture", "ring"]


def doctor(lightwell, **env):
    result = lightwell.run("doctor", "--json", env=env)
    report = json.loads(result.stdout)
    expected = (0, b"") if report["ok"] else (1, b"lightwell: the doctor found a problem\n")
    assert (result.returncode, result.stderr) == expected
    for finding in findings(report):
        assert finding["detail"]
        assert bool(finding["remedy"]) == (finding["status"] != "ok")
    return report


def findings(report):
    yield from (report[name] for name in ("cuda", "opencl", "display", "glfw", "settings"))
    for device in report["devices"]:
        yield device["opengl"]
        yield from (each["finding"] for each in device["trials"])


def cpu(report):
    assert report["devices"][-1]["device"] == "cpu"
    return report["devices"][-1]


def gpu(report):
    if report["cuda"]["status"] != "ok":
        assert os.environ.get("LIGHTWELL_REQUIRE_GPU") != "1", report["cuda"]["detail"]
        pytest.skip(f"needs a GPU: {report['cuda']['detail']}")
    return report["devices"][0]


def opencl(report):
    assert report["opencl"]["status"] == "ok", report["opencl"]["detail"]
    return [each for each in report["devices"] if each["device"].startswith("opencl:")]


def chosen(device):
    return [each["route"] for each in device["trials"] if each["automatic"]]


def forced(device, route):
    trials = [each for each in device["trials"] if not each["automatic"]]
    return {each["object"]: each["finding"] for each in trials if each["route"] == route}


def without(directory, *libraries):
    """An environment in which the loader finds an empty file first for each library."""
    for name in libraries:
        (directory / name).touch()
    folders = [str(directory), os.environ.get("LD_LIBRARY_PATH")]
    return {"LD_LIBRARY_PATH": ":".join(filter(None, folders))}


def test_proves_each_route_of_the_cpu(lightwell):
    report = doctor(lightwell)
    assert report["ok"]
    assert f"lightwell {report['version']}\n" == lightwell.run("--version").stdout.decode()
    device = cpu(report)
    assert device["gl_renderer"] in device["opengl"]["detail"]
    assert device["gl_vendor"] and device["gl_version"] and not device["same_gpu"]
    assert chosen(device) == ["host_mapped"] * 3
    for route in ["host_mapped", "staged"]:
        statuses = {name: each["status"] for name, each in forced(device, route).items()}
        assert statuses == dict.fromkeys(OBJECTS, "ok")


def test_proves_each_route_of_cuda(lightwell):
    device = gpu(doctor(lightwell))
    assert device["same_gpu"]
    assert chosen(device) == ["registered", "registered", "imported"]
    assert [each["finding"]["status"] for each in device["trials"]] == ["ok"] * 13


def test_cuda_names_the_lack_of_semaphores(lightwell):
    device = gpu(doctor(lightwell, LIGHTWELL_DISABLE="semaphores"))
    imported = forced(device, "imported")
    assert imported["ring"]["status"] == "ok"
    assert imported["semaphores"]["detail"] == "LIGHTWELL_DISABLE lists semaphores"


def test_proves_each_route_of_opencl(lightwell):
    report = doctor(lightwell)
    for device in opencl(report):
        direct = "imported" if device["same_gpu"] else "host_mapped"
        bridge = "imported" if device["same_gpu"] else "staged"
        assert chosen(device) == [direct, direct, direct, bridge]
        for route in [direct, "staged"]:
            assert all(forced(device, route)[name]["status"] == "ok" for name in OBJECTS)
        assert "cl_khr_gl_sharing" in forced(device, "registered")["buffer"]["detail"]
    assert lightwell.run("doctor").stdout.endswith(b"Sharing with OpenGL works.\n")


def test_no_opencl_driver_is_no_problem(lightwell, tmp_path):
    report = doctor(lightwell, OCL_ICD_VENDORS=str(tmp_path))
    assert report["ok"] and "no OpenCL driver" in report["opencl"]["detail"]


def test_the_text_has_every_finding(lightwell):
    env = {"LIGHTWELL_DISABLE": "host_mapping"}
    text = lightwell.run("doctor", env=env).stdout.decode()
    for finding in findings(doctor(lightwell, **env)):
        assert finding["detail"] in text and finding["remedy"] in text
    assert "LIGHTWELL_DISABLE='host_mapping'" in text
    assert text.endswith("is staged through the host, which is slow.\n")


def test_a_forced_route_is_chosen_and_the_others_are_still_tried(lightwell):
    report = doctor(lightwell, LIGHTWELL_ROUTE="staged")
    assert report["ok"] and report["environment"]["LIGHTWELL_ROUTE"] == "staged"
    assert chosen(cpu(report)) == ["staged"] * 3
    assert forced(cpu(report), "host_mapped")["buffer"]["status"] == "ok"


def test_strict_mode_with_no_direct_route_is_a_problem(lightwell):
    report = doctor(lightwell, LIGHTWELL_STRICT="1", LIGHTWELL_DISABLE="host_mapping")
    assert not report["ok"]
    assert chosen(cpu(report)) == ["undecided"] * 3
    assert forced(cpu(report), "staged")["buffer"]["detail"] == "LIGHTWELL_STRICT=1 forbids it"
    assert forced(cpu(report), "host_mapped")["ring"] == {
        "status": "unavailable",
        "detail": "LIGHTWELL_DISABLE lists host_mapping",
        "remedy": "take it out of that variable",
    }


@pytest.mark.parametrize("name", ["LIGHTWELL_ROUTE", "LIGHTWELL_STRICT", "LIGHTWELL_DISABLE"])
def test_a_bad_setting_is_named_and_stays_text(lightwell, name):
    report = doctor(lightwell, **{name: 'a"\\\n\udcff'})
    assert not report["ok"] and report["settings"]["status"] == "failed"
    assert report["settings"]["detail"].startswith(name)
    assert report["environment"][name] == 'a"\\\n\ufffd'


@pytest.mark.parametrize(
    ("libraries", "cause", "remedy"),
    [
        (["libEGL.so.1"], "no EGL loader", "libegl1"),
        (["libGL.so.1", "libOpenGL.so.0"], "no OpenGL loader", "libopengl0"),
    ],
)
def test_a_missing_loader(lightwell, tmp_path, libraries, cause, remedy):
    report = doctor(lightwell, **without(tmp_path, *libraries))
    finding = cpu(report)["opengl"]
    assert not report["ok"] and finding["status"] == "unavailable"
    assert cause in finding["detail"] and remedy in finding["remedy"]


def test_no_vendor_file(lightwell):
    report = doctor(lightwell, __EGL_VENDOR_LIBRARY_FILENAMES="absent.json")
    assert not report["ok"] and "no EGL vendor file" in cpu(report)["opengl"]["detail"]


def test_a_vendor_file_with_no_driver(lightwell, tmp_path):
    vendor = tmp_path / "vendor.json"
    vendor.write_text('{"file_format_version": "1.0.0", "ICD": {"library_path": "libabsent.so"}}')
    finding = cpu(doctor(lightwell, __EGL_VENDOR_LIBRARY_FILENAMES=str(vendor)))["opengl"]
    assert "no EGL driver" in finding["detail"] and "vendor.json" in finding["remedy"]


def test_no_nvidia_driver_display_or_glfw_is_no_problem(lightwell, tmp_path):
    # A wheel has a GLFW of its own.
    libraries = "libcuda.so.1", "libglfw.so.3", "liblightwell-glfw.so", "libOpenCL.so.1"
    report = doctor(lightwell, **without(tmp_path, *libraries))
    assert report["ok"] and len(report["devices"]) == 1
    for name in ("cuda", "opencl", "display", "glfw"):
        assert report[name]["status"] == "unavailable"


def test_a_display_that_does_not_answer(lightwell):
    report = doctor(lightwell, DISPLAY="not a display")
    assert "no X server accepts" in report["display"]["detail"]


def test_a_window():
    command = ["xvfb-run", "--auto-servernum", program(), "doctor", "--window", "--json"]
    result = subprocess.run(command, env=environment(), capture_output=True, timeout=120)
    report = json.loads(result.stdout)
    assert report["display"]["status"] == report["glfw"]["status"] == "ok"
    assert cpu(report)["opengl"]["detail"].endswith("through GLX")
    assert chosen(cpu(report)) == ["host_mapped"] * 3
