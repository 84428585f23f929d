"""A JSON list or object of records, read as a stream."""

import codecs
import io
import re
from collections.abc import Callable, Iterator
from itertools import repeat
from typing import Any, TypeVar

import ijson

from annotation.errors import Refused
from annotation.formats.files import CUT_OFF, NOT_UTF8
from annotation.formats.nesting import depth_after

Record = TypeVar("Record")
MAX_RECORD_MB = 1  # the largest of GQA's are a tenth of that

_SURROGATE = re.compile(rb"\\u[dD][89abAB]")
_ESCAPES = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89ab]..)", re.IGNORECASE)


class _Source:
    """What the parser reads from."""

    def __init__(self, stream: io.BufferedReader) -> None:
        self.stream = stream
        self.in_record = 0  # bytes
        self.depth = 0

    def read(self, size: int) -> bytes:
        if self.in_record > MAX_RECORD_MB * 1024**2:
            raise Refused(f"it is larger than {MAX_RECORD_MB} MB, so it cannot be one record")
        chunk = bytearray(self.stream.read(size))
        # Never stop inside an escape, or between the two halves of a pair.
        while b"\\" in chunk[-12:] and (more := self.stream.read(64)):
            chunk += more
        self.in_record += len(chunk)
        self.depth = depth_after(chunk, self.depth)
        # The parser turns a lone high surrogate into `?` silently, but rejects a lone low one.
        if _SURROGATE.search(chunk):
            return _ESCAPES.sub(lambda match: rb"\udc00" if match[1] else match[0], bytes(chunk))
        return bytes(chunk)


def read_records(
    stream: io.BufferedReader, parse: Callable[[str | None, Any], Record]
) -> Iterator[tuple[int, Record]]:
    """Number and parse each record. `parse` gets its key (None in a list) and its value."""
    source = _Source(stream)
    entries = _entries(source)
    number = 1
    try:
        for key, value in entries:
            yield number, parse(key, value)
            number += 1
            source.in_record = source.depth = 0
    except Refused as error:
        raise Refused(f"record {number:,}: {error}") from None
    except UnicodeDecodeError:
        raise Refused(f"record {number:,}: it holds a lone surrogate") from None
    except ijson.JSONError as error:
        raise Refused(f"record {number:,}: {_explain(str(error))}") from None


def _entries(source: _Source) -> Iterator[tuple[str | None, Any]]:
    stream = source.stream
    if stream.peek().startswith(codecs.BOM_UTF8):
        stream.read(len(codecs.BOM_UTF8))
    start = stream.peek().lstrip()[:2]
    if not start:
        raise Refused("it is empty")
    if b"\0" in start or start in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        raise Refused(NOT_UTF8)
    if start.startswith(b"["):
        return zip(repeat(None), ijson.items(source, "item", use_float=True))
    if start.startswith(b"{"):
        return ijson.kvitems(source, "", use_float=True)
    raise Refused("it is not a JSON list or object")


def _explain(parser_message: str) -> str:
    if "UTF8" in parser_message:
        return "the text is not UTF-8; save the file again as UTF-8"
    if "premature EOF" in parser_message:
        return CUT_OFF
    cause = re.search(r"error: ([^\n\\]+)", parser_message)
    return f"it is not valid JSON ({cause[1].rstrip('.') if cause else parser_message})"
