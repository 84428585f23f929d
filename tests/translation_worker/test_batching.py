from hypothesis import given, settings
from hypothesis import strategies as st

from translation_worker.batching import batch_by_tokens


def test_inputs_of_similar_length_share_a_batch_and_the_longest_come_first():
    assert list(batch_by_tokens({0: 10, 1: 3, 2: 9, 3: 4}, 20)) == [[0, 2], [3, 1]]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.integers(1, 40)), st.integers(1, 100))
def test_every_input_is_in_one_batch_that_fits_the_budget(lengths, budget):
    batches = list(batch_by_tokens(dict(enumerate(lengths)), budget))
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(lengths[i] for i in batch) <= budget
