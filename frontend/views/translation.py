"""Translating, measuring the translations, and learning from their corrections."""

from django.urls import path

from annotation.measures import quality
from annotation.measures.counts import project_stats
from annotation.models import Job, Project, Role
from annotation.samples import audits
from annotation.translating import proposals, tunings
from annotation.translating.translations import with_english_answers
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("translation", Role.ADMIN)
def translation(request: SignedInRequest, project: Project) -> Context:
    splits = project_stats(project)
    samples = quality.random_samples(project)
    key = request.GET.get("sample") or (samples and samples[0].key)
    waiting, after = proposals.waiting_proposal(project), request.GET.get("after", "")
    return {
        "splits": splits,
        "untranslated": sum(split.untranslated for split in splits.values()),
        "english_answers": with_english_answers(project).count(),
        "unfinished": project.jobs.filter(
            kind__in=[Job.Kind.TRANSLATE, Job.Kind.TUNE],
            state__in=[Job.State.WAITING, Job.State.RUNNING],
        ),
        "proposal": waiting
        and proposals.describe(waiting, int(after[:18]) if after.isdecimal() else 0),
        "samples": samples,
        "report": key and quality.quality_report(project, quality.get_random_sample(project, key)),
        "audit_size": audits.DEFAULT_SIZE,
        "can_audit": {split.role for split in splits.values()}.issuperset(audits.ROLES),
        "supply": tunings.supply(project),
        "base_model": tunings.base_model(project, None, None)[0],
        "tunings": project.tunings.all(),
    }


routes = [path("translation/", translation, name="translation")]
