import pytest

pytest.register_assert_rewrite("runner")

from runner import Soliton  # noqa: E402


@pytest.fixture
def device():
    """Tests that run on CUDA too override this with a parameter."""
    return "cpu"


@pytest.fixture
def soliton(tmp_path, device):
    return Soliton(tmp_path, device)
