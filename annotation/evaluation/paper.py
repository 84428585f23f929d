"""The lines of the GQA-it paper's results, with its figures, and the line that a score is on."""

from typing import NamedTuple

from annotation.evaluation.recipes import NETWORK, SOURCES
from annotation.models import Score

BASELINES, ENGLISH, TRANSLATE_TEST, TRANSLATED, OTHERS = GROUPS = (
    "Baselines",
    "Trained and asked in English",
    "Translate-test",
    "Trained on the translation",
    "Other systems",
)
MODELS = {
    "en-pretrained": "Pretrained LXMERT",
    "en-bert": "BERT",
    "en-mbert": "mBERT",
    "paper": "LXMERT-it",
    "fast": "LXMERT-it",
}
WHO = {Score.Kind.RANDOM: "Random", Score.Kind.MAJORITY: "Majority"}


class Line(NamedTuple):
    group: str
    label: str
    paper: float | None = None


LINES = [
    Line(BASELINES, "Random", 0.0005),
    Line(BASELINES, "Majority", 0.176),
    Line(BASELINES, "Blind"),
    Line(ENGLISH, "Pretrained LXMERT", 0.590),
    Line(ENGLISH, "BERT", 0.562),
    Line(ENGLISH, "mBERT", 0.553),
    Line(TRANSLATE_TEST, "Pretrained LXMERT, after the first step", 0.545),
    Line(TRANSLATE_TEST, "Pretrained LXMERT", 0.471),
    Line(TRANSLATE_TEST, "mBERT, after the first step", 0.513),
    Line(TRANSLATE_TEST, "mBERT", 0.448),
    Line(TRANSLATED, "LXMERT-it against gold", 0.510),
    Line(TRANSLATED, "LXMERT-it against silver", 0.526),
    Line(TRANSLATED, "LXMERT-it against gold, gender restored"),
]


def line_of(score: Score) -> Line:
    place = _place(score)
    return next((line for line in LINES if line[:2] == place), Line(*place))


def _place(score: Score) -> tuple[str, str]:
    if score.kind == Score.Kind.UPLOAD:
        return OTHERS, score.system
    if not (run := score.run):
        return BASELINES, WHO[Score.Kind(score.kind)]
    if run.blind:
        return BASELINES, "Blind"
    model = MODELS.get(run.recipe, "Small model")
    # With other sizes, or random weights in place of its own, it is not the paper's model.
    changed = {name for name, value in run.overrides.items() if not (name in SOURCES and value)}
    if run.recipe in MODELS and changed & set(NETWORK):
        model += " (altered)"
    if score.kind != Score.Kind.RUN:
        first_step = score.kind == Score.Kind.FIRST_STEP
        return TRANSLATE_TEST, model + ", after the first step" * first_step
    if run.english and score.against == Score.Against.SOURCE:
        return ENGLISH, model
    label = f"{model} against {score.against}{', gender restored' * score.inflected}"
    return (ENGLISH if run.english else TRANSLATED), label
