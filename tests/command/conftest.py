import pytest

pytest.register_assert_rewrite("harness", "oracle", "python_line")

from harness import Lightwell  # noqa: E402


@pytest.fixture
def device():
    """Tests that run on CUDA too override this with a parameter."""
    return "cpu"


@pytest.fixture
def lightwell(tmp_path, device):
    return Lightwell(tmp_path, device)
