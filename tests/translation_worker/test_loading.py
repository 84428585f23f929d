import json
import os
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, BertConfig, T5Config

from annotation.errors import Refused
from tests.needs import ROOT
from tests.translation_worker.tiny_marian import shared_folder, untrained_network
from translation_worker.engine import load_engine

SCRIPT = """
import sys
from annotation.errors import Refused
from translation_worker.engine import load_engine

for model in sys.argv[1:]:
    try:
        load_engine(model, "")
    except Refused as refusal:
        print(refusal)
"""


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(shared_folder(), tmp_path / "model")


@pytest.fixture
def forbidding_hub():
    class Forbid(BaseHTTPRequestHandler):
        def do_HEAD(self):
            self.send_error(403)

        do_GET = do_HEAD

    with HTTPServer(("127.0.0.1", 0), Forbid) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def refusal_of(model):
    with pytest.raises(Refused) as caught:
        load_engine(str(model), "")
    message = str(caught.value)
    assert str(model) in message and "path of its folder" in message and "\n" not in message
    return message


def test_a_missing_or_empty_folder_is_refused(tmp_path):
    assert "no such folder" in refusal_of(tmp_path / "absent")
    assert "no name" in refusal_of("")
    assert "no config.json" in refusal_of(tmp_path)


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("config.json", "configuration"),
        ("model.safetensors", "weights"),
        ("source.spm", "tokenizer"),
        ("vocab.json", "tokenizer"),
    ],
)
def test_a_broken_or_missing_file_is_refused(folder, name, part):
    (folder / name).write_bytes((folder / name).read_bytes()[:50])
    assert f"its {part} cannot be loaded" in refusal_of(folder)
    (folder / name).unlink()
    assert ("no config.json" if part == "configuration" else f"its {part}") in refusal_of(folder)


def test_a_checkpoint_that_lacks_a_tensor_is_refused(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["model.encoder.layers.0.fc1.bias"]
    (folder / "model.safetensors").unlink()
    save_file(weights, folder / "model.safetensors")
    assert "weights are missing, such as model.encoder.layers.0.fc1.bias" in refusal_of(folder)


def test_a_tokenizer_with_no_vocabulary_is_refused(tmp_path):
    T5Config().save_pretrained(tmp_path)
    assert "its tokenizer" in refusal_of(tmp_path)


def test_a_model_of_another_kind_is_refused(tmp_path):
    BertConfig().save_pretrained(tmp_path)
    assert "not a sequence-to-sequence" in refusal_of(tmp_path)


def test_random_weights_are_refused_with_a_hint_about_the_prefix(folder):
    torch.manual_seed(0)
    untrained_network(AutoTokenizer.from_pretrained(folder)).save_pretrained(folder)
    assert "wrong prefix" in refusal_of(folder)


def test_an_older_checkpoint_loads_but_only_if_it_holds_nothing_but_tensors(folder, tmp_path):
    class Code:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    weights = load_file(folder / "model.safetensors")
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    assert "Chi tiene il libro?" in load_engine(str(folder), "").probes.values()
    torch.save(weights | {"extra": Code()}, folder / "pytorch_model.bin")
    assert "its weights cannot be loaded" in refusal_of(folder)
    assert not (tmp_path / "ran").exists()


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text("raise SystemExit('ran')")
    config = {"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}
    (folder / "config.json").write_text(json.dumps(config))
    assert "custom code" in refusal_of(folder)


def test_an_unreachable_hub_is_named_as_the_cause(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert "hub cannot be reached" in refusal_of("example/absent")


def test_a_forbidden_download_gives_one_line_and_loading_prints_nothing(forbidding_hub, tmp_path):
    hub = {"HF_ENDPOINT": forbidding_hub, "HF_HOME": str(tmp_path), "HF_HUB_OFFLINE": "0"}
    result = subprocess.run(
        [sys.executable, "-c", SCRIPT, "example/forbidden", shared_folder()],
        cwd=ROOT,
        env=os.environ | hub | {"no_proxy": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    assert result.stderr == ""
    [line] = result.stdout.splitlines()
    assert "example/forbidden" in line and "answers HTTP 403" in line
