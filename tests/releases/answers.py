import pytest

# Each release works these out by its own rules.
NOT_STORED = {"older_reading", "differences"}


def assert_holds(current, released, where, tolerance=0):
    """An answer may gain fields."""
    if isinstance(released, dict):
        for key in released.keys() - NOT_STORED:
            assert_holds(current[key], released[key], f"{where} {key}", tolerance)
    elif isinstance(released, list):
        for new, old in zip(current, released, strict=True):
            assert_holds(new, old, where, tolerance)
    elif isinstance(released, float):
        assert current == pytest.approx(released, abs=tolerance), where
    else:
        assert current == released, where
