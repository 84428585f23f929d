from annotation.models.accounts import Role, User
from annotation.models.batches import Batch
from annotation.models.experiments import Release, Run, Score
from annotation.models.items import CachedTranslation, Details, Item, Silver, Source
from annotation.models.jobs import Job, Worker
from annotation.models.photos import FeatureSet, Photo, SceneGraph
from annotation.models.projects import Project, Split, SplitRole
from annotation.models.review import Flag, Lease, Revision, Route

__all__ = [
    "Batch",
    "CachedTranslation",
    "Details",
    "FeatureSet",
    "Flag",
    "Item",
    "Job",
    "Lease",
    "Photo",
    "Project",
    "Release",
    "Revision",
    "Role",
    "Route",
    "Run",
    "SceneGraph",
    "Score",
    "Silver",
    "Source",
    "Split",
    "SplitRole",
    "User",
    "Worker",
]
