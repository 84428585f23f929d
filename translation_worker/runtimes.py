"""Chooses the fastest library that can run a model on this machine."""

import logging
import shutil
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.errors import Refused
from translation_worker.search import Request, Search

logger = logging.getLogger(__name__)
FORMAT = 1  # Raise it when conversion changes.


def open_search(model: str, revision: str, cache_folder: Path | None) -> Search:
    """CTranslate2 on a GPU, transformers on a GPU, CTranslate2 on the CPU, or transformers."""
    converts = bool(find_spec("ctranslate2"))
    ctranslate_gpu = converts and import_module("ctranslate2").get_cuda_device_count()
    converted = partial(_converted, model, revision, cache_folder)
    if ctranslate_gpu and (found := _working(converted)):
        return found
    # Asking torch takes seconds, so it is asked only where a GPU is likely or torch is needed.
    likely = ctranslate_gpu or shutil.which("nvidia-smi") or not converts
    torch_gpu = likely and torch_device() == "cuda"
    if torch_gpu and (found := _working(partial(open_transformers, model))):
        return found
    if converts and (found := converted("cpu")):
        return found
    return open_transformers(model, "cpu")


def open_transformers(model: str, device: str) -> Search:
    from translation_worker.pretrained import load_pretrained
    from translation_worker.torch_search import TorchSearch

    return TorchSearch(load_pretrained(model, device))


def torch_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _working(open_on: Callable[[str], Search | None]) -> Search | None:
    """A library may want CUDA libraries that are not here, which shows only in use."""
    try:
        if search := open_on("cuda"):
            [source] = search.codec.sources(["Does it run?"])
            list(search.run([[Request(source, [], len(source))]], search.beams))
    except (Refused, RuntimeError, ValueError) as error:
        logger.warning("Passing over one way to translate on the GPU: %s", error)
        return None
    return search


def _converted(model: str, revision: str, cache_folder: Path | None, device: str) -> Search | None:
    """Converts once: one process at a time, into a folder that is renamed when it is whole."""
    import ctranslate2
    from filelock import FileLock

    from translation_worker.ctranslate_search import CTranslateSearch

    if cache_folder is None:
        with TemporaryDirectory() as scratch:
            return _converted(model, revision, Path(scratch), device)
    name = f"{revision[:32]}-{device}-{ctranslate2.__version__}-{FORMAT}"
    folder, unfinished = cache_folder / name, cache_folder / f"{name}.partial"
    cache_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder / f"{name}.lock"):
        if not folder.exists():
            from translation_worker.conversion import convert

            try:
                if not convert(model, unfinished, device):
                    return None
                unfinished.rename(folder)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)
    return CTranslateSearch(folder, device)
