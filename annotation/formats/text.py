"""What may be stored as an id or a text, whether it comes from a file or from the editor."""

import re
import unicodedata

from annotation.errors import Refused
from annotation.messages import gettext

MAX_ID_LENGTH = 200
MAX_TEXT_LENGTH = 1000

# PostgreSQL cannot hold NUL, and UTF-8 cannot hold half a surrogate pair.
_unstorable = re.compile("[\0\ud800-\udfff]").search


def clean_text(value: object, name: str, limit: int = MAX_TEXT_LENGTH) -> str:
    if type(value) is not str:
        raise Refused(f"{name} is missing" if value is None else f"{name} is not text")
    if len(value) > limit:
        message = gettext("%(name)s is longer than %(limit)s characters")
        raise Refused(message % {"name": name, "limit": f"{limit:,}"})
    if value.isascii() and "\0" not in value:
        return value
    if _unstorable(value):
        raise Refused(f"{name} holds a NUL character or a lone surrogate")
    return unicodedata.normalize("NFC", value)


def number_as_text(value: object) -> object:
    """A whole number gives its digits, unless it may have been rounded. All else stays as it is."""
    if type(value) is float and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    return str(value) if type(value) is int else value


def clean_id(value: object, name: str) -> str:
    if type(value) is str and value.isascii() and value.isalnum() and len(value) <= MAX_ID_LENGTH:
        return value
    text = clean_text(value if type(value) is str else number_as_text(value), name, MAX_ID_LENGTH)
    if not text.strip():
        raise Refused(f"{name} is empty")
    return text
