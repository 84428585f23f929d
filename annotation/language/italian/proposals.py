"""The label to offer for an English answer, from its translations."""

from collections import Counter
from collections.abc import Mapping, Sequence

from annotation.language.english import is_action, is_adjective, is_plural, is_singular
from annotation.language.grammar import Proposal
from annotation.language.italian.adjectives import adjective, plainly_describes
from annotation.language.italian.labels import label_of
from annotation.language.italian.nouns import is_plural_of, names_one, pluralise
from annotation.language.italian.questions import Asks, read
from annotation.language.italian.spelling import tidy
from annotation.language.italian.verbs import progressive


def lost_plural(english: str, answer: str) -> bool:
    return is_plural(english) and names_one(tidy(answer).lower())


def propose(english: str, counts: Mapping[str, int], questions: Sequence[str]) -> Proposal:
    """Each translation is put in the conventional form, and then they vote."""
    describing = [question for question in questions if read(question).asks is Asks.QUALITY]
    question = describing[0] if 2 * len(describing) > len(questions) else ""
    labels = {form: label_of(form, english, question) for form in counts}
    labels = {form: _conventional(english, label, labels) for form, label in labels.items()}
    votes: Counter[str] = Counter()
    for form, label in labels.items():
        votes[label.lower()] += counts[form]
    # Commonest first, so that the commonest capitals win too.
    forms = sorted(counts, key=lambda form: (-counts[form], form))
    best = max(
        (labels[form] for form in forms),
        key=lambda label: (_fits(english, label), votes[label.lower()], label != english),
    )
    pooled = [form for form in forms if labels[form].lower() == best.lower()]
    return Proposal(best, _reason(english, best, pooled, forms))


def _conventional(english: str, label: str, labels: Mapping[str, str]) -> str:
    if is_action(english):
        return progressive(label) or label
    if lost_plural(english, label):
        return pluralise(label)
    if is_singular(english):
        return min(
            (other for other in labels.values() if is_plural_of(label, other)), default=label
        )
    return label


def _fits(english: str, label: str) -> bool:
    """Whether it is the kind of word that the English is. Any number of others lose to it."""
    if is_action(english):
        found = adjective(label)
        return label.startswith(("sta ", "si sta ")) or bool(found and found.posture)
    return label != english or not is_adjective(english) or plainly_describes(label)


def _reason(english: str, label: str, pooled: list[str], forms: list[str]) -> str:
    changed = [form for form in pooled if tidy(form, english).lower() != label.lower()]
    if is_action(english) and progressive(label):
        return "An action takes “sta” and the gerund"
    if any(lost_plural(english, form) for form in changed):
        return "Plural, as the English is"
    if changed and adjective(label):
        return "An adjective takes the masculine singular"
    if changed:
        return "Singular, as the English is"
    if not _fits(english, label):
        return "No translation is a verb: check it" if is_action(english) else "Left in English"
    if forms[0] not in pooled and not _fits(english, forms[0]):
        return "The most frequent verb" if is_action(english) else "The most frequent in Italian"
    reason = "The only translation" if pooled == forms else "The most frequent translation"
    return reason if pooled == [label] else f"{reason}, without article, stray case or punctuation"
