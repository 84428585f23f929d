"""A run's folder as others receive it: files that transformers loads, and a model card."""

import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path

from annotation.durable import replacing
from annotation.errors import Refused
from annotation.formats.markdown import bullets, table
from annotation.models import Run

CARD = "README.md"
FILES = (
    *(CARD, "config.json", "model.safetensors"),
    *("tokenizer.json", "tokenizer_config.json", "answers.json"),
)
TEMPLATE = """---
language: "{language}"
library_name: transformers
pipeline_tag: visual-question-answering
---

# {project}, {run.name}

LXMERT, trained with vaglio to answer questions about a photo with one of {answers:,} answers.

```python
from transformers import AutoTokenizer, LxmertForQuestionAnswering

model = LxmertForQuestionAnswering.from_pretrained(folder)
words = AutoTokenizer.from_pretrained(folder)(question, return_tensors="pt")
scores = model(**words, visual_feats=features, visual_pos=boxes).question_answering_score
answer = model.config.id2label[scores.argmax().item()]
```

{regions}

## Training

{training}

{weights}

## Scores

{scores}

## Limits

{limits}
"""
REGIONS = (
    "`features` is (1, regions, {dimensions}) and must come from {origin}: on another extractor's, "
    "accuracy collapses. `boxes` is (1, regions, 4): left, top, right and bottom "
    "as shares of the photo."
)
BLIND = "It is blind: give it one region of {dimensions} zeros, and a box of four zeros."
TRANSLATED = (
    "It learnt mostly machine translations, with their errors. It answers in canonical forms, "
    "which may not agree with the question."
)


def write_card(run: Run) -> None:
    project, metrics = run.release.project, run.metrics
    training = {
        "Release": run.release_id,
        "Recipe": run.recipe,
        "Other settings": ", ".join(f"{k}={v}" for k, v in sorted(run.overrides.items())) or "none",
        "Continues": run.continues.name if run.continues else "no run",
        "Seed": run.seed,
        "Trained on": f"{', '.join(run.train_splits)} ({metrics['train_items']:,} items)",
        "Epoch": f"{metrics['best_epoch']} of {len(metrics['epochs'])}",
        "Validation": f"{metrics['valid_accuracy']:.1%} of {metrics['valid_items']:,} items",
        "Hardware": metrics["device"],
    }
    scores = [
        (
            *(s.system, s.release_id, s.split, s.against, s.total),
            *(f"{s.accuracy:.1%}", f"{s.low:.1%} to {s.high:.1%}", " ".join(s.notes)),
        )
        for s in run.scores.order_by("pk")
    ]
    heads = ["System", "Release", "Split", "Against", "Items", "Accuracy", "95% interval", "Notes"]
    limits = ["It shares the biases of its data, and the licences of its sources apply."]
    limits += [TRANSLATED] * (not run.english) + ["Its data is synthetic."] * project.synthetic
    card = TEMPLATE.format(
        run=run,
        project=project.name,
        language="en" if run.english else project.language,
        answers=metrics["answers"],
        regions=(BLIND if run.blind else REGIONS).format(
            dimensions=metrics["feature_dimensions"], origin=run.feature_origin
        ),
        training=_table(["", ""], training.items()),
        weights=bullets(metrics["weights"] + metrics["notes"]),
        scores=_table(heads, scores) if scores else "It has not been scored.",
        limits=bullets(limits),
    )
    with replacing(run.folder / CARD) as file:
        file.write_text(card, encoding="utf-8")


def _table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return table(heads, ([*map(str, row)] for row in rows), ["left"] * len(heads))


def export_run(run: Run, out: Path) -> None:
    try:
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):
            raise Refused(f"{out} is not empty. Name a new folder.")
        for name in FILES:
            shutil.copyfile(run.folder / name, out / name)
    except OSError as error:
        raise Refused(f"The run cannot be written to {out}: {error.strerror}.") from None
