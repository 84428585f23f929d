"""Samples, agreement and who did what."""

from django.db.models import Count

from annotation.measures.reliability import project_agreement
from annotation.models import Project, Role, Sample
from annotation.review import pace
from annotation.samples.sampling import DEFAULT_OVERLAP, DEFAULT_SIZE
from frontend.views.base import Context, SignedInRequest, project_page


@project_page("team", Role.REVIEWER)
def team(request: SignedInRequest, project: Project) -> Context:
    samples = Sample.objects.filter(split__project=project).select_related("split__project")
    reversals = project.reversals.exclude(person=None).select_related("person", "author")
    return {
        "samples": [(sample, pace.sample_tally(sample)) for sample in samples],
        "splits": project.splits.order_by("role", "name"),
        "defaults": {"size": DEFAULT_SIZE, "overlap": DEFAULT_OVERLAP},
        "agreement": project_agreement(project),
        "work": pace.work_by_person(project),
        "reversals": reversals.annotate(count=Count("revisions")).order_by("-pk"),
    }
