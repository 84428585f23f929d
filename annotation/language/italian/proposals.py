"""The label to offer for an English answer, from its translations."""

from collections import Counter
from collections.abc import Mapping, Sequence

from annotation.language.english import is_action, is_adjective, is_plural
from annotation.language.grammar import Proposal
from annotation.language.italian.adjectives import adjective
from annotation.language.italian.labels import label_of
from annotation.language.italian.nouns import names_one, pluralise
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
    if not is_plural(english):
        singulars = (other for other in sorted(labels.values()) if names_one(other))
        return next((other for other in singulars if pluralise(other) == label), label)
    return label


def _fits(english: str, label: str) -> bool:
    """Whether it is the kind of word that the English is. Any number of others lose to it."""
    if is_action(english):
        found = adjective(label)
        return label.startswith(("sta ", "si sta ")) or bool(found and found.posture)
    return not (is_adjective(english) and label == english)


def _reason(english: str, label: str, pooled: list[str], forms: list[str]) -> str:
    if is_action(english) and progressive(label):
        return "An action takes “sta” and the gerund"
    if any(lost_plural(english, form) for form in pooled):
        return "Plural, as the English is"
    if (found := adjective(label)) and any(tidy(form) in found.forms[1:] for form in pooled):
        return "An adjective takes the masculine singular"
    if any(tidy(form).lower() != label.lower() for form in pooled):
        return "Singular, as the English is"
    reason = "The only translation" if pooled == forms else "The most frequent translation"
    if english in forms and not _fits(english, english) and label != english:
        reason += " into Italian"
    if pooled != [label]:
        reason += ", without article, stray case or punctuation"
    return reason
