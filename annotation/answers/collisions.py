"""Collisions: labels that stand for several English answers."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from annotation.answers.clusters import Cluster, all_clusters
from annotation.errors import Refused
from annotation.language.english import number_pairs
from annotation.models import AcceptedCollision, Project, RuleChange, User
from annotation.storage.database import locked


class Party(NamedTuple):
    english: str
    items: int
    lost_plural: bool
    shares_singular: bool  # no loss, where the noun has one form for both


class Collision(NamedTuple):
    label: str
    parties: list[Party]
    accepted: int | None  # the change that accepted it

    @property
    def lost_plural(self) -> bool:
        return any(party.lost_plural for party in self.parties)

    @property
    def merges_numbers(self) -> bool:
        return any(party.shares_singular for party in self.parties)

    @property
    def items(self) -> int:
        return sum(party.items for party in self.parties)


def label_owners(clusters: Iterable[Cluster]) -> dict[str, list[str]]:
    owners = defaultdict(list)
    for cluster in clusters:
        for label in cluster.labels:
            owners[label].append(cluster.english)
    return dict(owners)


def find_collisions(project: Project, clusters: list[Cluster]) -> list[Collision]:
    """Open ones first; then lost plurals; then by size. One opens again if an answer joins it."""
    labels = {cluster.english: cluster.labels for cluster in clusters}
    accepted = defaultdict(list)
    for row in AcceptedCollision.objects.filter(change__project=project, change__undone_at=None):
        accepted[row.label].append(row)
    lost_plural = project.answer_forms.grammar.lost_plural
    found = []
    for label, names in label_owners(clusters).items():
        if len(names) > 1:
            plurals = {plural for _, plural in number_pairs(names)}
            parties = [
                Party(
                    name,
                    labels[name][label],
                    lost_plural(name, label),
                    name in plurals,
                )
                for name in names
            ]
            covering = (row.change_id for row in accepted[label] if set(names) <= set(row.english))
            found.append(Collision(label, parties, next(covering, None)))
    return sorted(
        found,
        key=lambda each: (
            bool(each.accepted),
            not each.lost_plural,
            not each.merges_numbers,
            -each.items,
        ),
    )


def accept_collision(
    project: Project, author: User | None, label: str, english: list[str] | None = None
) -> RuleChange:
    """`english` holds the answers that the author was shown; by default, those of now."""
    owners = label_owners(all_clusters(project)).get(label, [])
    if len(owners) < 2:
        raise Refused(f"'{label}' does not stand for several English answers.")
    with locked(project):
        change = project.rule_changes.create(kind=RuleChange.Kind.COLLISION, author=author)
        AcceptedCollision.objects.create(change=change, label=label, english=english or owners)
    return change
