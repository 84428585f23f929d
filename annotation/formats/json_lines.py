"""JSON Lines: one record to a line."""

from collections.abc import Callable, Iterator
from typing import IO, Any, TypeVar

import orjson

from annotation.errors import Refused
from annotation.formats.files import CUT_OFF, NOT_UTF8, bounded_lines

Record = TypeVar("Record")
MAX_LINE_MB = 1


def read_lines(stream: IO[bytes], parse: Callable[[Any], Record]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(bounded_lines(stream, MAX_LINE_MB), 1):
        try:
            if text := line.decode().removeprefix("\ufeff").strip():
                yield number, parse(orjson.loads(text))
        except Refused as error:
            raise Refused(f"line {number:,}: {error}") from None
        except UnicodeDecodeError:
            raise Refused(f"line {number:,}: {NOT_UTF8}") from None
        except orjson.JSONDecodeError as error:
            raise Refused(f"line {number:,}: {_explain(error, line)}") from None


def _explain(error: orjson.JSONDecodeError, line: bytes) -> str:
    if "surrogate" in error.msg:
        return "it holds a lone surrogate"
    if not line.endswith((b"\n", b"}")):
        return CUT_OFF
    return f"it is not one JSON object ({error.msg})"
