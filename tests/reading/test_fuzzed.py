import pytest
from fuzzing import SAMPLES, fuzz


@pytest.mark.parametrize("kind", SAMPLES)
def test_mangled_input_gives_a_result_or_a_clear_error(kind):
    assert set(fuzz(kind, 100)) == {"result", "clear error"}
