import pytest
from hypothesis import given
from hypothesis import strategies as st

from model_worker.examples import Example
from model_worker.metrics import accuracy


def score(outcomes):
    """`outcomes` holds (photo, whether the answer was right)."""
    references = [
        Example(str(n), str(photo), "?", "woman") for n, (photo, _) in enumerate(outcomes)
    ]
    return accuracy(
        references, {str(n): "woman" if right else "man" for n, (_, right) in enumerate(outcomes)}
    )


def test_independent_questions_get_about_wilsons_interval():
    assert score([(n, n < 50) for n in range(100)]) == pytest.approx(
        (50, 100, 0.4038, 0.5962), abs=1e-3
    )


def test_questions_that_stand_or_fall_by_photo_get_a_wider_one():
    clustered = score([(n // 10, n < 50) for n in range(100)])
    assert clustered.high - clustered.low > 0.5


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_the_interval_holds_the_score(outcomes):
    correct, total, low, high = score(outcomes)
    assert correct == sum(right for _, right in outcomes)
    assert 0 <= low <= correct / total <= high <= 1
    assert low < high
