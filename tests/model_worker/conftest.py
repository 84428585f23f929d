import pytest

from annotation.evaluation.experiments import order_training
from annotation.models import Run
from tests.builders import english, features, italian, load, run

BRIEF = {"max_epochs": 2, "width": 16, "feed_forward_width": 16}


@pytest.fixture
def trainable(project):
    """Training photos p3 to p12 have features and p13 has none; so too the test photos p1, p2."""
    load(
        project,
        "train",
        source=english(33, 7),
        target=italian(33, 7),
        features=features("p1", *(f"p{n}" for n in range(3, 13))),
    )
    return project


@pytest.fixture
def brief_run(trainable):
    def train(settings=(), **options):
        order = order_training(trainable, ["train"], settings=BRIEF | dict(settings), **options)
        return Run.objects.get(pk=run(order)["run"])

    return train
