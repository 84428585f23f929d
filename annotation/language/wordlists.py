"""Word lists, kept as TOML files of space-separated words beside the code that reads them."""

import tomllib
from pathlib import Path


def word_lists(path: Path) -> dict[str, frozenset[str]]:
    lists = tomllib.loads(path.read_text(encoding="utf-8"))
    return {name: frozenset(words.split()) for name, words in lists.items()}


def pairs(words: frozenset[str]) -> dict[str, str]:
    """The entries of a list that is written `uomo:uomini`."""
    return {first: second for first, _, second in (word.partition(":") for word in words)}
