"""The steps from import to score, and how far a project has come with each."""

from typing import NamedTuple

from django.contrib.humanize.templatetags.humanize import intcomma
from django.utils.translation import gettext, ngettext, pgettext

from annotation.answers.clusters import Cluster, all_clusters, find_clusters
from annotation.measures.counts import SplitStats
from annotation.models import Project, Role, Run, Sample, Score, SplitRole, User
from annotation.review import pace
from annotation.translating.translations import with_english_answers
from frontend.templatetags.vaglio import percent


class Step(NamedTuple):
    anchor: str
    name: str
    page: str
    role: str
    done: bool
    status: str
    action: str
    can_wait: bool = False


def project_steps(
    project: Project, splits: dict[str, SplitStats], tally: pace.Tally, user: User
) -> list[Step]:
    items = sum(split.items for split in splits.values())
    untranslated = sum(split.untranslated for split in splits.values())
    samples = Sample.objects.filter(split__project=project)
    sampled, reviewing = samples.count(), samples.filter(is_open=True).exists()
    release = project.releases.first()
    current = release is not None and release.version == project.version
    run = Run.objects.filter(release__project=project).first()
    tests = [name for name, split in splits.items() if split.role == SplitRole.TEST]
    scores = Score.objects.filter(
        run=run, split__in=tests, sampled=True, kind="run", inflected=False
    ).order_by("against", "-pk")
    score = scores.first() if run else None
    # An admin can go on without second opinions, since one person must be able to finish alone.
    to_review = tally.left if user.is_admin else tally.wanted
    clusters = all_clusters(project)
    to_normalise = len(find_clusters(clusters))
    answers_to_do = ngettext("%s answer to do", "%s answers to do", to_normalise)
    normalise = ngettext("Normalise %s answer", "Normalise %s answers", to_normalise)
    gold = {"gold": intcomma(tally.gold), "total": intcomma(tally.total)}
    released = gettext("Release %s") if current else gettext("Release %s, outdated")
    return [
        Step(
            "import",
            pgettext("step", "Import"),
            "data",
            Role.ADMIN,
            items > 0,
            ngettext("%s item", "%s items", items) % intcomma(items),
            gettext("Import questions"),
        ),
        Step(
            "translate",
            pgettext("step", "Translate"),
            "translation",
            Role.ADMIN,
            *_to_translate(items, untranslated, _english_answers(project, clusters)),
        ),
        Step(
            "normalise",
            pgettext("step", "Normalise"),
            "answers",
            Role.REVIEWER,
            bool(clusters) and not to_normalise,
            answers_to_do % intcomma(to_normalise)
            if to_normalise or not clusters
            else gettext("Nothing left"),
            normalise % intcomma(to_normalise),
            # It never holds up a team that has gone on to reviewing.
            can_wait=bool(clusters) and sampled > 0,
        ),
        Step(
            "sample",
            pgettext("step", "Sample"),
            "team",
            Role.ADMIN,
            sampled > 0,
            ngettext("%s drawn", "%s drawn", sampled) % sampled
            if sampled
            else gettext("None drawn"),
            gettext("Draw a sample to validate"),
        ),
        Step(
            "review",
            pgettext("step", "Review"),
            "review",
            Role.ANNOTATOR,
            (items > 0 and not to_review) or (sampled > 0 and not reviewing),
            gettext("%(gold)s of %(total)s gold") % gold,
            gettext("Review items"),
        ),
        Step(
            "release",
            pgettext("step", "Release"),
            "releases",
            Role.ADMIN,
            current,
            released % release.pk if release else gettext("None yet"),
            gettext("Cut a release"),
        ),
        Step(
            "train",
            pgettext("step", "Train"),
            "models",
            Role.ADMIN,
            run is not None,
            gettext("Run %s") % run.pk if run else gettext("No run yet"),
            gettext("Train a model"),
        ),
        Step(
            "evaluate",
            pgettext("step", "Evaluate"),
            "models",
            Role.ADMIN,
            score is not None,
            _in_words(score) if score else gettext("No test score yet"),
            gettext("Score the model"),
        ),
    ]


def _to_translate(items: int, untranslated: int, in_english: int) -> tuple[bool, str, str]:
    """An import such as xGQA translates the questions, and leaves the answers in English."""
    if untranslated or not items:
        left, status = untranslated, gettext("%s to translate")
        action = ngettext("Translate %s item", "Translate %s items", left)
    elif left := in_english:
        status = ngettext("%s answer is still in English", "%s answers are still in English", left)
        action = ngettext("Translate %s answer", "Translate %s answers", left)
    else:
        return True, gettext("Nothing left"), ""
    return False, status % intcomma(left), action % intcomma(left)


def _english_answers(project: Project, clusters: list[Cluster]) -> int:
    """They are counted only where an untranslated yes gives them away."""
    suspect = any("yes" in cluster.forms for cluster in clusters)
    return with_english_answers(project).count() if suspect else 0


def _in_words(score: Score) -> str:
    return gettext("%(accuracy)s of %(total)s on %(split)s, against %(against)s") % {
        "accuracy": percent(score.accuracy),
        "total": intcomma(score.total),
        "split": score.split,
        "against": score.against,
    }
