"""Questions in tables and JSON Lines, as people have them."""

import datetime
import gzip
import io
import json
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from annotation.errors import Refused
from annotation.formats import files
from annotation.formats.gqa import Question, lxmert_record
from annotation.formats.photos import read_photos
from annotation.formats.question_files import read_questions
from annotation.formats.tables import table_bytes
from annotation.importing.job import order_import
from annotation.progress import Progress
from tests.builders import file_of, load, run

HEADER = ["question_id", "image_id", "question", "answer"]
ROWS = [["007", "n1", "È rosso, o no?", "sì"], ["12", "34", "Chi?", "lei"]]
CSV = 'question_id,image_id,question,answer\n007,n1,"È rosso, o no?",sì\n12,34,Chi?,lei\n'
TSV = "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS])
XLSX = table_bytes([HEADER, *ROWS], "xlsx")


def read(content, **columns):
    file = file_of(content.encode() if isinstance(content, str) else content, "data")
    return [question for _, question in read_questions(file, Progress(), columns)]


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def workbook(*sheets):
    book = Workbook(write_only=True)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def repacked(change):
    source = zipfile.ZipFile(io.BytesIO(XLSX))
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name in source.namelist():
            member = source.read(name)
            archive.writestr(name, change(member) if "sheet1" in name else member)
    return content.getvalue()


SAME = {
    "csv": CSV,
    "mark and crlf": "\ufeff" + CSV.replace("\n", "\r\n"),
    "semicolons": TSV.replace("\t", ";"),
    "spaces": CSV.replace(",", ", ").replace(",  o", ", o"),
    "header case": TSV.replace("question_id", "Question ID").replace("image_id", "imageId"),
    "title and blanks": "GQA, in Italian\n\n" + CSV.replace("\n", "\n,,,\n"),
    "decomposed": unicodedata.normalize("NFD", CSV),
    "floats": CSV.replace("12,34", "12.0,34.0"),
    "gzip": gzip.compress(CSV.encode(), mtime=0),
    "xlsx": XLSX,
    "gzipped xlsx": gzip.compress(XLSX, mtime=0),
    "numbers on a second sheet": workbook(
        [["Read me"]], [["Title"], [], HEADER, [*ROWS[0], None, "note"], [12, 34.0, "Chi?", "lei"]]
    ),
    "lxmert lines": lines(lxmert_record(*row) for row in ROWS),
    "plain lines": lines(dict(zip(HEADER, row, strict=True)) for row in ROWS),
    "official lines": lines(
        dict(zip(["questionId", "imageId", *HEADER[2:]], row, strict=True)) for row in ROWS
    ),
    "plain json": json.dumps([dict(zip(HEADER, row, strict=True)) for row in ROWS]),
    "lines with other headings and numbers": lines(
        dict(zip(["ID", "img_id", "Question", "ANSWER"], row, strict=True))
        for row in [ROWS[0], [12.0, 34, "Chi?", "lei"]]
    ),
    "lxmert with floats": json.dumps(
        [lxmert_record(*ROWS[0]), lxmert_record(12.0, 34.0, "Chi?", "lei")]
    ),
}
BAD = {
    "line 2: it is not UTF-8": CSV.encode("cp1252"),
    "it is not UTF-8": TSV.encode("utf-16"),
    "line 3: it holds a lone surrogate": CSV.replace("Chi", "\ud800").encode(
        errors="surrogatepass"
    ),
    "line 1: it holds a lone surrogate": lines([lxmert_record("1", "2", "\ud800", "a")] * 2),
    "row 2 cannot be read.*cut off": CSV[:55],
    "row 1 cannot be read; is a quote left open": '"GQA" in Italian\n' + CSV,
    "line 1: question_id is not text": lines([lxmert_record(1e17, *ROWS[0][1:])]),
    "line 1: question is missing": lines([{"id": "1", "image_id": "2", "answer": "sì"}]),
    "row 3 has fewer cells.*cut off": CSV[:-7],
    "row 3 has more cells": CSV.replace("Chi?", "Chi, lei?"),
    "line 2: the file stops in the middle": SAME["plain lines"][:-9],
    "damaged or cut off": XLSX[:-99],
    "row 3: question_id 2.01641E\\+11 was rounded": CSV.replace("12", "2.01641E+11"),
    "row 2: question_id 1.23456789012346e\\+17 was": workbook(
        [HEADER, [123456789012345678, "a", "b", "c"]]
    ),
    "row 3: question_id is empty": CSV.replace("12", ""),
    "row 3: question is longer than 1,000": CSV.replace("Chi?", "a" * 1001),
    "no row names the column answer .*, 'risposta'": CSV.replace("answer", "risposta"),
    "names the column answer twice": CSV.replace("answer", "answer,Answer"),
    "both hold the table": workbook([HEADER, *ROWS], [HEADER]),
    "line 4 is longer than 1 MB": CSV + "a" * 2**20,
    "it has a row of more than 8 MB": repacked(lambda xml: xml.replace(b"Chi?", b"a" * 9_000_000)),
    "not an XLSX workbook": repacked(lambda xml: xml.replace(b'"A3"', b'"ZZZZZZ3"')),
    "cell '_xD800_' holds a lone surrogate": repacked(lambda xml: xml.replace(b"Chi?", b"_xD800_")),
    "record 1: it is nested more than 254": "[" * 1_000_000,
    "nested more than 254": '[{"sent":' + "[" * 30_000 + "]" * 30_000 + "}]",
    "more than 1,048,576 blank lines": SAME["plain lines"] + "\n" * (2**20 + 1),
    "old or password-protected": b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1",
    "it is a web page": "<!DOCTYPE html><html>",
    "line 2: it is not one JSON object": lines([lxmert_record(*ROWS[0])]) + "[" * 99_999 + "\n",
}


