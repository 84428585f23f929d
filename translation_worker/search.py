"""What the engine asks of a library that runs the network."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Protocol

from translation_worker.tokenizing import Codec, Tokens


class Request(NamedTuple):
    """The decoder is made to write `start`, and may add `limit` tokens, counting the end."""

    source: Tokens
    start: Tokens
    limit: int


class Found(NamedTuple):
    """The tokens between the start and the end, and their mean log probability."""

    tokens: Tokens
    score: float


class Search(Protocol):
    codec: Codec
    device: str
    description: str
    unknown: int | None
    beams: int
    batch_tokens: int
    """Source tokens in a batch, times the number of beams."""

    def run(self, batches: Sequence[list[Request]], beams: int) -> Iterator[list[Found | None]]:
        """Each batch's results, in order. None stands for an output that did not end."""

    def log_probabilities(self, source: Tokens, targets: list[Tokens]) -> list[list[float]]:
        """For each translation of the source, those of its tokens and then of its end."""
