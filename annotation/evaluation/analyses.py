"""Error analysis: drawing items, classing their wrong answers, and what that shows."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from annotation.errors import Refused
from annotation.evaluation.exams import read_outcomes
from annotation.evaluation.suggestions import Class, Suggester
from annotation.formats.release import read_items
from annotation.formats.text import clean_text
from annotation.models import Project, Score, User
from annotation.models.analyses import Analysis, Mistake
from annotation.seeds import check_seed
from annotation.storage.database import locked

SHARE = 0.1
MAX_CLASSES = 9  # one key each


class Share(NamedTuple):
    key: int
    name: str
    chosen: int
    suggested: int  # and not yet classed by a person
    share: float  # of the mistakes that people have classed


class Confusion(NamedTuple):
    expected: str
    given: str
    items: int
    english: str  # the commonest English answer of those items, whose rule may be at fault


def draw_analysis(score: Score, seed: int = 0) -> Analysis:
    """The same score and seed give the same analysis. It takes the last one's classes."""
    check_seed(seed)
    project = score.release.project
    outcomes = sorted(read_outcomes(score), key=lambda each: each.question_id)
    drawn = random.Random(seed).sample(outcomes, math.ceil(SHARE * len(outcomes)))
    items = read_items(score.release.folder, [score.split])
    suggest = Suggester(items, project.answer_forms, score.against == Score.Against.SOURCE)
    with locked(project):
        last = Analysis.objects.filter(score__release__project=project).first()
        classes = last.classes if last else [each.value for each in Class]
        analysis, created = score.analyses.get_or_create(
            seed=seed, defaults={"size": len(drawn), "classes": classes}
        )
        mistakes = []
        for each in (each for each in drawn if created and not each.right):
            name, reason = suggest(each)
            mistake = Mistake(analysis=analysis, question_id=each.question_id)
            mistake.question, mistake.expected = each.question, each.expected
            mistake.given = each.given or ""
            if name in classes:
                mistake.suggested, mistake.reason = classes.index(name) + 1, reason
            mistakes.append(mistake)
        Mistake.objects.bulk_create(mistakes)
    return analysis


def get_analysis(project: Project, analysis_id: int) -> Analysis:
    try:
        return Analysis.objects.get(score__release__project=project, pk=analysis_id)
    except Analysis.DoesNotExist:
        raise Refused(f"Project {project.name} has no error analysis {analysis_id}.") from None


def set_classes(analysis: Analysis, names: Sequence[str]) -> Analysis:
    """A name keeps its place, and so its mistakes. An empty one frees its key."""
    names = [clean_text(name.strip(), "A class") for name in names]
    named = [name for name in names if name]
    if not named or len(names) > MAX_CLASSES or len(set(named)) < len(named):
        raise Refused(f"Give between 1 and {MAX_CLASSES} classes, each with a name of its own.")
    keys = [key for key, name in enumerate(names, 1) if name]
    with locked(analysis.score.release.project):
        analysis.refresh_from_db()
        if used := analysis.mistakes.exclude(chosen=None).exclude(chosen__in=keys).first():
            name = analysis.classes[(used.chosen or 0) - 1]
            raise Refused(f"People have chosen “{name}”. Class those mistakes otherwise first.")
        # What was computed for one name says nothing about another.
        pairs = zip(names, analysis.classes, strict=False)
        same = [key for key, (new, old) in enumerate(pairs, 1) if new == old]
        analysis.mistakes.exclude(suggested__in=same).update(suggested=None, reason="")
        analysis.classes = names[: keys[-1]]
        analysis.save(update_fields=["classes"])
    return analysis


def class_mistake(analysis: Analysis, question_id: str, key: int | None, author: User) -> None:
    with locked(analysis.score.release.project):
        analysis.refresh_from_db()
        if key is not None and not dict(enumerate(analysis.classes, 1)).get(key):
            raise Refused(f"This analysis has no class {key}.")
        mistakes = analysis.mistakes.filter(question_id=question_id)
        if not mistakes.update(chosen=key, author=author if key else None):
            raise Refused(f"Question {question_id} is not among this analysis's mistakes.")


def shares(analysis: Analysis) -> list[Share]:
    keys = list(analysis.mistakes.values_list("chosen", "suggested"))
    chosen = Counter(key for key, _ in keys if key)
    suggested = Counter(suggestion for key, suggestion in keys if not key)
    return [
        Share(key, name, chosen[key], suggested[key], chosen[key] / max(chosen.total(), 1))
        for key, name in enumerate(analysis.classes, 1)
        if name
    ]


def confusions(score: Score, count: int = 15) -> list[Confusion]:
    """Over all the score's items, since a tenth holds too few of each pair."""
    items = read_items(score.release.folder, [score.split])
    english = {each["question_id"]: each["source"]["answer"] for each in items if each["source"]}
    pairs: dict[tuple[str, str], Counter[str]] = {}
    for each in read_outcomes(score):
        if each.given and not each.right:
            meant = english.get(each.question_id, "")
            pairs.setdefault((each.expected, each.given), Counter())[meant] += 1
    found = [Confusion(*pair, c.total(), c.most_common(1)[0][0]) for pair, c in pairs.items()]
    return sorted(found, key=lambda each: (-each.items, each))[:count]
