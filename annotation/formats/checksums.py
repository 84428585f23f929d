"""What an exported row remembers of itself, so that edits can be told wherever they were made."""

import hashlib
import re
import unicodedata
from typing import NamedTuple, Self

from annotation.errors import Refused

COLUMN = "checksum"
# It starts with a letter, so that no spreadsheet takes it for a number.
_parts = re.compile("c([0-9a-f]{6})([0-9a-f]{12})([a-z])").fullmatch


class Checksum(NamedTuple):
    of_id: str
    of_text: str
    state: str  # its first letter

    @classmethod
    def of(cls, question_id: str, question: str, answer: str, state: str) -> Self:
        return cls(id_digest(question_id), text_digest(question, answer), state[0])

    @classmethod
    def parse(cls, cell: str) -> Self:
        if not (parts := _parts(cell.strip())):
            raise Refused(f"its {COLUMN} is missing or changed; only exported rows can come back")
        return cls(*parts.groups())

    def __str__(self) -> str:
        return "".join(("c", *self))


def id_digest(question_id: str) -> str:
    return _digest(question_id.strip(), 3)


def text_digest(question: str, answer: str) -> str:
    """Spreadsheets trim cells and change line ends, which is no edit."""
    plain = (text.strip().replace("\r\n", "\n").replace("\r", "\n") for text in (question, answer))
    return _digest(unicodedata.normalize("NFC", "\0".join(plain)), 6)


def _digest(text: str, size: int) -> str:
    return hashlib.blake2b(text.encode(), digest_size=size).hexdigest()
