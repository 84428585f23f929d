"""An action as `sta` plus the gerund."""

import re

from annotation.language.italian.lexicon import PREPOSITION, VERBS
from annotation.language.wordlists import pairs


def _gerunds(infinitive: str) -> dict[str, str]:
    stem = infinitive[:-3]
    if infinitive.endswith("are"):
        return dict.fromkeys((infinitive, f"{stem}a", f"{stem}ano"), f"{stem}ando")
    endings = ("e", "ono", "isce", "iscono")
    return dict.fromkeys((infinitive, *(stem + ending for ending in endings)), f"{stem}endo")


_GERUNDS = pairs(VERBS["irregular"]) | {
    form: gerund for verb in VERBS["regular"] for form, gerund in _gerunds(verb).items()
}
_ACTION = re.compile(r"(?P<reflexive>si )?(?:(?:sta|stanno) )?(?P<verb>\w+)(?P<rest>(?: .*)?)")


def progressive(phrase: str) -> str | None:
    """`corre`, `corrono`, `correre` and `correndo` all give `sta correndo`."""
    action = _ACTION.fullmatch(phrase)
    if not action:
        return None
    reflexive, verb, rest = action.groups("")
    if verb.endswith("rsi"):
        reflexive, verb = "si ", f"{verb[:-2]}e"
    elif verb.endswith("ndosi"):
        reflexive, verb = "si ", verb[:-2]
    gerund = verb if verb.endswith(("ando", "endo")) else _GERUNDS.get(verb)
    if PREPOSITION.fullmatch(rest.strip()) and rest != " su":  # "gioca a", cut short
        rest = ""
    return gerund and f"{reflexive}sta {gerund}{rest}"
