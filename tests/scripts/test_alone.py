import json

import pytest

import alone


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("#include <cstddef>\nstd::size_t count;", None),
        ("std::size_t count;", "does not name a type"),
        ("int count; int twice(int count) { return 2 * count; }", "shadow"),
    ],
)
def test_a_source_must_stand_alone(tmp_path, capsys, code, complaint):
    (tmp_path / "a.cpp").write_text(code)
    entry = {"directory": str(tmp_path), "file": "a.cpp", "command": "c++ -o a.o -c a.cpp"}
    (tmp_path / "compile_commands.json").write_text(json.dumps([entry]))
    assert alone.main([tmp_path]) == (1 if complaint else 0)
    assert (complaint or "0 of 1 sources failed") in capsys.readouterr().out
    assert not (tmp_path / "a.o").exists()


def test_checking_nothing_is_a_failure(tmp_path):
    (tmp_path / "compile_commands.json").write_text("[]")
    assert alone.main([tmp_path]) == 1
