from hypothesis import given, settings
from hypothesis import strategies as st

from translation_worker.batching import Size, batch_by_tokens


def test_inputs_of_similar_length_share_a_batch():
    sizes = [Size(1, 10), Size(1, 3), Size(1, 9), Size(1, 4)]
    assert list(batch_by_tokens(sizes, 20)) == [[1, 3], [2, 0]]


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(st.builds(Size, st.integers(1, 3), st.integers(1, 40))), st.integers(1, 100))
def test_every_input_is_in_one_batch_that_fits_the_budget(sizes, budget):
    batches = list(batch_by_tokens(sizes, budget))
    assert sorted(index for batch in batches for index in batch) == list(range(len(sizes)))
    for batch in batches:
        assert len({sizes[index].start for index in batch}) == 1
        assert len(batch) == 1 or len(batch) * max(sizes[i].source for i in batch) <= budget
