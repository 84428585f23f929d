"""The named sets of settings that a model is trained with. It needs neither Django nor torch."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from annotation.errors import Refused

MBERT = "google-bert/bert-base-multilingual-cased"
BERT = "google-bert/bert-base-uncased"
LXMERT = "unc-nlp/lxmert-base-uncased"


def _setting(default: Any, meaning: str, least: float = 0, most: float = math.inf) -> Any:
    return field(default=default, metadata={"meaning": meaning, "least": least, "most": most})


@dataclass(frozen=True)
class Recipe:
    """The defaults are the paper's."""

    description: str
    english: bool = _setting(False, "Learn the English text, not its translation")

    language_model: str = _setting(MBERT, "Gives the language encoder; empty for a random one")
    lxmert: str = _setting(LXMERT, "Gives the object encoder; empty for a random one")
    keep_cross: bool = _setting(False, "Keep LXMERT's English cross-modal encoder too")

    width: int = _setting(768, "Values for each word or region", 1, 8192)
    heads: int = _setting(12, "Attention heads", 1, 128)
    feed_forward_width: int = _setting(3072, "Width inside a layer", 1, 32768)
    language_layers: int = _setting(9, "Layers of the language encoder", 1, 48)
    object_layers: int = _setting(5, "Layers of the object encoder", 1, 48)
    cross_layers: int = _setting(5, "Layers of the cross-modal encoder", 1, 48)
    dropout: float = _setting(0.1, "Dropout of states", most=0.9)
    attention_dropout: float = _setting(0.1, "Dropout of attention", most=0.9)
    word_pieces: int = _setting(4000, "Pieces to learn when there is no language model", 10, 10**6)

    max_epochs: int = _setting(15, "Epochs, of which validation chooses the best", 1, 10**4)
    item_budget: int = _setting(0, "Fewer epochs if they would show more items; 0 for no limit")
    batch_size: int = _setting(32, "Questions in a step", 1, 2**16)
    group_size: int = _setting(1, "Questions about one photo that stay together when shuffled", 1)
    learning_rate: float = _setting(1e-5, "The rate at its peak", 1e-12, 1)
    warm_up_share: float = _setting(0.1, "Share of the steps in which it rises", most=0.9)
    weight_decay: float = _setting(0.01, "Decoupled weight decay", most=1)
    max_gradient_norm: float = _setting(5.0, "Where gradients are clipped", 1e-6)
    bert_adam: bool = _setting(True, "The original optimiser; else AdamW")
    binary_loss: bool = _setting(True, "The original loss; else cross-entropy")
    label_smoothing: float = _setting(0.0, "For cross-entropy", most=0.9)
    used_rows_only: bool = _setting(False, "Update only the word pieces that the questions use")
    cuda_graphs: bool = _setting(True, "On a GPU, replay recorded steps if a trial passes")

    def epochs(self, items: int) -> int:
        affordable = self.item_budget // items if self.item_budget else self.max_epochs
        return max(1, min(self.max_epochs, affordable))


SETTINGS = {each.name: each for each in fields(Recipe) if each.metadata}
SOURCES = ("language_model", "lxmert")
# A run that continues another has its network already.
NETWORK = (
    *(*SOURCES, "keep_cross", "width", "heads", "feed_forward_width"),
    *("language_layers", "object_layers", "cross_layers", "word_pieces"),
)

RECIPES: dict[str, Recipe] = {
    "small": Recipe(
        "A small LXMERT from scratch: minutes on two cores, with no download.",
        language_model="",
        lxmert="",
        width=96,
        heads=4,
        feed_forward_width=192,
        language_layers=1,
        object_layers=1,
        cross_layers=2,
        dropout=0.0,
        attention_dropout=0.0,
        max_epochs=20,
        item_budget=80_000,
        learning_rate=6e-4,
        weight_decay=0.5,
        max_gradient_norm=1.0,
        bert_adam=False,
        binary_loss=False,
        label_smoothing=0.1,
        cuda_graphs=False,
    ),
    "paper": Recipe(
        "The paper's model: mBERT, LXMERT's object encoder and a new cross-modal encoder. "
        "It needs a GPU."
    ),
    "fast": Recipe(
        "The paper's model, with batches grouped by photo and only the word pieces in use updated.",
        group_size=16,
        used_rows_only=True,
    ),
    "en-pretrained": Recipe(
        "On the English text: pretrained LXMERT, whole.",
        english=True,
        language_model=LXMERT,
        keep_cross=True,
    ),
    "en-bert": Recipe("On the English text: as paper, with BERT.", True, language_model=BERT),
    "en-mbert": Recipe("On the English text: as paper.", english=True),
}


def recipe_with(name: str, overrides: Mapping[str, object]) -> Recipe:
    """A value may be of its setting's type, or text as someone would type it."""
    if name not in RECIPES:
        raise Refused(f"There is no recipe '{name}'. The recipes: {', '.join(RECIPES)}.")
    recipe = replace(RECIPES[name], **{key: _value(key, each) for key, each in overrides.items()})
    if recipe.width % recipe.heads:
        raise Refused(f"A width of {recipe.width} cannot be divided among {recipe.heads} heads.")
    if recipe.keep_cross and not recipe.lxmert:
        raise Refused("keep_cross needs the setting lxmert, from which the weights would come.")
    return recipe


def parse_settings(lines: Iterable[str]) -> dict[str, str]:
    settings = {}
    for line in filter(str.strip, lines):
        name, equals, value = line.partition("=")
        if not equals:
            raise Refused(f"Write each setting as NAME=VALUE, not '{line.strip()}'.")
        settings[name.strip()] = value
    return settings


def _value(name: str, given: object) -> Any:
    if name not in SETTINGS:
        raise Refused(f"A recipe has no setting '{name}'. The settings: {', '.join(SETTINGS)}.")
    setting, text = SETTINGS[name], str(given).strip()
    if setting.type is str:
        if not (isinstance(given, str) and text.isprintable()):
            raise Refused(f"{name} must be the name of a model, or a folder.")
        return text
    if setting.type is bool:
        if text.lower() not in ("true", "false"):
            raise Refused(f"{name} must be true or false, not '{text}'.")
        return text.lower() == "true"
    least, most = setting.metadata["least"], setting.metadata["most"]
    try:
        number = int(text) if setting.type is int else float(text)
    except ValueError:
        number = math.nan
    if not least <= number <= min(most, 1e15):
        kind = "a whole number" if setting.type is int else "a number"
        span = f"from {least:g} to {most:g}" if most < math.inf else f"of at least {least:g}"
        raise Refused(f"{name} must be {kind} {span}, not '{text}'.")
    return number
