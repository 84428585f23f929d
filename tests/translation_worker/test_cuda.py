import torch

from tests import needs
from tests.translation_worker.doubles import translate
from tests.translation_worker.tiny_marian import EXAMPLES, shared_folder
from translation_worker.engine import load_engine


def test_a_gpu_translates_the_same_in_half_precision():
    needs.cuda()
    engine = load_engine(str(shared_folder()), "")
    assert (engine.device, engine.network.dtype) == ("cuda", torch.float16)
    found = translate(engine, [example[:2] for example in EXAMPLES])
    assert [item[:2] for item in found] == [example[2:] for example in EXAMPLES]
