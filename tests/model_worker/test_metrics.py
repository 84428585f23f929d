import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.evaluation.metrics import Outcome, accuracy, by_type, compare


def marked(outcomes):
    """`outcomes` holds (photo, whether the answer was right)."""
    return [
        Outcome(str(n), str(photo), "?", "woman", "woman" if right else "man")
        for n, (photo, right) in enumerate(outcomes)
    ]


def score(outcomes):
    return accuracy(marked(outcomes))


def paired(rows):
    """`rows` holds (photo, whether the first was right, whether the second was)."""
    first, second = (marked([(row[0], row[side]) for row in rows]) for side in (1, 2))
    return compare(list(zip(first, second, strict=True)))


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


def test_with_a_question_a_photo_the_paired_test_is_the_exact_sign_test():
    found = paired([(n, n < 9, n >= 9) for n in range(10)] + [(n, True, True) for n in (10, 11)])
    assert found[:3] == (12, 9, 1)
    assert found.p_value == pytest.approx(22 / 1024, abs=0.004)


def test_a_lead_that_comes_from_one_photo_proves_nothing():
    assert paired([(0, True, False)] * 30 + [(n, True, True) for n in range(1, 9)]).p_value == 1


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans(), st.booleans()), min_size=1))
def test_swapping_the_systems_only_turns_the_difference_round(rows):
    one, other = paired(rows), paired([(photo, b, a) for photo, a, b in rows])
    assert (one.difference, one.p_value) == (-other.difference, other.p_value)
    assert one.low <= one.difference <= one.high


def test_query_is_open_and_every_other_type_is_binary():
    outcomes = marked([(0, True), (0, False), (0, True), (0, True)])
    assert by_type(outcomes, {"0": "query", "1": "verify", "2": "choose"}) == {
        "open": [1, 1],
        "binary": [1, 2],
        "verify": [0, 1],
        "choose": [1, 1],
        "unknown": [1, 1],
    }
