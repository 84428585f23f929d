from annotation.models import checks, fixes, lookups
from annotation.models.accounts import Role, User
from annotation.models.analyses import Analysis, Mistake, Sighting
from annotation.models.batches import Batch
from annotation.models.experiments import Release, Run, Score
from annotation.models.items import CachedTranslation, Details, Item, ShelfWrite, Silver, Source
from annotation.models.jobs import Chunk, Job, Worker
from annotation.models.photos import FeatureSet, ObjectLabels, Photo, SceneGraph
from annotation.models.projects import Project, Split, SplitRole
from annotation.models.review import FlagReason, Notice, Reversal, Revision, Route, State, Verdict
from annotation.models.rules import AcceptedCollision, AnswerRule, RuleChange
from annotation.models.samples import Audit, Lease, Sample, SampleItem
from annotation.models.tunings import Tuning

__all__ = [
    "AcceptedCollision",
    "Analysis",
    "AnswerRule",
    "Audit",
    "Batch",
    "CachedTranslation",
    "Chunk",
    "Details",
    "FeatureSet",
    "FlagReason",
    "Item",
    "Job",
    "Lease",
    "Mistake",
    "Notice",
    "ObjectLabels",
    "Photo",
    "Project",
    "Release",
    "Reversal",
    "Revision",
    "Role",
    "Route",
    "RuleChange",
    "Run",
    "Sample",
    "SampleItem",
    "SceneGraph",
    "Score",
    "ShelfWrite",
    "Sighting",
    "Silver",
    "Source",
    "Split",
    "SplitRole",
    "State",
    "Tuning",
    "User",
    "Verdict",
    "Worker",
    "checks",
    "fixes",
    "lookups",
]
