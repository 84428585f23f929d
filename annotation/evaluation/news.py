"""What a run would learn differently today. Changes that cancel out do not count."""

from dataclasses import dataclass

from django.db.models import Q

from annotation.answers.normalising import Normaliser
from annotation.evaluation.release_data import learnt_text
from annotation.evaluation.rule_news import RuleNews
from annotation.formats.release_lookup import find_items
from annotation.models import Project, Revision, Run
from annotation.publishing.items import released_item
from annotation.publishing.marks import Marks, current_marks
from annotation.storage.texts import texts_of

MOST_ITEMS = 3000  # that are looked up in the release


@dataclass(frozen=True)
class News:
    items: int = 0  # whose question or label was changed by a save, or by undoing one
    rules: int = 0
    fixes: int = 0
    imports: int = 0  # and translations, made or undone
    features: int = 0  # sets of them
    unchecked: int = 0  # saved items beyond MOST_ITEMS, which may have changed too

    @property
    def changes(self) -> int:
        return self.items + self.rules + self.fixes + self.imports + self.features


def news_since(run: Run) -> News:
    """In the splits that it learnt from or chose its epoch on."""
    project = Project.objects.get(pk=run.release.project_id)
    if project.version == run.release.version:
        return News()
    names = {*run.train_splits, run.valid_split}
    splits = dict(project.splits.filter(name__in=names).values_list("pk", "name"))
    then, now = run.release.marks, current_marks(project)
    saved = _saved_items(splits, then, now)
    rules = RuleNews(project, splits)
    return News(
        items=_changed_among(saved[:MOST_ITEMS], run, splits),
        rules=0 if run.english else rules.answer_rules(then["rules"], now["rules"]),
        fixes=0 if run.english else rules.fix_rules(run.release.manifest["fix_rules"]),
        imports=_imports(names, then, now, run.english),
        features=0 if run.blind else _feature_sets(run),
        unchecked=len(saved[MOST_ITEMS:]),
    )


def _saved_items(splits: dict[int, str], then: Marks, now: Marks) -> list[int]:
    """Those with a revision that is new, undone or brought back, the latest first."""
    batches = {batch for batch, *_ in now["gold"]} - {batch for batch, *_ in then["gold"]}
    since = Q(batch=None, pk__gt=then["revision"]) | Q(batch__in=batches)
    since |= Q(pk__among=list({*then["undone"]} ^ {*now["undone"]}))
    rows = Revision.objects.filter(since).order_by("-pk").values_list("item", "item__split")
    return list(dict.fromkeys(item for item, split in rows if split in splits))


def _changed_among(items: list[int], run: Run, splits: dict[int, str]) -> int:
    normaliser = Normaliser(run.release.project)
    texts = {(splits[text.split_id], text.question_id): text for text in texts_of(items)}
    released = find_items(run.release.folder, texts)
    return sum(
        learnt_text(released_item(key[0], text, normaliser), run.english)
        != (learnt_text(released[key], run.english) if key in released else None)
        for key, text in texts.items()
    )


def _imports(names: set[str], then: Marks, now: Marks, english: bool) -> int:
    """Gold that came is counted item by item. Gold that went has left nothing to count."""

    def writes(marks: Marks) -> set[tuple[int, str, int]]:
        return set(map(tuple, marks["source"] + ([] if english else marks["silver"])))

    changed = writes(then) ^ writes(now)
    if not english:
        changed |= {tuple(each) for each in then["gold"] if each not in now["gold"]}
    return len({batch for batch, split, _ in changed if split in names})


def _feature_sets(run: Run) -> int:
    sets = run.release.project.feature_sets.filter(origin=run.feature_origin)
    return sets.exclude(release=run.release).count()