@pytest.mark.parametrize("way", SAME)
def test_a_table_reads_the_same_however_it_was_saved(way):
    assert [list(question[:4]) for question in read(SAME[way])] == ROWS


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_table_is_refused_with_its_place_and_cause(cause):
    with pytest.raises(Refused, match=f"^data: .*{cause}"):
        read(BAD[cause])


def test_a_workbooks_cells_are_read_as_they_are_shown():
    cells = [datetime.time(10, 30), datetime.date(2021, 2, 1), 0.1 + 0.2, True, "=a+b", None]
    found = read(workbook([HEADER, *([n, "p", "?", cell] for n, cell in enumerate(cells))]))
    assert [each.answer for each in found] == ["10:30", "2021-02-01", "0.3", "TRUE", "=a+b", ""]


def test_whole_numbers_read_as_their_digits_in_json_and_parquet():
    record = dict(zip(HEADER, [12.0, 34, "Quanti?", 2], strict=True))
    assert read(lines([record])) == [Question("12", "34", "Quanti?", "2")]
    parquet = pytest.importorskip("pyarrow.parquet")
    table = pytest.importorskip("pyarrow").Table.from_pylist([record | {"answer": 2.0}])
    parquet.write_table(table, content := io.BytesIO())
    assert read(content.getvalue()) == read(lines([record]))


def test_what_unpacks_to_far_more_than_its_size_is_refused(monkeypatch):
    monkeypatch.setattr(files, "ALWAYS_UNPACKED_BYTES", 2**20)
    zipped = repacked(lambda xml: xml + b" " * 2**21)
    for content in (zipped, gzip.compress(CSV.encode() + (b" " * 999 + b"\n") * 3000)):
        with pytest.raises(Refused, match="unpacks to more than"):
            read(content)
    with pytest.raises(Refused, match="unpacks to more than"):
        list(read_photos(file_of(zipped), Progress()))


texts = st.text(
    st.sampled_from("='\",;\t\r\n <&")
    | st.characters(exclude_categories=["Cs"], exclude_characters="\0"),
    max_size=12,
)


@settings(max_examples=60)
@given(texts, texts | st.just("_x0041_"), st.sampled_from(["csv", "xlsx"]))
def test_any_text_survives_a_table(question, answer, kind):
    content = table_bytes([HEADER, ["007", "01", question, answer]], kind)
    composed = (unicodedata.normalize("NFC", text) for text in (question, answer))
    assert read(content) == [Question("007", "01", *composed)]
    if kind == "xlsx":
        cells = load_workbook(io.BytesIO(content)).active[2]
        assert {(cell.data_type, cell.number_format) for cell in cells} == {("s", "@")}


@settings(max_examples=300)
@given(st.sampled_from([*SAME, "xml"]), st.floats(0, 1), st.binary(max_size=3))
def test_damage_anywhere_gives_questions_or_a_refusal(way, share, damage):
    def damaged(content):
        content = content.encode() if isinstance(content, str) else content
        at = int(share * len(content))
        return content[:at] + damage + content[at + 1 :]

    try:
        questions = read(repacked(damaged) if way == "xml" else damaged(SAME[way]))
    except Refused as refusal:
        assert str(refusal).startswith("data: ")
    else:
        assert all("".join(question[:4]).encode() for question in questions)


def test_the_preview_shows_a_table_and_the_chosen_columns_import_it(
    empty_project, admin, client_of
):
    file = file_of(CSV.replace("question,answer", "Domanda,Risposta").encode(), "mine.csv")
    client, url = client_of(admin), "/api/projects/gqa/imports/"
    with file.open("rb") as upload:
        assert client.post(f"{url}preview/", {"file": upload}, "multipart").data == {
            "header": ["question_id", "image_id", "Domanda", "Risposta"],
            "rows": ROWS,
            "columns": dict(zip(HEADER, [*HEADER[:2], None, None], strict=True)),
        }
    columns = {"target": {"question": "Domanda", "answer": "risposta"}}
    order = order_import(empty_project, "testdev", {"target": file}, columns=columns)
    assert run(order)["added"]["silver"] == 2


def table(*ids):
    return file_of(table_bytes([HEADER, *([*each.split(), "?", "a"] for each in ids)], "csv"), "t")


def test_ids_that_lost_their_zeros_are_refused_and_those_that_had_none_are_not(empty_project):
    whole = table("00311920 p1", "0311920 p2", "5 p3", "05 p3", "8 009")
    with pytest.raises(Refused, match=r"row 2: question 311920 is 0311920 in t: .*leading zeros"):
        load(empty_project, source=whole, target=table("311920 p2"))
    load(empty_project, source=whole)
    for ids, cause in [
        (["311920 p1"], "question 311920 is 00311920 in the project"),
        (["311920 p1", "311920 p2"], "question 311920 is 0+311920 in the project"),
        (["8 9"], "photo 9 is 009 in the project"),
        (["08 009"], "question 08 is 8 in the project: the earlier import"),
    ]:
        with pytest.raises(Refused, match=f"t: row .: {cause}.*leading zeros"):
            load(empty_project, target=table(*ids))
    assert load(empty_project, target=table("311920 p4", "5 p3")) == {"items": 1, "silver": 2}
