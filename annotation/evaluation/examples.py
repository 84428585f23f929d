"""What a model learns from and is asked."""

import random
from collections.abc import Sequence
from typing import NamedTuple

from annotation.errors import Refused


class Example(NamedTuple):
    question_id: str
    image_id: str
    question: str
    answer: str


def hold_back(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """Divide examples into training and validation, which gets a tenth of the photos."""
    photos = sorted({example.image_id for example in examples})
    if len(photos) < 2:
        raise Refused(
            "Training needs questions about at least two photos, "
            "because some photos are held back to choose the best epoch."
        )
    held = set(random.Random(seed).sample(photos, max(1, len(photos) // 10)))
    return (
        [example for example in examples if example.image_id not in held],
        [example for example in examples if example.image_id in held],
    )
