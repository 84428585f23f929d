"""Writes XLSX as a stream, so that a download begins at once.

XlsxWriter and openpyxl write no byte of the zip until they have had the last row.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from string import ascii_uppercase

from annotation.chunking import chunks
from annotation.formats.archives import Streamed, zip_stream
from annotation.formats.sheets import Row

MAX_ROWS = 1_048_576  # of a sheet, its header included
WIDTH, QUESTION_WIDTH = 20, 70

_XML = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f"{_SCHEMAS}/spreadsheetml/2006/main"
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPES = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_SHEET = "worksheets/sheet1.xml"
# What XML cannot hold or would change, and text that looks like the escape for it.
_special = re.compile("[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


def _links(**targets: str) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{_LINKS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}</Relationships>'


_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPES}.sheet.main+xml"/>'
    f'<Override PartName="/xl/{_SHEET}" ContentType="{_TYPES}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPES}.styles+xml"/></Types>',
    "_rels/.rels": _links(officeDocument="xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _links(worksheet=_SHEET, styles="styles.xml"),
    "xl/workbook.xml": f'<workbook xmlns="{_MAIN}" xmlns:r="{_LINKS}">'
    "<bookViews><workbookView/></bookViews>"
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="worksheet"/></sheets></workbook>',
    # Style 1 is the number format "text", so that what is typed later stays text too. 2 is bold.
    "xl/styles.xml": f'<styleSheet xmlns="{_MAIN}"><fonts count="2">'
    '<font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill>'
    '<fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>'
    "</styleSheet>",
}


def xlsx_stream(rows: Iterable[Row]) -> Iterator[bytes]:
    """One sheet of at most 26 columns, whose first row stays in view."""
    parts = [Streamed(name, [f"{_XML}{xml}".encode()]) for name, xml in _PARTS.items()]
    sheet = Streamed(f"xl/{_SHEET}", map(str.encode, _sheet(iter(rows))))
    return zip_stream([*parts, sheet], zip64=False)  # spreadsheet programs are wary of zip64


def _sheet(rows: Iterator[Row]) -> Iterator[str]:
    header = next(rows)
    widths = [QUESTION_WIDTH if name.endswith("question") else WIDTH for name in header]
    columns = "".join(
        f'<col min="{n}" max="{n}" width="{width}" style="1" customWidth="1"/>'
        for n, width in enumerate(widths, 1)
    )
    yield (
        f'{_XML}<worksheet xmlns="{_MAIN}"><sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
    )
    for chunk in chunks(enumerate(chain([header], rows), 1), 1000):
        yield "".join(_row(number, row) for number, row in chunk)
    yield "</sheetData></worksheet>"


def _row(number: int, row: Row) -> str:
    rest = f'{number}" s="{2 if number == 1 else 1}" t="inlineStr"><is><t xml:space="preserve">'
    cells = [
        f'<c r="{ascii_uppercase[index]}{rest}{_special.sub(_escaped, text)}</t></is></c>'
        for index, text in enumerate(row)
    ]
    return f'<row r="{number}">{"".join(cells)}</row>'


def _escaped(special: re.Match[str]) -> str:
    return _ENTITIES.get(special[0]) or f"_x{ord(special[0]):04X}_"
