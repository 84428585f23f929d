"""Reads XLSX as a stream.

openpyxl, even read-only, and python-calamine keep a sheet's texts or rows in memory as objects:
over 100 MB for 100,000 rows, where GQA's training split has 943,000. See docs/formats.md.
"""

import re
import zipfile
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cache, partial
from typing import IO, Any
from xml.etree.ElementTree import Element, ParseError, XMLPullParser

from annotation.errors import Refused
from annotation.formats.archives import DAMAGED_ZIP, open_zip
from annotation.formats.sheets import Rows, Sheet

MAX_ELEMENT_BYTES = 8 * 1024**2
MAX_TEXT_BYTES = 256 * 1024**2
MAX_COLUMNS = 16_384
DATE_FORMATS = {*range(14, 23), 45, 46, 47}
_escape = re.compile("_x([0-9A-Fa-f]{4})_")
_literals = re.compile(r'"[^"]*"|\[[^]]*\]|\\.')


def workbook_sheets(file: IO[bytes]) -> list[Sheet]:
    with _explained():
        archive = open_zip(file)
        if "xl/workbook.xml" not in archive.namelist():
            raise Refused("it is a zip file but no XLSX workbook; unpack it, or save it as XLSX")
        book = _Workbook(archive)
        return [
            Sheet(name, rows := partial(book.rows, member), rows) for name, member in book.sheets()
        ]


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (*DAMAGED_ZIP, ParseError, LookupError, OverflowError, StopIteration):
        raise Refused("it is not an XLSX workbook, or it is damaged or cut off") from None


class _Workbook:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.members: dict[str, str] = {}  # by id, and by kind
        for link in self._children("xl/_rels/workbook.xml.rels", "Relationships"):
            target = link.attrib["Target"]
            member = target[1:] if target.startswith("/") else f"xl/{target}"
            self.members[link.attrib["Id"]] = member
            self.members[link.attrib["Type"].rpartition("/")[2]] = member
        self.dates = self._date_styles(self.members["styles"]) if "styles" in self.members else ()
        # Shared texts are read as far as they are needed, and packed end to end.
        self.unread = self._children(self.members.get("sharedStrings", ""), "sst")
        self.texts, self.ends = bytearray(), array("I", [0])

    def sheets(self) -> Iterator[tuple[str, str]]:
        for sheet in self._children("xl/workbook.xml", "sheets"):
            link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
            if sheet.get("state", "visible") == "visible":
                yield sheet.attrib["name"], self.members[link]

    def rows(self, member: str) -> Rows:
        number = 0
        with _explained():
            for row in self._children(member, "sheetData"):
                number = int(row.get("r", number + 1))
                cells: list[str] = []
                for cell in row:
                    if place := cell.get("r"):
                        if not len(cell):
                            continue  # it has only a style
                        cells += [""] * (_column(place.rstrip("0123456789")) - len(cells))
                    cells.append(self._text(cell) if len(cell) else "")
                yield number, cells

    def _text(self, cell: Element) -> str:
        kind, namespace = cell.get("t", "n"), cell.tag[:-1]
        value = cell.findtext(f"{namespace}v")
        if kind == "s" and value:
            text = self._shared_text(int(value))
        elif kind == "inlineStr":
            text = _joined(cell[-1])
        elif (kind == "e" or not value) and kind != "str" and (f := cell.findtext(f"{namespace}f")):
            text = f"={f}"  # text that was taken for a formula, and so has no result
        elif kind == "n" and value:
            text = _date(float(value)) if cell.get("s") in self.dates else f"{float(value):.15g}"
        elif kind == "b":
            text = "TRUE" if value == "1" else "FALSE"
        else:
            text = value or ""
        return _unescaped(text) if "_x" in text else text

    def _shared_text(self, index: int) -> str:
        while len(self.ends) < index + 2:
            self.texts += _joined(next(self.unread)).encode()
            self.ends.append(len(self.texts))
            if len(self.texts) > MAX_TEXT_BYTES:
                raise Refused(f"it holds more than {MAX_TEXT_BYTES // 1024**2} MB of text")
        return self.texts[self.ends[index] : self.ends[index + 1]].decode()

    def _date_styles(self, member: str) -> set[str]:
        formats = DATE_FORMATS | {
            int(each.attrib["numFmtId"])
            for each in self._children(member, "numFmts")
            if set(_literals.sub("", each.attrib["formatCode"]).lower()) & set("dmyh")
        }
        styles = enumerate(self._children(member, "cellXfs"))
        return {str(index) for index, each in styles if int(each.get("numFmtId", 0)) in formats}

    def _children(self, member: str, tag: str) -> Iterator[Element]:
        """Those of the first element with this tag, each forgotten once it is read."""
        parser: Any = XMLPullParser(["start", "end"])
        parent, child, held = None, None, 0
        with self.archive.open(member) as file:
            while piece := file.read(16 * 1024):
                if (held := held + len(piece)) > MAX_ELEMENT_BYTES:
                    raise Refused(f"it has a row of more than {MAX_ELEMENT_BYTES // 1024**2} MB")
                parser.feed(piece)
                for _, element in parser.read_events():
                    if parent is None:
                        parent = element if element.tag.endswith(f"}}{tag}") else None
                    elif element is parent:
                        return
                    elif child is None:
                        child = element
                    elif element is child:
                        yield element
                        parent.clear()
                        child, held = None, 0
        parser.close()


def _joined(text: Element) -> str:
    """A text may be in runs of several styles. Its phonetic hints are no part of it."""
    if len(text) == 1 and not len(text[0]):
        return text[0].text or ""
    runs = (part for part in text if part.tag.endswith(("}t", "}r")))
    return "".join(
        piece.text or "" for run in runs for piece in run.iter() if piece.tag[-2:] == "}t"
    )


def _unescaped(text: str) -> str:
    units = _escape.sub(lambda code: chr(int(code[1], 16)), text)
    try:
        return units.encode("utf-16", "surrogatepass").decode("utf-16")
    except UnicodeError:
        raise Refused(f"the cell '{text[:50]}' holds a lone surrogate") from None


@cache
def _column(letters: str) -> int:
    index = 0
    for letter in letters[:4]:
        index = index * 26 + ord(letter) - ord("A") + 1
    if not 0 < index <= MAX_COLUMNS:
        raise ValueError(letters)
    return index - 1


def _date(days: float) -> str:
    moment = datetime(1899, 12, 30) + timedelta(seconds=round(days * 86_400))
    return f"{moment:%H:%M}" if 0 <= days < 1 else f"{moment:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
