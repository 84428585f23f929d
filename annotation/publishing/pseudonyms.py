"""What a release says of people: numbers, in the order of their first saves, and never names."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from django.db.models import Min

from annotation.models import Project, Revision, User
from annotation.storage.database import bytewise

_PATH = re.compile(r"(?<![\w/:.])(?:~?/[^\s/]+/|[A-Za-z]:\\|file://)\S*")


class Pseudonyms:
    """A number owes nothing to a name, so no guess at a name can be checked against it."""

    def __init__(self, project: Project) -> None:
        self._saves = Revision.objects.filter(
            author__isnull=False, item__batch__project=project, item__batch__published=True
        )
        # Deleting a split takes its saves away, and must not renumber anyone.
        earlier = project.releases.values_list("contributors", flat=True).first() or []
        firsts = self._saves.values_list("author").annotate(first=Min("pk")).order_by("first")
        self.people = list(dict.fromkeys([*earlier, *(author for author, _ in firsts)]))
        self._of = {person: f"annotator-{n}" for n, person in enumerate(self.people, 1)}
        users = User.objects.values_list("username", "pk")
        self._by_name = {name.lower(): self._of.get(pk, "someone") for name, pk in users}
        names = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{names or '(?!)'})(?!\w)", re.IGNORECASE)

    def disguise(self, comment: str) -> str:
        """A comment without the accounts and the paths that it names."""
        return self._names.sub(
            lambda name: self._by_name.get(name[0].lower(), "someone"), _PATH.sub("[path]", comment)
        )

    def write_judgements(self, path: Path) -> dict[str, int]:
        """Each save that was not undone. Returns how many each person made."""
        counts = dict.fromkeys(self._of.values(), 0)
        with path.open("wb") as lines:
            for split, question_id, author, verdict, blind, question, answer in self._live_saves():
                counts[self._of[author]] += 1
                judgement = {"split": split, "question_id": question_id}
                judgement |= {"annotator": self._of[author], "verdict": verdict, "blind": blind}
                judgement |= {"question": question, "answer": answer}
                lines.write(orjson.dumps(judgement, option=orjson.OPT_APPEND_NEWLINE))
        return {person: count for person, count in counts.items() if count}

    def _live_saves(self) -> Iterator[tuple[Any, ...]]:
        ids = ("item__split__name", "item__question_id")
        live = self._saves.filter(undone_by=None).order_by(*map(bytewise, ids), "pk")
        return live.values_list(*ids, "author", "verdict", "blind", "question", "answer").iterator()
