"""A revision stores its label, which must follow its English and the words for yes and no."""

from django.db.models import Exists, OuterRef, QuerySet

from annotation.chunking import chunks
from annotation.models import Batch, Project, Revision, Source
from annotation.storage.texts import revisions_in


def relabel_project(project: Project) -> None:
    _relabel(project, revisions_in(project))


def relabel_after_english(batch: Batch) -> None:
    """Call as the batch is published or undone. Gold may have come before its English."""
    english = Source.including_pending.filter(batch=batch, item=OuterRef("item"))
    _relabel(batch.project, Revision.objects.exclude(batch=batch).filter(Exists(english)))


def _relabel(project: Project, revisions: QuerySet[Revision]) -> None:
    forms = project.answer_forms
    for pks in chunks(list(revisions.values_list("pk", flat=True)), 1000):
        some, changed = list(Revision.objects.filter(pk__among=pks)), []
        sources = Source.objects.filter(item__among=[each.item_id for each in some])
        english_of = dict(sources.values_list("item", "answer"))
        for each in some:
            english, before = english_of.get(each.item_id, ""), (each.canonical, each.disagrees)
            each.canonical = forms.canonical(each.answer, english, each.question)
            if each.batch_id or each.disagrees:  # a person may have looked again, and kept it
                each.disagrees = forms.disagrees(each.question, each.answer, english)
            if (each.canonical, each.disagrees) != before:
                changed.append(each)
        Revision.objects.bulk_update(changed, ["canonical", "disagrees"])
