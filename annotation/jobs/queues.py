from enum import StrEnum, auto


class Queue(StrEnum):
    """Each has a worker of its own, so that short work never waits behind hours of training."""

    DATA = auto()
    TRANSLATE = auto()
    TRAIN = auto()
    PREDICT = auto()
