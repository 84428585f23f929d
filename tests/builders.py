"""Small files, and short ways to take a step."""

import json
import tempfile
import uuid
from pathlib import Path

import numpy as np
from django.conf import settings
from PIL import Image

from annotation.formats.feature_store import Regions
from annotation.formats.gqa import lxmert_record
from annotation.formats.region_tsv import region_line
from annotation.importing.job import order_import
from annotation.jobs.running import run_here
from annotation.models import Release
from annotation.progress import Progress
from annotation.publishing.releases import order_release
from annotation.review.revisions import Save, save_revision
from annotation.storage.texts import read_texts, with_texts

COLOURS = [("white", "bianco"), ("black", "nero"), ("red", "rosso")]


def english(count=6, start=1):
    """Questions q1, q2..., three to a photo."""
    return [
        lxmert_record(f"q{n}", f"p{(n + 2) // 3}", f"What color is cup {n}?", COLOURS[n % 3][0])
        for n in range(start, start + count)
    ]


def italian(count=6, start=1):
    return [
        lxmert_record(
            f"q{n}", f"p{(n + 2) // 3}", f"Di che colore è la tazza {n}?", COLOURS[n % 3][1]
        )
        for n in range(start, start + count)
    ]


def changed(record, question=None, answer=None):
    label = record["label"] if answer is None else {answer: 1.0}
    return record | {"sent": record["sent"] if question is None else question, "label": label}


def scratch():
    return Path(tempfile.mkdtemp(dir=settings.HOME))


def file_of(content, name="questions.json"):
    path = scratch() / name
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return path


def photos(*image_ids, colour="teal"):
    folder = scratch()
    for image_id in image_ids:
        Image.new("RGB", (64, 48), colour).save(folder / f"{image_id}.jpg")
    return folder


def features(*image_ids, dimensions=8):
    generator = np.random.default_rng(0)
    boxes = np.array([[0, 0, 0.5, 0.5], [0.5, 0.25, 1, 1]])
    lines = (
        region_line(each, 64, 48, Regions(generator.random((2, dimensions)), boxes, np.arange(2)))
        for each in image_ids
    )
    return file_of(b"".join(lines), "features.tsv")


def run(order):
    return run_here(order, Progress())


def load(project, split="testdev", dry_run=False, **parts):
    """Import paths or records, and return the counts that are not zero."""
    paths = {
        part: given if isinstance(given, Path) else file_of(given, f"{part}.json")
        for part, given in parts.items()
    }
    added = run(order_import(project, split, paths, dry_run))["added"]
    return {name: count for name, count in added.items() if count}


def load_pairs(project, rows, start=0):
    """Items n0, n1... from rows of an English question and answer and their translations."""
    source, target = (
        [lxmert_record(f"n{n}", "p", *row[part]) for n, row in enumerate(rows, start)]
        for part in (slice(2), slice(2, 4))
    )
    return load(project, source=source, target=target)


def text_of(project, question_id):
    return next(read_texts(with_texts(project.items.filter(question_id=question_id))))


def save(project, author, question_id, **fields):
    """Save as someone who has just loaded the item, unless `fields` says otherwise."""
    text = text_of(project, question_id)
    shown = {
        "save_id": uuid.uuid4(),
        "question": text.revised_question or text.silver_question,
        "answer": text.revised_answer or text.silver_answer,
        "base_revision": text.revision_id,
        "shown_silver": text.silver_id,
        "route": "queue",
    }
    return save_revision(project.items.get(pk=text.pk), author, Save(**shown | fields))


def save_blind(project, author, question_id, **fields):
    text = text_of(project, question_id)
    machine = {"question": text.silver_question, "answer": text.silver_answer}
    return save(project, author, question_id, **machine | {"base_revision": None} | fields)


def release(project):
    return Release.objects.get(pk=run(order_release(project))["release"])


def exported(project, name):
    return json.loads((release(project).folder / name).read_bytes())


def answers(records):
    return {record["question_id"]: next(iter(record["label"])) for record in records}
