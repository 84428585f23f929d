"""A JSON list or object of records, or JSON Lines, read as a stream."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import ijson
import orjson

from annotation.errors import Refused

Record = TypeVar("Record")
MAX_LINE_BYTES = 1024**2

_SURROGATE = re.compile(rb"\\u[dD][89abAB]")
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89ab]..)", re.IGNORECASE)


class _StrictSurrogates:
    """The parser turns a lone high surrogate into `?` silently, but rejects a lone low one."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream

    def read(self, size: int) -> bytes:
        chunk = bytearray(self.stream.read(size))
        # Never stop inside an escape, or between the two halves of a pair.
        while b"\\" in chunk[-12:] and (more := self.stream.read(64)):
            chunk += more
        if _SURROGATE.search(chunk):
            return _ESCAPES.sub(lambda match: rb"\udc00" if match[1] else match[0], bytes(chunk))
        return bytes(chunk)


def read_records(
    stream: io.BufferedReader, parse: Callable[[str | None, Any], Record]
) -> Iterator[tuple[int, Record]]:
    """Number and parse each record. `parse` gets its key (None in a list) and its value."""
    entries = _entries(stream)
    number = 1
    try:
        for key, value in entries:
            yield number, parse(key, value)
            number += 1
    except Refused as error:
        raise Refused(f"record {number:,}: {error}") from None
    except UnicodeDecodeError:
        raise Refused(f"record {number:,}: it holds a lone surrogate") from None
    except ijson.JSONError as error:
        raise Refused(f"record {number:,}: {_explain(str(error))}") from None


def read_lines(stream: io.BufferedReader, parse: Callable[[Any], Record]) -> Iterator[Record]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_LINE_BYTES), b""), 1):
        try:
            if len(line) == MAX_LINE_BYTES:
                raise Refused("it is longer than 1 MB")
            if text := line.decode("utf-8-sig").strip():
                yield parse(orjson.loads(text))
        except Refused as error:
            raise Refused(f"line {number:,}: {error}") from None
        except UnicodeDecodeError:
            raise Refused(f"line {number:,}: {_explain('UTF8')}") from None
        except orjson.JSONDecodeError as error:
            raise Refused(f"line {number:,}: it is not one JSON object ({error.msg})") from None


def _entries(stream: io.BufferedReader) -> Iterator[tuple[str | None, Any]]:
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    start = stream.peek().lstrip()[:2]
    source = _StrictSurrogates(stream)
    if not start:
        raise Refused("it is empty")
    if b"\0" in start or start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise Refused("it is not UTF-8; save it again as UTF-8")
    if start.startswith(b"["):
        return ((None, value) for value in ijson.items(source, "item", use_float=True))
    if start.startswith(b"{"):
        return ijson.kvitems(source, "", use_float=True)
    raise Refused("it is not a JSON list or object")


def _explain(parser_message: str) -> str:
    if "UTF8" in parser_message:
        return "the text is not UTF-8; save the file again as UTF-8"
    if "premature EOF" in parser_message:
        return "the file stops in the middle; is the download cut off?"
    cause = re.search(r"error: ([^\n\\]+)", parser_message)
    return f"it is not valid JSON ({cause[1].rstrip('.') if cause else parser_message})"
