"""A model's files are data. Each way in which they could be code would touch a marker here."""

import ast
import json
import shutil
from pathlib import Path

import pytest
import torch
from django.conf import settings
from safetensors.torch import load_file
from transformers import AutoModel, BertConfig, ResNetConfig

from annotation.errors import Refused
from model_worker.grid import GridExtractor
from model_worker.pretrained import Pretrained
from tests.needs import ROOT
from tests.translation_worker.tiny_marian import shared_folder
from translation_worker.pretrained import load_pretrained

PACKAGES = ["annotation", "backend", "frontend", "model_worker", "translation_worker"]
TINY_BERT = {"hidden_size": 8, "num_attention_heads": 1, "num_hidden_layers": 1, "vocab_size": 8}


@pytest.fixture(params=["translator", "encoder", "grid"])
def load(request, tmp_path):
    """Loads a sound model of that kind from `tmp_path`, and then whatever the test makes of it."""
    if request.param == "translator":
        shutil.copytree(shared_folder(), tmp_path, dirs_exist_ok=True)
        loader = load_pretrained
    elif request.param == "encoder":
        AutoModel.from_config(BertConfig(**TINY_BERT)).save_pretrained(tmp_path)
        loader = lambda folder: Pretrained.load(folder, "text_encoder")  # noqa: E731
    else:
        config = ResNetConfig(embedding_size=4, hidden_sizes=[4], depths=[1])
        AutoModel.from_config(config).save_pretrained(tmp_path)
        loader = GridExtractor
    loader(str(tmp_path))
    return lambda: loader(str(tmp_path))


def configure(folder, **settings):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def test_a_pickle_that_holds_more_than_tensors_is_refused(load, tmp_path):
    class Code:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    weights = tmp_path / "model.safetensors"
    torch.save(load_file(weights) | {"extra": Code()}, tmp_path / "pytorch_model.bin")
    weights.unlink()
    with pytest.raises(Refused):
        load()
    assert not (tmp_path / "ran").exists()


def test_a_module_that_comes_with_a_model_is_not_imported(load, tmp_path):
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    classes = ["AutoConfig", "AutoModel", "AutoModelForSeq2SeqLM"]
    configure(tmp_path, auto_map=dict.fromkeys(classes, "own.Own"))
    load()
    configure(tmp_path, model_type="own")
    with pytest.raises(Refused, match="custom code"):
        load()
    assert not (tmp_path / "ran").exists()


def test_a_kernel_that_a_model_names_is_not_fetched(load, tmp_path, monkeypatch):
    fetched = []
    monkeypatch.setattr(
        "transformers.integrations.hub_kernels.get_kernel", lambda name, **_: fetched.append(name)
    )
    names = ["attn_implementation", "_attn_implementation_internal"]
    configure(tmp_path, **dict.fromkeys(names, "example/kernel@main"))
    load()
    assert not fetched


def test_no_other_code_unpickles_or_loads_a_model_unguarded():
    risky = {"pickle", "dill", "joblib", "marshal", "shelve", "cloudpickle"}
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = {getattr(node, "module", None), *(each.name for each in node.names)}
                assert not names & risky, path
            elif isinstance(node, ast.Call):
                called, options = ast.unparse(node.func), set(map(ast.unparse, node.keywords))
                assert called not in ("eval", "exec", "torch.load", "torch.hub.load"), path
                assert "allow_pickle=True" not in options, path
                if called.endswith(".from_pretrained"):
                    guard = "**only_data()" if "Model" in called else "trust_remote_code=False"
                    assert guard in options, path


def test_nothing_pickled_comes_from_another_process():
    assert settings.CELERY_ACCEPT_CONTENT == ["json"]
    assert all(each["BACKEND"].endswith("LocMemCache") for each in settings.CACHES.values())
    assert settings.SESSION_SERIALIZER.endswith("JSONSerializer")
