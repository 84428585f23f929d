"""The seeds that samples and runs accept."""

from annotation.errors import Refused

MAX_SEED = 2**32 - 1


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise Refused(f"The seed must be between 0 and {MAX_SEED}.")
