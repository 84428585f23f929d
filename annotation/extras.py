"""The optional parts of an installation, and what to tell someone who lacks one."""

import shlex
from importlib.metadata import requires
from importlib.util import find_spec

from annotation.errors import Refused

# Translating works without ctranslate2 and sacremoses, only less well.
MODULES = {
    "models": (
        *("huggingface_hub", "safetensors", "sentencepiece", "tokenizers", "torch"),
        "transformers",
    ),
    "parquet": ("pyarrow",),
}
MODEL_QUEUES = ("translate", "train")  # `predict` also scores files and baselines


def has_extra(extra: str) -> bool:
    return all(map(find_spec, MODULES[extra]))


def require_extra(extra: str) -> None:
    if not has_extra(extra):
        raise Refused(advice(extra))


def can_serve(queue: str) -> bool:
    """A worker that could only fail must leave the jobs to one on another machine."""
    return queue not in MODEL_QUEUES or has_extra("models")


def explain_missing(error: ModuleNotFoundError) -> str | None:
    package = (error.name or "").partition(".")[0]
    return next((advice(extra) for extra in MODULES if package in MODULES[extra]), None)


def advice(extra: str) -> str:
    """It names the extra's own packages, since on PyPI the name vaglio is not ours."""
    declared = (each.partition(";") for each in requires("vaglio") or ())
    packages = [name.strip() for name, _, marker in declared if extra in marker]
    return (
        f"This needs vaglio's [{extra}] extra. Install it where vaglio runs, and start vaglio "
        f"again: pip install {shlex.join(packages)}"
    )
