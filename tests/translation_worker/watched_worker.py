"""A real worker that notes what it translates, and waits at a gate with its second chunk.

python -m tests.translation_worker.watched_worker FOLDER
"""

import itertools
import os
import sys
from pathlib import Path

from backend.cli.servers import worker
from tests.installation import eventually
from translation_worker import pipeline
from translation_worker.engine import Engine

folder, chunks = Path(sys.argv[1]), itertools.count(1)
real_translate, real_translate_pairs = Engine.translate, pipeline.translate_pairs


def translate(engine, prompts):
    if hasattr(engine, "probes"):
        with (folder / "asked").open("a") as asked:
            asked.writelines(f"{prompt}\n" for prompt in prompts)
    return real_translate(engine, prompts)


def translate_pairs(*arguments, **options):
    translations = real_translate_pairs(*arguments, **options)
    if next(chunks) == 2:
        (folder / f"{os.getpid()}.waiting").touch()
        eventually((folder / "gate").exists)
    return translations


# Outside the guard, so that the spawned process does it too.
Engine.translate, pipeline.translate_pairs, pipeline.ITEMS_AT_ONCE = translate, translate_pairs, 2

if __name__ == "__main__":
    worker(["translate"])
