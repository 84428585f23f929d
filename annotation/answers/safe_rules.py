"""The normalisation that needs no judgement."""

from collections import defaultdict
from typing import NamedTuple

from annotation.answers.clusters import Cluster, all_clusters, answer_types
from annotation.answers.collisions import label_owners
from annotation.answers.rules import record_rules
from annotation.language.answers import AnswerForms
from annotation.language.senses import VARIANTS, Rule, Sense
from annotation.models import Project, RuleChange, User
from annotation.storage.database import locked


class Accepted(NamedTuple):
    change: int | None
    rules: int
    before: int  # answer types
    after: int


def accept_safe(project: Project, author: User | None) -> Accepted:
    all_clusters(project)  # the slow count is cached before anyone has to wait for the lock
    with locked(project):
        before = all_clusters(project)
        rules = safe_rules(before, project.answer_forms)
        change = record_rules(project, author, RuleChange.Kind.SAFE, rules).pk if rules else None
    types = [answer_types(each)["normalised"] for each in (before, all_clusters(project))]
    return Accepted(change, len(rules), *types)


def safe_rules(clusters: list[Cluster], forms: AnswerForms) -> dict[str, Rule]:
    """Each rule takes only the variants of a label, so a sense that turns up later stays apart."""
    owners = {label: set(names) for label, names in label_owners(clusters).items()}
    moves: dict[tuple[str, str], list[str]] = defaultdict(list)
    for cluster in clusters:
        if not cluster.stored or cluster.stored.rule.is_automatic:
            for form in cluster.labels:
                if (label := forms.canonical(form, cluster.english)) not in ("", form):
                    moves[cluster.english, label].append(form)

    shared_before: dict[str, list[set[str]]] = defaultdict(list)
    for (_, label), variants in moves.items():
        shared_before[label] += [set(owners.get(each, ())) for each in [label, *variants]]

    senses = {c.english: c.stored.rule.senses if c.stored else () for c in clusters}
    rules = {}
    # A move can free a label for another, so go round until nothing more is safe.
    while safe := next((m for m in moves if _is_safe(*m, owners, shared_before)), None):
        english, label = safe
        for form in moves.pop(safe):
            owners[form].discard(english)
        owners.setdefault(label, set()).add(english)
        senses[english] += (Sense(VARIANTS, (), label),)
        rules[english] = Rule(senses=senses[english])
    return rules


def _is_safe(
    english: str, label: str, owners: dict[str, set[str]], shared: dict[str, list[set[str]]]
) -> bool:
    """Answers may come to share a label only if they already shared one of its variants."""
    together = owners.get(label, set()) | {english}
    return any(together <= names for names in shared[label])
