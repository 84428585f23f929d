import pytest
import torch

from annotation.progress import Progress
from tests import needs
from tests.translation_worker.doubles import translate
from tests.translation_worker.tiny_marian import EXAMPLES, grammar, shared_folder
from translation_worker.engine import Engine, load_engine
from translation_worker.runtimes import open_transformers
from translation_worker.tuning import tune


@pytest.fixture(autouse=True)
def gpu():
    needs.cuda()


def translates_the_examples(engine):
    found = translate(engine, [example[:2] for example in EXAMPLES])
    return [item[:2] for item in found] == [example[2:] for example in EXAMPLES]


def test_a_gpu_is_used_with_whichever_library_can_run_there(tmp_path):
    engine = load_engine(str(shared_folder()), "", tmp_path)
    assert engine.device == "cuda" and engine.description.endswith(", float16")
    assert translates_the_examples(engine)


def test_transformers_translates_the_same_in_half_precision():
    search = open_transformers(str(shared_folder()), "cuda")
    assert (search.device, search.network.dtype) == ("cuda", torch.float16)
    assert translates_the_examples(Engine(search, "", ""))


def test_a_model_is_tuned_on_the_gpu(tmp_path):
    pairs = [(english, italian) for english, italian, _ in grammar()]
    torch.cuda.reset_peak_memory_stats()
    before = torch.cuda.max_memory_allocated()
    tune(str(shared_folder()), "", pairs, tmp_path, seed=0, progress=Progress())
    assert torch.cuda.max_memory_allocated() > before
    assert (
        load_engine(str(tmp_path), "").probes["Who is holding the book?"] == "Chi tiene il libro?"
    )
