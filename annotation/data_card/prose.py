"""The card's sentences. Each is there only if the manifest bears it out."""

from collections.abc import Iterator

from annotation.data_card.figures import Manifest, scored_samples, total
from annotation.formats.markdown import plain
from annotation.language import language_name, locale_of

IMPORTED = "import"  # the origin of silver that no model here made
PAPER = "Croce, Passaro, Lenci and Basili, 2021"


def summary(manifest: Manifest) -> str:
    return (
        f"Questions about photos, with their answers, in {language_name(manifest['language'])}: "
        f"{total(manifest, 'exported'):,} in all, and {total(manifest, 'gold'):,} of them gold. "
        f"Made with vaglio {manifest['vaglio_version']}, by the method of GQA-it ({PAPER})."
    )


def method(manifest: Manifest) -> Iterator[str]:
    for origin, count in sorted(manifest["translation_models"].items()):
        made = "imported" if origin == IMPORTED else f"made by {plain(origin)}"
        yield f"Machine translations {made}: {count:,}."
    if manifest["rule_version"]:
        yield (
            f"Rules that normalise an English answer's translations: {manifest['answer_rules']:,}. "
            f"Rules that fix a recurring mistake: {len(manifest['fix_rules']):,}. "
            f"They change silver only, and their version is `{manifest['rule_version']}`."
        )
    for sample in manifest["samples"]:
        overlap = f", {sample['overlap']:.0%} of it for two people" if sample["overlap"] else ""
        yield (
            f"A random sample of {sample['size']:,} was drawn from {plain(sample['split'])} "
            f"with seed {sample['seed']}{overlap}."
        )
    if judged := _gold(manifest, "sampled") + _gold(manifest, "picked"):
        yield f"Gold items that were judged in this project: {judged:,}."
    if imported := _gold(manifest, "imported"):
        yield f"Gold items that were imported: {imported:,}."
    yield (
        "In training and validation splits, a gold answer has its canonical form. "
        "In test splits it is as it was validated."
    )


def limits(manifest: Manifest) -> Iterator[str]:
    if manifest["synthetic"]:
        yield "The photos, questions and translations are generated. Scores on them mean nothing."
    if silver := total(manifest, "exported") - total(manifest, "gold"):
        yield f"Silver items have not been validated, and keep the machine's errors: {silver:,}."
    untranslated, unresolved = total(manifest, "untranslated"), total(manifest, "unresolved")
    excluded = sum(len(split["exclusions"]) for split in manifest["splits"].values())
    imported_silver = manifest["translation_models"].get(IMPORTED)
    imported_gold, picked = _gold(manifest, "imported"), _gold(manifest, "picked")
    counted = {
        "Items with no usable translation, which the splits' files leave out": untranslated,
        "Flagged or disputed items, which count as not validated": unresolved,
        "Items that a reviewer excluded, for reasons that the manifest gives": excluded,
        "Imported translations, whose making this release does not record": imported_silver,
        "Imported gold items, taken on trust to be validated and a random sample": imported_gold,
        "Gold items from outside any random sample, which may not be typical": picked,
    }
    yield from (f"{what}: {count:,}." for what, count in counted.items() if count)
    for name, split in sorted(manifest["splits"].items()):
        if split["role"] == "test" and not split["gold"]:
            yield f"The test split {plain(name)} has no gold."
    if not any(sample["kind"] == "audit" for sample in scored_samples(manifest)):
        yield "No audit of training and test items together has been scored."
    if not manifest["agreement"]["items"]:
        yield "No item was judged blind by two people, so agreement is not measured."
    if silver and not manifest["answer_rules"]:
        yield "No rule normalised the answers, so one English answer may have several forms."
    yield "It shares the biases and the mistakes of its English source and of its photos."


def credit(manifest: Manifest) -> Iterator[str]:
    licence = plain(manifest["licence"])
    yield (
        f"Licence of this data: {licence}" if licence else "No licence has been set for this data."
    )
    yield from filter(None, map(plain, manifest["credit"].splitlines()))
    models = sorted(manifest["translation_models"].keys() - {IMPORTED})
    if not manifest["synthetic"]:
        yield (
            "The English is taken to be GQA's (Hudson and Manning, 2019), whose own terms apply. "
            "The photos are not included, and belong to their photographers."
        )
        imported = IMPORTED in manifest["translation_models"] or _gold(manifest, "imported")
        if imported and locale_of(manifest["language"]).language == "it":
            yield (
                f"Imported Italian may come from GQA-it ({PAPER}), which is under CC BY-SA 4.0. "
                "If it does, that licence asks for this credit, and covers what is made from it."
            )
    for model in models:
        makers = " Opus-MT is by Tiedemann and Thottingal (2020)." * ("opus-mt" in model.lower())
        yield f"The translation model {plain(model)} has its own licence.{makers}"


def _gold(manifest: Manifest, origin: str) -> int:
    return sum(split.get(origin, 0) for split in manifest["gold_origins"].values())
