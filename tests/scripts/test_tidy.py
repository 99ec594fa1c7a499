import json
import shutil
from pathlib import Path

import pytest

import tidy

GOOD = "inline int good_name() { return 0; }\n"
BAD = "inline int BadName() { return 0; }\n"


@pytest.fixture
def root(tmp_path):
    shutil.copy(Path(__file__).parents[2] / ".clang-tidy", tmp_path)
    (tmp_path / "src").mkdir()
    (tmp_path / "src/a.cpp").write_text('#include "a.hpp"\n')
    (tmp_path / "src/a.hpp").write_text(GOOD)
    commands = [{"file": f"{tmp_path}/src/a.cpp", "command": "c++ -std=c++20 -c a.cpp"}]
    (tmp_path / "compile_commands.json").write_text(json.dumps(commands))
    return tmp_path


def passes(root):
    return tidy.Tidy(root, root, root / "cache").run(sorted((root / "src").iterdir()))


def test_a_pass_is_remembered(root):
    assert passes(root)
    [record] = (root / "cache").iterdir()
    written = record.stat().st_mtime_ns
    assert passes(root)
    assert record.stat().st_mtime_ns == written


def test_a_changed_header_is_checked_again_until_it_passes(root, capsys):
    assert passes(root)
    (root / "src/a.hpp").write_text(BAD)
    assert not passes(root)
    assert not passes(root)
    assert "BadName" in capsys.readouterr().out


def test_changed_settings_are_applied(root):
    assert passes(root)
    settings = root / ".clang-tidy"
    settings.write_text(settings.read_text().replace("lower_case", "CamelCase"))
    assert not passes(root)


def test_a_header_that_nothing_includes_is_checked(root):
    (root / "src/b.hpp").write_text(BAD)
    assert not passes(root)


def test_precompiled_headers_hide_no_finding(root, monkeypatch, capsys):
    monkeypatch.setattr(tidy, "_FEWEST_UNITS_TO_PRECOMPILE", 1)
    (root / "src/a.hpp").write_text("#include <vector>\ninline std::vector<int> BadName;\n")
    assert not passes(root)
    assert "invalid case style for variable 'BadName'" in capsys.readouterr().out


def test_a_unity_build_is_checked_as_one_unit(root, capsys):
    (root / "src/b.cpp").write_text(BAD)
    unit = root / "unity_0_cxx.cxx"
    unit.write_text(f'#include "{root}/src/a.cpp"\n#include "{root}/src/b.cpp"\n')
    commands = [{"file": str(unit), "command": f"c++ -std=c++20 -c {unit}"}]
    (root / "compile_commands.json").write_text(json.dumps(commands))
    assert not passes(root)
    assert "b.cpp:1:12: error" in capsys.readouterr().out
    (root / "src/b.cpp").write_text("")
    assert passes(root)
    assert len(list((root / "cache").iterdir())) == 1
