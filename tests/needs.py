"""What a test can need from its machine. Each skips with a reason where it is missing."""

import gzip
import json
import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def real_data():
    folder = Path(os.environ.get("VAGLIO_TEST_DATA", ROOT.parent / "shared" / "gqa"))
    if not folder.is_dir():
        pytest.skip("no real GQA data: set VAGLIO_TEST_DATA")
    return folder.resolve()


def real_json(name):
    with gzip.open(real_data() / name) as file:
        return json.load(file)


def cuda():
    import torch

    if not torch.cuda.is_available():
        pytest.skip("no CUDA device")


def chromium():
    # The shell has the same engine without the browser's own windows, which cost half the time.
    for name in ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    pytest.skip("no Chromium on PATH")


def hub_model(name):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(name, "config.json")
    except Exception as error:
        pytest.skip(f"{name} cannot be downloaded: {type(error).__name__}")
    return name
