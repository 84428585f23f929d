"""The card's tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from annotation.formats import markdown
from annotation.formats.markdown import plain

Manifest = Mapping[str, Any]

SAMPLES = {"audit": "Audit", "gold": "Imported gold", "sample": "Sample"}
AGREEMENT = {
    "needed_change_alpha": ("Krippendorff's alpha: whether it needed a change", ".2f"),
    "answer_alpha": ("Krippendorff's alpha: the answer", ".2f"),
    "question_chrf": ("chrF between the two questions", ".1f"),
}


def total(manifest: Manifest, field: str) -> int:
    return sum(split[field] for split in manifest["splits"].values())


def counts(manifest: Manifest) -> str:
    rows = []
    for name, split in sorted(manifest["splits"].items()):
        silver = split["exported"] - split["gold"]
        numbers = split["images"], split["items"], silver, split["gold"], split["untranslated"]
        rows.append(
            [name, split["role"], *(f"{n:,}" for n in (*numbers, len(split["exclusions"])))]
        )
    heads = ["Split", "Role", "Photos", "Items", "Silver", "Gold", "Untranslated", "Excluded"]
    note = "Gold items were validated one by one. Silver items have only a machine's text."
    if manifest["answers"]:
        note += f" The training and validation splits have {manifest['answers']:,} answer types."
    return f"{_table(heads, rows, texts=2)}\n\n{note}"


def scored_samples(manifest: Manifest) -> list[dict[str, Any]]:
    return [sample for sample in manifest["quality"] if sample["overall"]]


def quality(manifest: Manifest) -> str:
    if not (samples := scored_samples(manifest)):
        return "Not measured: no random sample has both machine and validated questions."
    rows, notes = [], []
    for sample in samples:
        name = f"{SAMPLES[sample['kind']]} of {', '.join(sorted(sample['scored_by_split']))}"
        scores = sample["overall"]
        rows.append(
            [
                *(name, f"{scores['items']:,} of {sample['size']:,}"),
                *(_estimate(scores[metric], ".1f") for metric in ("bleu", "chrf")),
                _estimate(scores["unchanged"], ".1%"),
            ]
        )
        if left_out := [f"{n:,} {why}" for why, n in sorted(sample["left_out"].items())]:
            notes.append(f"{plain(name)} leaves out {'; '.join(left_out)}.")
    signatures = samples[0]["signatures"]
    notes.append(f"sacreBLEU's signatures: `{signatures['bleu']}` and `{signatures['chrf']}`.")
    return (
        "Machine questions, before any fix, against the validated ones, with 95% bootstrap "
        "intervals. Correcting a machine's text gives higher scores than translating afresh.\n\n"
        f"{_table(['Sample', 'Scored', 'BLEU', 'chrF', 'Unchanged'], rows)}\n\n"
        f"{markdown.bullets(notes)}"
    )


def annotators(manifest: Manifest) -> str:
    if not manifest["annotators"]:
        return "No annotator has saved a judgement in this project."
    people = sorted(manifest["annotators"].items(), key=lambda each: (len(each[0]), each[0]))
    parts = [
        "A pseudonym stands for the same account in every release of this project.",
        _table(["Annotator", "Judgements"], [[name, f"{count:,}"] for name, count in people]),
    ]
    agreement = manifest["agreement"]
    if agreement["items"]:
        rows = [
            [label, _estimate(agreement[name], form)] for name, (label, form) in AGREEMENT.items()
        ]
        parts += [
            f"Items that two people judged, each blind to the other: {agreement['items']:,}.",
            _table(["Agreement", "Value and 95% interval"], rows),
        ]
    return "\n\n".join(parts)


def _estimate(estimate: Mapping[str, float] | None, form: str) -> str:
    if not estimate:
        return "undefined: all judgements are alike"
    return f"{estimate['value']:{form}} ({estimate['low']:{form}} to {estimate['high']:{form}})"


def _table(heads: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> str:
    return markdown.table(heads, rows, ["left"] * texts + ["right"] * (len(heads) - texts))
