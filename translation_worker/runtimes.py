"""Chooses the fastest library that can run a model on this machine."""

import shutil
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from translation_worker.search import Request, Search

FORMAT = 1  # Raise it when conversion changes.


def open_search(model: str, revision: str, cache_folder: Path | None) -> Search:
    """CTranslate2 on a GPU, transformers on a GPU, CTranslate2 on the CPU, or transformers."""
    if find_spec("ctranslate2"):
        import ctranslate2

        if ctranslate2.get_cuda_device_count():
            # Its wheel may want CUDA libraries that are not here, which shows only in use.
            with suppress(RuntimeError, ValueError):
                if search := _converted(model, revision, "cuda", cache_folder):
                    list(search.run([[Request(search.codec.sources(["a"])[0], [], 1)]], 1))
                    return search
        # Asking torch takes seconds, so it is asked only where a GPU is likely.
        has_gpu = ctranslate2.get_cuda_device_count() or shutil.which("nvidia-smi")
        on_cpu = not has_gpu or torch_device() == "cpu"
        if on_cpu and (search := _converted(model, revision, "cpu", cache_folder)):
            return search
    return open_transformers(model)


def open_transformers(model: str) -> Search:
    from translation_worker.pretrained import load_pretrained
    from translation_worker.torch_search import TorchSearch

    return TorchSearch(load_pretrained(model, torch_device()))


def torch_device() -> str:
    import torch

    return "cuda" if torch.cuda.is_available() else "cpu"


def _converted(model: str, revision: str, device: str, cache_folder: Path | None) -> Search | None:
    """Converts once: one process at a time, into a folder that is renamed when it is whole."""
    import ctranslate2
    from filelock import FileLock

    from translation_worker.ctranslate_search import CTranslateSearch

    if cache_folder is None:
        with TemporaryDirectory() as scratch:
            return _converted(model, revision, device, Path(scratch))
    name = f"{revision[:32]}-{device}-{ctranslate2.__version__}-{FORMAT}"
    folder, partial = cache_folder / name, cache_folder / f"{name}.partial"
    cache_folder.mkdir(parents=True, exist_ok=True)
    with FileLock(cache_folder / f"{name}.lock"):
        if not folder.exists():
            from translation_worker.conversion import convert

            try:
                if not convert(model, partial, device):
                    return None
                partial.rename(folder)
            finally:
                shutil.rmtree(partial, ignore_errors=True)
    return CTranslateSearch(folder, device)
