"""The paper's quality audit: random items, half from training and half from test."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from annotation.errors import Refused
from annotation.models import Project, SplitRole
from annotation.models.samples import Audit
from annotation.samples.sampling import MAX_SIZE, draw_sample, population
from annotation.storage.database import locked, mark_changed

DEFAULT_SIZE = 500
ROLES = (SplitRole.TRAINING, SplitRole.TEST)


def draw_audit(project: Project, size: int | None = None, seed: int = 0) -> Audit:
    """Asking for the same audit again opens the existing one."""
    sides = [
        {split: population(split) for split in project.splits.filter(role=role)} for role in ROLES
    ]
    for role, side in zip(ROLES, sides, strict=True):
        if not any(side.values()):
            raise Refused(
                f"An audit takes half of its items from {role} splits, and {project.name} has "
                "none. Import one, change a split's role, or draw a sample of a single split."
            )
    most = min(MAX_SIZE, *(2 * sum(side.values()) for side in sides))
    size = min(DEFAULT_SIZE, most) if size is None else size
    if not 2 <= size <= most:
        raise Refused(f"An audit of {project.name} can have 2 to {most:,} items, not {size:,}.")
    samples = {
        draw_sample(split, share, seed, overlap=0)
        for side, half in zip(sides, apportion(size, [1, 1]), strict=True)
        for split, share in zip(side, apportion(half, list(side.values())), strict=True)
        if share
    }
    with locked(project):
        for same in project.audits.filter(size=size, seed=seed):
            if set(same.samples.all()) == samples:
                return same
        audit = project.audits.create(size=size, seed=seed)
        audit.samples.set(samples)
        mark_changed(project)  # a data card scores it
    return audit


def apportion(total: int, weights: Sequence[int]) -> list[int]:
    """Whole shares that add up to the total, each within one of its exact value."""
    bounds = [total * running // sum(weights) for running in accumulate(weights, initial=0)]
    return [end - start for start, end in pairwise(bounds)]
