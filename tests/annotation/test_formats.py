import gzip
import io
import json
import unicodedata
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from annotation.errors import Refused
from annotation.formats.files import open_input
from annotation.formats.gqa import Question, lxmert_record, parse_question
from annotation.formats.json_records import read_records
from annotation.formats.photos import read_photos
from annotation.formats.region_tsv import read_regions
from annotation.progress import Progress
from tests.builders import features, file_of, photos

RECORD = lxmert_record("007", "n1", "È rosso?", "si")
QUESTION = Question("007", "n1", "È rosso?", "si")
PLAIN = json.dumps([RECORD], ensure_ascii=False).encode()


def read(content):
    with open_input(file_of(content), Progress()) as stream:
        return [question for _, question in read_records(stream, parse_question)]


def parse(content):
    stream = io.BufferedReader(io.BytesIO(content))
    return [question for _, question in read_records(stream, parse_question)]


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        gzip.compress(PLAIN, mtime=0),
        b"\xef\xbb\xbf" + PLAIN,
        gzip.compress(b"\xef\xbb\xbf" + PLAIN, mtime=0),
        b"\r\n\r\n" + json.dumps([RECORD], indent=2).replace("\n", "\r\n").encode(),
        unicodedata.normalize("NFD", PLAIN.decode()).encode(),
    ],
    ids=["plain", "gzip", "bom", "gzip and bom", "crlf and escapes", "decomposed"],
)
def test_a_file_reads_the_same_however_it_was_saved(content):
    assert read(content) == [QUESTION]


def test_ids_that_are_numbers_become_text():
    [question] = read([RECORD | {"question_id": 12, "img_id": 34}])
    assert question[:2] == ("12", "34")


def test_the_official_format_keeps_its_other_fields():
    record = {
        "imageId": "n1",
        "question": "Red?",
        "answer": "no",
        "types": {"structural": "verify"},
    }
    assert read({"01": record}) == [
        Question("01", "n1", "Red?", "no", "verify", '{"types":{"structural":"verify"}}')
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (b"id,question\n1,why", "not a JSON list or object"),
        (PLAIN[:-9], "record 1: the file stops in the middle"),
        (gzip.compress(PLAIN, mtime=0)[:-12], "damaged or cut off"),
        (PLAIN.decode().encode("cp1252"), "not UTF-8"),
        (PLAIN.decode().encode("utf-16"), "not UTF-8"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
        (PLAIN[:-1] + b", {]", "record 2: it is not valid JSON"),
        ([RECORD, RECORD | {"sent": "a\ud800b"}], "record 2: .*lone surrogate"),
        ([RECORD | {"sent": "a\udc00b"}], "record 1: .*lone surrogate"),
        ([RECORD | {"sent": "a\0b"}], "question 007: sent holds a NUL"),
        ([RECORD | {"sent": "a" * 1001}], "sent is longer than 1,000"),
        ([RECORD, RECORD | {"sent": None}], "record 2: question 007: sent is missing"),
        ([RECORD | {"question_id": 1.5}], "question_id is not text"),
        ([RECORD | {"label": {"a": 0.5, "b": 0.5}}], "label must hold one answer"),
        (["text"], "it is not a question"),
    ],
)
def test_a_bad_file_is_refused_with_its_name_the_record_and_the_cause(content, cause):
    with pytest.raises(Refused, match=rf"^questions\.json: .*{cause}"):
        read(content)


texts = st.text(
    st.characters(exclude_categories=["Cs"], exclude_characters="\0") | st.sampled_from("\\ud8😀"),
    max_size=40,
)


@given(texts, st.booleans(), st.integers(0, 40))
def test_any_text_survives_wherever_the_reads_fall(text, escaped, shift):
    record = json.dumps(lxmert_record("1", "2", text, "a"), ensure_ascii=escaped).encode()
    # The parser reads 64 KiB at a time.
    padding = b" " * (64 * 1024 - len(record) + shift)
    [question] = parse(b"[" + padding + record + b"]")
    assert question.question == unicodedata.normalize("NFC", text)


@given(st.integers(0, len(PLAIN) - 1), st.binary(max_size=3))
def test_damage_anywhere_gives_questions_or_a_refusal(position, damage):
    try:
        questions = parse(PLAIN[:position] + damage + PLAIN[position + 1 :])
    except Refused as refusal:
        assert str(refusal)
    else:
        assert all(question.question.encode() for question in questions)


def test_boxes_are_read_as_shares_of_the_photo():
    [(image_id, regions)] = read_regions(features("007").open("rb"))
    assert image_id == "007"
    assert regions.features.dtype == np.float16
    assert regions.boxes.tolist() == [[0, 0, 0.5, 0.5], [0.5, 0.25, 1, 1]]


def test_bad_feature_files_name_the_line():
    first, second = features("a", "b").read_bytes().splitlines(keepends=True)
    other_size = features("c", dimensions=4).read_bytes()
    for lines, cause in [
        ([first, second[:-7]], "line 2: features .* cut off"),
        ([first, second[:20]], "line 2: it has 4 tab-separated columns"),
        ([first, first], "line 2: photo a appears twice"),
        ([first, other_size], "line 2: its regions do not have 8 values"),
        ([b"\n"], "no region features"),
    ]:
        with pytest.raises(Refused, match=cause):
            list(read_regions(lines))


def zip_of(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return file_of(content.getvalue(), "photos.zip")


def test_photos_are_found_in_any_folder_of_a_zip_and_clutter_is_passed_over():
    jpeg = (photos("a") / "a.jpg").read_bytes()
    png = io.BytesIO()
    Image.new("L", (4, 4)).save(png, "PNG")
    members = {
        "images/01.JPG": jpeg,
        "..\\..\\02.jpg": png.getvalue(),
        "__MACOSX/images/._01.JPG": b"junk",
        "Thumbs.db": b"junk",
    }
    found = read_photos(zip_of(members), Progress())
    assert [photo[:2] for photo in found] == [("01", ".jpg"), ("02", ".png")]


def test_a_photo_past_pillows_own_limit_is_told_ours(monkeypatch):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 10)
    with pytest.raises(Refused, match="it has more than 50,000,000 pixels"):
        list(read_photos(photos("a"), Progress()))


def test_bad_photos_are_refused_by_name():
    jpeg = (photos("a") / "a.jpg").read_bytes()
    huge = io.BytesIO()
    Image.new("1", (8000, 8000)).save(huge, "PNG")
    for members, cause in [
        ({"a.jpg": jpeg[:-30]}, "a.jpg: it is damaged"),
        ({"a.jpg": b"<svg/>"}, "a.jpg: it is damaged"),
        ({"a.png": huge.getvalue()}, "a.png: it has more than 50,000,000 pixels"),
        ({"x/a.jpg": jpeg, "y/a.jpg": jpeg}, "x/a.jpg and y/a.jpg are both photo a"),
        ({"notes.txt": b""}, "it holds no JPEG"),
    ]:
        with pytest.raises(Refused, match=f"photos.zip: {cause}"):
            list(read_photos(zip_of(members), Progress()))


def test_a_git_lfs_pointer_is_named_as_a_photo_and_as_a_zip_of_them():
    pointer = b"version https://git-lfs.github.com/spec/v1\n"
    for path in (file_of(pointer, "a.jpg").parent, file_of(pointer, "photos.zip")):
        with pytest.raises(Refused, match="it is a Git LFS pointer"):
            list(read_photos(path, Progress()))
