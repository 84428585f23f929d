import pytest

from annotation.errors import Refused
from annotation.progress import Progress
from tests.translation_worker.tiny_marian import shared_folder
from translation_worker import tuning
from translation_worker.runtimes import open_transformers

PAIRS = [(f"Who is holding the {noun}?", "Chi tiene il tavolo?") for noun in ("book", "cat", "car")]


def tune(folder, pairs=PAIRS, seed=0, progress=None):
    tuning.tune(str(shared_folder()), "", pairs, folder, seed=seed, progress=progress or Progress())


def likelihood(model):
    search = open_transformers(str(model), "cpu")
    [source] = search.codec.sources([PAIRS[0][0]])
    return sum(search.log_probabilities(source, search.codec.starts([PAIRS[0][1]]))[0])


def test_tuning_makes_the_corrections_likelier_and_repeats_with_its_seed(tmp_path):
    tune(tmp_path / "one")
    tune(tmp_path / "two")
    assert (
        likelihood(tmp_path / "one") == likelihood(tmp_path / "two") > likelihood(shared_folder())
    )


def test_pairs_that_teach_nothing_are_refused(tmp_path):
    with pytest.raises(Refused, match="no pair"):
        tune(tmp_path, [("Who?", " "), ("Who?", "Größe?"), ("a " * 300, "Chi?")])


def test_a_cancelled_tuning_saves_nothing(tmp_path):
    class Cancelled(Progress):
        def advance(self, steps=1):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        tune(tmp_path, progress=Cancelled())
    assert not list(tmp_path.iterdir())
