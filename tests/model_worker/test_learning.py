"""The small recipe really learns, through the same jobs that users start."""

import pytest

from annotation.demo.project import ensure_demo
from annotation.evaluation.experiments import order_evaluation, order_training
from annotation.models import Project
from annotation.progress import Progress
from tests import needs
from tests.builders import (
    load,
    run,
)

pytestmark = [pytest.mark.slow, pytest.mark.once]


def accuracy(project, **options):
    return run(order_evaluation(project, "test", **options))["accuracy"]


def test_it_beats_the_majority_by_ten_points_on_unseen_real_photos(empty_project):
    records = needs.real_json("it/testdev.json.gz")
    unseen = set(sorted({record["img_id"] for record in records})[::5])
    load(empty_project, "test", target=[record for record in records if record["img_id"] in unseen])
    load(
        empty_project,
        "train",
        target=[record for record in records if record["img_id"] not in unseen],
        features=needs.real_data() / "features/testdev_obj36.tsv.gz",
    )
    # Four of the recipe's seven epochs clear the margin. The demo gets the whole recipe.
    trained = run(order_training(empty_project, ["train"], settings={"max_epochs": 4}))["run"]
    assert (
        accuracy(empty_project, run=trained) >= accuracy(empty_project, baseline="majority") + 0.10
    )


def test_it_learns_the_demo_by_looking(empty_project):
    ensure_demo(Progress())
    demo = Project.objects.get(name="demo", synthetic=True)
    seeing, blind = (
        run(order_training(demo, ["train"], blind=each))["run"] for each in (False, True)
    )
    assert accuracy(demo, run=seeing) >= 0.9
    assert accuracy(demo, run=blind) < 0.5
