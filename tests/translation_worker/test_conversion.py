import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import ctranslate2
import pytest
import torch
from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

from annotation.errors import Refused
from tests.needs import ROOT
from tests.translation_worker.tiny_marian import shared_folder
from translation_worker import conversion, runtimes
from translation_worker.engine import load_engine
from translation_worker.pretrained import load_pretrained
from translation_worker.tokenizing import codec_of

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="about the CPU's path")


def load(cache, model=None):
    engine = load_engine(str(model or shared_folder()), "", cache)
    assert engine.probes["Who is holding the book?"] == "Chi tiene il libro?"
    return engine.description


def folders(cache):
    return [path for path in cache.iterdir() if path.is_dir()]


def test_workers_convert_once_between_them_and_then_need_no_torch(tmp_path, monkeypatch):
    calls, convert = [], conversion.convert
    monkeypatch.setattr(conversion, "convert", lambda *given: calls.append(1) or convert(*given))
    model = str(shared_folder())
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda _: runtimes._converted(model, "revision", tmp_path, "cpu"), range(3)))
    assert len(calls) == len(folders(tmp_path)) == 1
    assert load(tmp_path) == "CTranslate2, int8"
    code = (
        "import sys, pathlib, translation_worker.engine as engine;"
        "engine.load_engine(sys.argv[1], '', pathlib.Path(sys.argv[2]));"
        "sys.exit('torch' in sys.modules or 'transformers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, model, tmp_path], cwd=ROOT).returncode == 0


def test_what_a_killed_conversion_left_is_never_used(tmp_path):
    load(tmp_path)
    [whole] = folders(tmp_path)
    (whole / "model.bin").write_bytes(b"half")
    whole.rename(f"{whole}.partial")
    assert load(tmp_path) == "CTranslate2, int8"
    assert folders(tmp_path) == [whole]


def test_a_cache_that_cannot_be_written_is_named_as_the_cause(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(Refused, match=r"cannot be prepared.*file"):
        load(tmp_path / "file")


def test_a_conversion_that_computes_something_else_is_dropped(tmp_path, monkeypatch):
    def spoil(network):
        network.get_decoder().embed_positions.weight.neg_()

    monkeypatch.setattr(conversion, "_start_from_zero", spoil)
    assert load(tmp_path) == "transformers, float32"
    assert not folders(tmp_path)


def test_transformers_runs_what_ctranslate2_does_not_know_or_where_it_is_absent(monkeypatch):
    monkeypatch.delitem(ctranslate2.converters.transformers._MODEL_LOADERS, "MarianConfig")
    assert load(None) == "transformers, float32"
    monkeypatch.undo()
    monkeypatch.setattr(runtimes, "find_spec", lambda name: None)
    assert load(None) == "transformers, float32"


def test_a_gpu_that_neither_library_can_use_is_passed_over(monkeypatch, caplog):
    monkeypatch.setattr(runtimes, "torch_device", lambda: "cuda")
    monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
    assert load(None) == "CTranslate2, int8"
    assert caplog.text.count("Passing over") == 2


def test_a_marian_whose_padding_is_not_zero_keeps_its_probabilities(tmp_path, monkeypatch):
    monkeypatch.setattr(conversion, "_precision", lambda *_: "float32")
    network, _ = load_pretrained(str(shared_folder()))
    assert network.get_input_embeddings().weight[network.config.pad_token_id].abs().max() > 0.01
    original = runtimes.open_transformers(str(shared_folder()), "cpu")
    converted = runtimes.open_search(str(shared_folder()), "revision", tmp_path)
    [source] = original.codec.sources(["Who is holding the book?"])
    targets = original.codec.starts(["Il gatto", "Di che colore", "Cosa"])
    found, expected = (s.log_probabilities(source, targets) for s in (converted, original))
    assert converted.description == "CTranslate2, float32"
    assert found == [pytest.approx(row, abs=1e-3) for row in expected]


def test_a_checkpoint_saved_in_half_precision_is_converted(tmp_path):
    folder = shutil.copytree(shared_folder(), tmp_path / "model")
    load_pretrained(str(folder)).network.half().save_pretrained(folder)
    assert load(tmp_path, folder) == "CTranslate2, int8"


def test_marian_is_tokenized_as_transformers_does_it(tmp_path):
    folder = shutil.copytree(shared_folder(), tmp_path / "model")
    vocabulary = json.loads((folder / "vocab.json").read_text())
    (folder / "vocab.json").write_text(json.dumps(vocabulary | {">>ita<<": len(vocabulary)}))
    tokenizer = AutoTokenizer.from_pretrained(folder)
    codec, texts = codec_of(tokenizer), [">>ita<< Who is it?", "a << b", "Größe?", "Cosa c'è?"]
    assert codec.sources(texts) == tokenizer(texts).input_ids
    assert codec.starts(texts[1:]) == [
        tokenizer(text_target=text, add_special_tokens=False).input_ids for text in texts[1:]
    ]
    assert codec.texts(codec.starts(["Cosa c'è accanto?"])) == ["Cosa c'è accanto?"]


@pytest.mark.parametrize("feed_forward", ["relu", "gated-gelu"])
@torch.no_grad()
def test_evening_out_a_t5s_activations_changes_no_logit(feed_forward):
    torch.manual_seed(0)
    sizes = {"vocab_size": 30, "d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2}
    network = T5ForConditionalGeneration(T5Config(**sizes, feed_forward_proj=feed_forward)).eval()
    for name, weight in network.named_parameters():
        if "layer_norm" in name:
            weight.normal_()
    inputs = dict.fromkeys(["input_ids", "decoder_input_ids"], torch.randint(30, (2, 5)))
    before = network(**inputs).logits
    conversion._even_out_activations(network)
    assert torch.allclose(network(**inputs).logits, before, atol=1e-4)
