"""Which texts hold a word, or a part of one."""

import re
from collections.abc import Hashable, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from annotation.language.folding import fold

T = TypeVar("T", bound=Hashable)
END = "\0"  # no stored text holds it


class Codes(dict[T, int]):
    """Numbers values in the order in which they are first met."""

    def __missing__(self, value: T) -> int:
        self[value] = len(self)
        return self[value]

    def of(self, values: Sequence[T]) -> NDArray[np.int32]:
        return np.fromiter(map(self.__getitem__, values), np.int32, len(values))


class WordIndex(NamedTuple):
    vocabulary: str  # folded, each word followed by END
    word_ends: NDArray[np.int32]  # in the vocabulary
    uses: NDArray[np.int32]  # of each word
    rows: NDArray[np.uint16]  # the texts that hold the first word, then the second...
    size: int

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        codes: Codes[str] = Codes({END: 0})
        tokens = codes.of(f" {END} ".join(texts).split())
        rows = np.cumsum(tokens == 0, dtype=np.uint16)
        uses = np.bincount(tokens, minlength=1).astype(np.int32)
        # NumPy sorts numbers of 16 bits in linear time.
        by_word = np.argsort(tokens.astype(np.min_scalar_type(len(codes))), kind="stable")
        words = [f"{word}{END}" for word in map(fold, codes)][1:]
        ends = np.cumsum(list(map(len, words)), dtype=np.int32)
        return cls("".join(words), ends, uses[1:], rows[by_word[uses[0] :]], len(texts))

    def rows_with(self, part: str) -> NDArray[np.bool_]:
        found = np.zeros(self.size, bool)
        rest_of_word = re.finditer(f"{re.escape(part)}[^{END}]*", self.vocabulary)
        if END not in part and (starts := [match.start() for match in rest_of_word]):
            words = np.zeros(len(self.uses), bool)
            words[np.searchsorted(self.word_ends, starts, side="right")] = True
            found[self.rows[np.repeat(words, self.uses)]] = True
        return found
