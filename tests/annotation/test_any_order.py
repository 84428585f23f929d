"""Imports, edits, proposals, saves, undoing and deleting, in any order."""

import csv
import io
import json
import random
from collections import Counter
from contextlib import suppress

import pytest

from annotation.administration.deleting import delete
from annotation.catalogue import catalogue_of
from annotation.catalogue.stamps import note_items
from annotation.catalogue.standings import standings_of
from annotation.errors import Refused
from annotation.measures.counts import project_stats
from annotation.models import Revision, Silver, State
from annotation.publishing.comparing import Comparison
from annotation.publishing.exporting import exported_files
from annotation.review.leases import Request, lease_items
from annotation.review.reversals import bring_back, revert_item
from annotation.samples.sampling import draw_sample
from annotation.storage.batches import sweep_abandoned, undo_job, undoable_job
from annotation.storage.texts import read_texts, with_texts
from annotation.translating import proposals
from tests.annotation.test_edits import sheet
from tests.builders import changed, english, italian, load, release, save

SPLITS = {"testdev": 1, "train": 7}
STEPS = [
    *(["load"] * 4 + ["undo"] * 3 + ["edit"] * 2),
    *("save", "revert", "bring_back", "propose", "adopt", "discard", "sample", "delete", "sweep"),
]


class Walk:
    def __init__(self, project, people, seed):
        self.project, self.people, self.chance = project, people, random.Random(seed)
        self.saved = {}  # the split of each save

    def texts(self):
        return list(read_texts(with_texts(self.project.items.order_by("pk"))))

    def some(self, rows):
        rows = list(rows)
        if not rows:
            raise Refused
        return self.chance.choice(rows)

    def word(self):
        return f"parola{self.chance.randrange(1000)}"

    def load(self):
        name, start = self.some(SPLITS.items())
        part, size = self.some(["source", "target", "target", "gold"]), self.some([2, 4, 6])
        other = [changed(record, answer=self.word()) for record in italian(size, start)]
        load(self.project, name, **{part: english(size, start) if part == "source" else other})

    def edit(self):
        text = b"".join(next(exported_files(release(self.project), "csv")).content)
        row = self.some(csv.DictReader(io.StringIO(text.decode("utf-8-sig"))))
        if self.chance.random() < 0.3:
            self.save()
        load(self.project, "", edits=sheet([row | {"answer": self.word()}]))

    def save(self):
        text = self.some(self.texts())
        typed = {"question": "Che cosa?", "answer": self.word()}
        revision = save(self.project, self.some(self.people), text.question_id, **typed)
        self.saved[revision.pk] = text.split_id

    def revert(self):
        revert_item(self.some(self.project.items.order_by("pk")), self.people[0], 10**9)

    def bring_back(self):
        bring_back(self.some(self.project.reversals.order_by("pk")))

    def propose(self):
        proposals.refuse_second_proposal(self.project)
        job = self.project.jobs.create(kind="translate", title="Again", state="done")
        batch = self.project.batches.create(job=job, attempt=1, signature="s", proposed=True)
        items = [text.pk for text in self.texts() if text.source_question and not text.revision_id]
        for pk in items:
            Silver(
                batch=batch, item_id=pk, question="Q?", answer=self.word(), method="alone"
            ).save()
        note_items(batch, items)

    def adopt(self):
        proposals.adopt(self.project)

    def discard(self):
        proposals.discard(self.project)

    def undo(self):
        undo_job(self.some(filter(None, [undoable_job(self.project)])))

    def sample(self):
        draw_sample(self.some(self.project.splits.all()), 2, overlap=0.5)
        lease_items(self.project, self.some(self.people), Request())

    def delete(self):
        split = self.some(self.project.splits.all())
        delete(split, split.name)
        self.saved = {pk: each for pk, each in self.saved.items() if each != split.pk}

    def sweep(self):
        sweep_abandoned(self.project)

    def check(self):
        assert set(Revision.objects.filter(batch=None).values_list("pk", flat=True)) == {
            *self.saved
        }
        texts = self.texts()
        catalogue = catalogue_of(self.project)
        assert catalogue.pks.tolist() == [text.pk for text in texts]
        assert +catalogue.census == Counter(
            (t.split_id, t.type, t.source_answer, t.silver_answer, t.silver_method) for t in texts
        )
        standings = standings_of(self.project, catalogue)
        assert standings.unrevised.tolist() == [not text.revision_id for text in texts]
        for state in State:
            assert standings.having(state).tolist() == [t.revision_state == state for t in texts]
        revisions = Counter(Revision.objects.values_list("item", flat=True))
        assert standings.revisions.tolist() == [revisions[text.pk] for text in texts]
        if stats := project_stats(self.project):
            cut = release(self.project)
            assert {n: (s["items"], s["gold"]) for n, s in cut.manifest["splits"].items()} == {
                name: (each.items, each.validated) for name, each in stats.items()
            }
            Comparison(self.project.releases.last(), cut).summary()
            items = map(json.loads, (cut.folder / "items.jsonl").read_text().splitlines())
            assert {
                each["question_id"]: (each["state"], each["machine"] and each["machine"]["answer"])
                for each in items
            } == {text.question_id: (text.state, text.silver_answer) for text in texts}


@pytest.mark.parametrize("seed", range(2))
def test_no_save_is_lost_and_the_catalogue_counts_and_releases_follow_the_tables(
    empty_project, reviewer, ann, seed
):
    walk = Walk(empty_project, [reviewer, ann], seed)
    for _ in range(40):
        with suppress(Refused):
            getattr(walk, walk.some(STEPS))()
        walk.check()
