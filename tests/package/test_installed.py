import os
import re
import shlex
import shutil

import pytest
from user_project import BUILD, SOURCE, check_programs, configure, run

import layers


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved elsewhere")


@pytest.fixture(scope="module")
def deb(tmp_path_factory):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("making a .deb needs dpkg-dev")
    folder = tmp_path_factory.mktemp("deb")
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
    [package] = folder.glob("*.deb")
    return package


@pytest.fixture(scope="module")
def unpacked(deb):
    run("dpkg-deb", "--extract", deb, deb.parent / "root")
    return deb.parent / "root/usr"


@pytest.fixture(params=["moved", "unpacked"])
def prefix(request):
    return request.getfixturevalue(request.param)


def libraries(prefix):
    found = {path.name.split(".")[0]: path for path in prefix.rglob("liblightwell-*.so.*")}
    return {layer: found[f"liblightwell-{layer}"] for layer in layers.MAY_USE}


def test_an_outside_program_builds_and_runs(prefix, tmp_path):
    configure(tmp_path, CMAKE_PREFIX_PATH=prefix)
    check_programs(tmp_path)
    assert str(prefix) in run("ldd", tmp_path / "picture")


def test_the_manuals_c_program_builds_with_pkg_config_and_with_cmake(moved, tmp_path):
    program = re.search(r"```c\n(.*?)```", (SOURCE / "docs/guide/c.md").read_text(), re.DOTALL)[1]
    (tmp_path / "main.c").write_text(program)
    [description] = moved.rglob("lightwell.pc")
    environment = {**os.environ, "PKG_CONFIG_PATH": description.parent}
    flags = shlex.split(run("pkg-config", "--cflags", "--libs", "lightwell", env=environment))
    run("cc", "-std=c99", "main.c", *flags, cwd=tmp_path)

    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.25)\nproject(plain C)\n"
        "find_package(lightwell REQUIRED COMPONENTS c)\nadd_executable(plain main.c)\n"
        "target_link_libraries(plain PRIVATE lightwell::c)\n"
    )
    run("cmake", "-GNinja", f"-DCMAKE_PREFIX_PATH={moved}", "-B", "build", cwd=tmp_path)
    run("cmake", "--build", "build", cwd=tmp_path)
    run("build/plain", cwd=tmp_path)
    assert (tmp_path / "field.png").read_bytes().startswith(b"\x89PNG")


def test_the_command_runs(prefix):
    assert "show" in run(prefix / "bin/lightwell", "--help")


def test_no_driver_or_window_system_is_needed_to_start(prefix):
    for binary in [*prefix.glob("bin/*"), *libraries(prefix).values()]:
        loaded = run("ldd", binary)
        assert "not found" not in loaded
        assert str(BUILD) not in loaded
        assert not re.search(r"lib(cuda|GL|OpenGL|EGL|X11|glfw|vulkan)", loaded), binary


def test_libraries_link_as_the_layer_rule_says(moved):
    for layer, library in libraries(moved).items():
        needed = re.findall(r"NEEDED.*liblightwell-(\w+)", run("readelf", "--dynamic", library))
        assert set(needed) <= layers.MAY_USE[layer]


def test_the_kernel_layer_stays_private(moved):
    assert not list(moved.rglob("liblightwell-kernel.so"))
    assert not (moved / "include/lightwell/kernel").exists()


@pytest.mark.parametrize("name", ["LICENSE", "NOTICE"])
def test_the_terms_are_installed(prefix, name):
    assert (prefix / "share/doc/lightwell" / name).read_bytes() == (SOURCE / name).read_bytes()


def test_the_deb_depends_on_what_it_links_and_recommends_what_it_opens(deb):
    depends = run("dpkg-deb", "--field", deb, "Depends")
    recommends = run("dpkg-deb", "--field", deb, "Recommends")
    for name in ["libepoxy", "libfmt", "libstdc++", "libtbb", "libzip", "zlib"]:
        assert name in depends
    for name in ["libegl1", "libglfw3"]:
        assert name in recommends
        assert name not in depends
    assert not re.search("cuda|nvidia", depends + recommends)
