"""Finds a model on the hub or in a folder, or says plainly why it cannot be used."""

import hashlib
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from annotation.errors import Refused


def refusal(model: str, cause: str) -> Refused:
    return Refused(
        f"Cannot use the translation model {model}: {cause}. To use a model saved on this machine, "
        "give the path of its folder (config.json, weights and tokenizer) in place of the name."
    )


@contextmanager
def refusing(model: str, cause: str) -> Iterator[None]:
    """Silence warnings, and turn whatever the libraries raise into one line."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Refused:
        raise
    except Exception as error:  # Each file format's reader has exceptions of its own.
        detail = str(error).strip().split("\n")[0].split(". ")[0].rstrip(".")
        raise refusal(model, f"{cause} ({detail or type(error).__name__})") from None


def find_revision(model: str) -> str:
    """Changes whenever the model's files do."""
    if not model.strip():
        raise refusal('""', "no name is given")
    with refusing(model, "its files cannot be loaded"):
        folder = Path(model).expanduser()
        return _hash_files(folder) if folder.is_dir() else _hub_revision(model)


def _hash_files(folder: Path) -> str:
    if not (folder / "config.json").is_file():
        raise refusal(str(folder), "the folder has no config.json")
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, folder.iterdir())):
        with path.open("rb") as file:
            digest.update(os.fsencode(path.name) + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def _hub_revision(name: str) -> str:
    from huggingface_hub import errors, hf_hub_download, logging

    logging.set_verbosity(logging.CRITICAL)
    try:
        # The hub's cache keeps each revision in a folder named after its commit.
        return Path(hf_hub_download(name, "config.json")).parent.name
    except errors.HFValidationError:
        raise refusal(name, "there is no such folder") from None
    except (errors.HfHubHTTPError, errors.LocalEntryNotFoundError) as error:
        response = getattr(error, "response", getattr(error.__cause__, "response", None))
        hub = "cannot be reached" if response is None else f"answers HTTP {response.status_code}"
        raise refusal(name, f"there is no such folder, and the model hub {hub}") from None
