"""Marks text for translation in modules that may not import Django.

It stays English unless a web request has lent its translator, so commands and jobs never see
another language.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_translator: ContextVar[Callable[[str], str]] = ContextVar("translator", default=str)


def gettext(text: str) -> str:
    return _translator.get()(text)


def gettext_noop(text: str) -> str:
    """For text that is made once, and translated each time that it is shown."""
    return text


@contextmanager
def translated_by(translator: Callable[[str], str]) -> Iterator[None]:
    token = _translator.set(translator)
    try:
        yield
    finally:
        _translator.reset(token)
