import pytest

import promises


@pytest.fixture
def judge(grade):
    """As `grade`, but with no search for repairs."""
    with promises.without_repair():
        yield grade
