"""The checks that know Italian."""

import re
from collections.abc import Iterator

from annotation.language.checks import english as en
from annotation.language.checks.base import QUESTION, Conventions, Flaw, Pair, check, spans_of
from annotation.language.checks.words import Words, any_of, numbers_from_two
from annotation.messages import gettext

WORDS = Words(
    left=any_of("sinistr[aoie]"),
    right=any_of("destr[aoie]"),
    negation=any_of(r"non no né senza mai nessun\w* priv[aoie]"),
    alternative=any_of("o od oppure"),
    dangling=any_of(
        r"il lo la i gli le un uno una e o di a da in con per tra che \w*[ln]['\u2019]"
        " (?:de|a|da|ne|su)(?:l|llo|lla|i|gli|lle)"
    ),
    numbers=numbers_from_two("due|entramb[ie] tre quattro cinque sei sette otto nove dieci"),
    shortest=0.55,
)

_THE = "(?:l|lla|i|lle)"
_TO = f"a{_THE}?"
_OF = f"(?:di|de{_THE})"
_ASKED = r"(?:che|cosa|cos|chi|qual[ei]?|cui)"
# For each English preposition, the Italian ones that may stand before the word that asks.
_RENDERINGS = {
    "front": "davanti|fronte|dinanzi",
    "behind": "dietro|spalle",
    "above": f"sopra|su{_THE}?",
    "below|beneath|under": "sotto",
    "beside|next|near": "accanto|vicin[aoie]|fianco|presso",
    "around": "intorno|attorno",
    "left|right": "sinistra|destra",
    "": f"su{_THE}?|sopra|cima|in|ne{_THE}|dentro|interno|da{_THE}?",
}
_RELATIONS = [
    (
        re.compile(english, re.IGNORECASE),
        any_of(f"(?:{italian})(?:_(?:{_TO}|{_OF}|il|la|i|le))?_{_ASKED} dove"),
        any_of(italian),
    )
    for english, italian in _RENDERINGS.items()
]
# "A cosa è dietro il gatto?" splits "dietro a", and still asks the right way round.
_SPLIT = any_of(f"{_TO}_{_ASKED}")
_OPENING = re.compile(r"^\W*(?:di\s+)?\w+", re.IGNORECASE)

_PLACE = (
    "to_the_(?:left|right)_of behind in_front_of above below under(?:neath)? near next_to beside"
    " on_top_of inside"
)
_ASKS_PLACE = re.compile(rf"^(?:is|are)\b.*{any_of(_PLACE).pattern}\s+an?\b", re.IGNORECASE)
_ASKS_IDENTITY = any_of(
    "(?:sinistra|destra|dietro|davanti|fronte|sopra|sotto|accanto|vicino|cima|dentro)"
    "_(?:è|sono)_un[ao]?"
)

_POSTURE = any_of(r"sedut[aoie] sied(?:e|ono)")
_SITS = any_of(r"sits? (?<!the\s)sitting(?!-)")
_ANIMATE = any_of(
    r"who he she \w*m[ae]n person people boys? girls? child(?:ren)? kids? bab(?:y|ies) lad(?:y|ies)"
    " guys? couple family crowd audience passengers? spectators? athletes? players? drivers?"
    " riders? \\w+boarders? skaters? skiers? surfers? batter catcher umpire coach pilot \\w+ists?"
    " animals? cats? kittens? dogs? pupp(?:y|ies) birds? bears? monkeys? dolls?"
)

# English that translators tend to drop, and the Italian that would keep it.
_DROPPED = [
    (
        any_of("looks?(?!_(?:at|down|up|like)) seems? appears?"),
        any_of(r"sembr\w+ appa\w+ pare paiono aspetto aria guard\w+"),
    ),
    (any_of("you_think"), any_of(r"pens\w+ cred\w+ secondo parere sembr\w+")),
    (re.compile(r"(?<=^Is )this(?= an? )|(?<=^Are )these"), any_of(r"quest\w* tratta")),
]
_MAY_BE_DROPPED = re.compile("look|seem|appear|think|this a|these")


@check("Reversed relation", prior=0.65)
def reversed_relation(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    stranded = en.stranded_preposition(pair.english_question)
    if not stranded or _SPLIT.search(pair.question):
        return
    _, fronted, preposition = next(each for each in _RELATIONS if each[0].search(stranded[0]))
    if not fronted.search(pair.question):
        yield Flaw(
            QUESTION,
            gettext("The relation may be reversed: “%s” belongs before cosa, chi or cui.")
            % stranded[0],
            spans_of(preposition, pair.question)[-1:] or spans_of(_OPENING, pair.question),
            [stranded.span()],
        )


@check("Misplaced verb", prior=0.8)
def misplaced_verb(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    if _ASKS_PLACE.search(pair.english_question) and (
        spans := spans_of(_ASKS_IDENTITY, pair.question)
    ):
        message = gettext(
            "The English asks where something is, but this asks what it is. Move the verb."
        )
        yield Flaw(QUESTION, message, spans)


@check("A thing that sits", prior=0.7)
def literal_sitting(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    english = pair.english_question
    sits = _SITS.search(english) if "sit" in english else None
    if not sits or _ANIMATE.search(f"{english[: sits.start()]} {pair.english_answer}"):
        return
    if not _ANIMATE.match(english[sits.end() :].strip()) and (
        spans := spans_of(_POSTURE, pair.question)
    ):
        message = gettext(
            "In Italian only people and animals sit. A thing is “posato”, or “si trova”."
        )
        yield Flaw(QUESTION, message, spans, [sits.span()])


@check("Dropped word", prior=0.5)
def dropped_word(pair: Pair, conventions: Conventions) -> Iterator[Flaw]:
    if not _MAY_BE_DROPPED.search(pair.english_question):
        return
    for english, italian in _DROPPED:
        if (word := english.search(pair.english_question)) and not italian.search(pair.question):
            message = gettext("Nothing in the question says “%s”.") % word[0]
            yield Flaw(QUESTION, message, (), [word.span()])


CHECKS = [reversed_relation, misplaced_verb, literal_sitting, dropped_word]
