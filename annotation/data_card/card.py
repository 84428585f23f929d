"""The card as a whole. A database may reorder a manifest's keys, so every part sorts them."""

import json
from collections.abc import Mapping

from annotation.data_card import figures, prose
from annotation.data_card.figures import Manifest, total
from annotation.formats.markdown import bullets
from annotation.language import language_name, locale_of

CARD = "README.md"
RELEASE_FILES = """\
`<split>.json` holds each translated item in its best text, and `<split>_gold.json` the validated
ones, both in LXMERT's format. The two `trainval_` files are the answer vocabulary. `items.jsonl`
has every text of every item, `details.jsonl` GQA's other fields if any were imported,
`judgements.jsonl` what each annotator saved, and `manifest.json` this card's facts and the files'
hashes."""
# The Hub refuses a card whose licence is not on its list, so any other is "other".
HUB_LICENCES = {
    *("apache-2.0", "cc0-1.0", "mit", "odbl", "odc-by"),
    *(f"cc-by{terms}-4.0" for terms in ("", "-sa", "-nc", "-nd", "-nc-sa", "-nc-nd")),
}
SIZES = {10**3: "n<1K", 10**4: "1K<n<10K", 10**5: "10K<n<100K", 10**6: "100K<n<1M"}


def data_card(
    manifest: Manifest, files: str = RELEASE_FILES, data_files: Mapping[str, str] | None = None
) -> str:
    """`files` describes an export's files. `data_files` are for `datasets`, by split."""
    sections = {
        "Counts": figures.counts(manifest),
        "Method": bullets(prose.method(manifest)),
        "Translation quality": figures.quality(manifest),
        "Annotators and agreement": figures.annotators(manifest),
        "Known limits": bullets(prose.limits(manifest)),
        "Files": files,
        "Licences and credit": bullets(prose.credit(manifest)),
    }
    synthetic = "Synthetic visual" if manifest["synthetic"] else "Visual"
    parts = [
        f"---\n{_front_matter(manifest, data_files)}\n---",
        f"# {synthetic} question answering in {language_name(manifest['language'])}",
        prose.summary(manifest),
        *(f"## {title}\n\n{text}" for title, text in sections.items()),
    ]
    return "\n\n".join(parts) + "\n"


def without_front_matter(card: str) -> str:
    return card.partition("\n---\n")[2]


def _front_matter(manifest: Manifest, data_files: Mapping[str, str] | None) -> str:
    licence = "-".join(manifest["licence"].lower().split())
    items = total(manifest, "exported")
    fields: dict[str, object] = {
        "language": [locale_of(manifest["language"]).language],
        "language_bcp47": [manifest["language"]],
        "license": licence if licence in HUB_LICENCES else "other" if licence else "unknown",
        "task_categories": ["visual-question-answering"],
        "size_categories": [next((SIZES[most] for most in SIZES if items < most), "1M<n<10M")],
        "tags": ["vaglio", *["synthetic"] * manifest["synthetic"]],
    }
    if data_files:
        paths = [{"split": split, "path": path} for split, path in data_files.items()]
        fields["configs"] = [{"config_name": "default", "data_files": paths}]
    else:
        fields["viewer"] = False
    # JSON is YAML, and keeps Norwegian's "no" a string.
    return "\n".join(f"{key}: {json.dumps(value)}" for key, value in fields.items())
