"""An exported spreadsheet, edited and brought back."""

import csv
import io

import pytest
from openpyxl import load_workbook

from annotation.answers.rules import set_rule
from annotation.errors import Refused
from annotation.evaluation.release_data import references
from annotation.evaluation.sightings import reveal
from annotation.formats.gqa import lxmert_record
from annotation.importing.edits import EditImport
from annotation.language.senses import Rule
from annotation.measures.quality import random_samples
from annotation.models import Job, Notice, Revision
from annotation.publishing.exporting import exported_files
from annotation.review.reversals import revert_item
from annotation.review.standing import restate
from annotation.samples.sampling import draw_sample
from annotation.storage.batches import undo_job
from tests.builders import exported, file_of, load, release, save, text_of


def export(project, kind="csv"):
    return b"".join(next(exported_files(release(project), kind)).content)


def rows_of(project):
    rows = csv.DictReader(io.StringIO(export(project).decode("utf-8-sig")))
    return {row["question_id"]: row for row in rows}


def sheet(rows):
    rows, text = list(rows), io.StringIO()
    writer = csv.DictWriter(text, rows[0], delimiter=";")
    writer.writeheader()
    writer.writerows(rows)
    return file_of(text.getvalue().encode(), "edits.csv")


def edited(project, **answers):
    rows = rows_of(project)
    return sheet(row | {"answer": answers.get(key, row["answer"])} for key, row in rows.items())


def notices():
    return list(Notice.still_open().order_by("pk").values_list("item__question_id", "answer"))


def test_only_the_changed_rows_of_a_workbook_become_gold_and_only_once(project):
    book = load_workbook(io.BytesIO(export(project, "xlsx")))
    book.active["D3"] = "rossa"
    book.active["C5"] = "=Di che colore?"
    book.save(content := io.BytesIO())
    file = file_of(content.getvalue(), "edits.xlsx")
    assert load(project, edits=file, dry_run=True) == {"edits": 2}
    assert not Revision.including_pending.exists()
    assert load(project, edits=file) == {"edits": 2}
    assert exported(project, "testdev_gold.json") == [
        lxmert_record("q2", "p1", "Di che colore è la tazza 2?", "rossa"),
        lxmert_record("q4", "p2", "=Di che colore?", "nero"),
    ]
    assert text_of(project, "q2").canonical == "rosso"
    before = release(project)
    assert (load(project, edits=file), release(project)) == ({}, before)


def test_sorting_deleting_padding_and_new_columns_are_no_edits(project):
    rows = [
        {"note": "?"} | row | {"question": f" {row['question']} ".replace("è", "e\u0300")}
        for row in rows_of(project).values()
    ]
    assert load(project, split="", edits=sheet(rows[:1:-1])) == {}


def test_a_row_that_changed_in_the_app_too_goes_to_a_reviewer(project, ann, admin, client_of):
    file = edited(project, q1="nera", q2="rossa", q3="bianca", q4="nera", q5="rossa")
    save(project, ann, "q1", answer="scura")
    save(project, ann, "q2")  # she found it right as it was
    set_rule(project, admin, "white", Rule("candido"))
    save(project, ann, "q4", answer="nera")
    save(project, ann, "q6", answer="chiara")
    assert load(project, edits=file) == {"edits": 1, "notices": 3}
    assert notices() == [("q1", "nera"), ("q2", "rossa"), ("q3", "bianca")]
    standing = [text_of(project, f"q{n}").revised_answer for n in range(1, 7)]
    assert standing == ["scura", "rosso", None, "nera", "rossa", "chiara"]
    for question_id, texts in {"q1": ("scura", "nera"), "q3": ("bianco", "bianca")}.items():
        page = client_of(admin).get(f"/projects/gqa/items/{question_id}/").content.decode()
        assert all(f'name="answer" value="{text}"' in page for text in texts)
    assert load(project, edits=file) == {}


def test_a_save_during_the_import_stays(project, ann, monkeypatch):
    file, write = edited(project, q1="nera", q2="rossa"), EditImport.write
    monkeypatch.setattr(
        EditImport, "write", lambda *args: (write(*args), save(project, ann, "q1", answer="scura"))
    )
    assert load(project, edits=file) == {"edits": 1, "notices": 1}
    assert (text_of(project, "q1").revised_answer, notices()) == ("scura", [("q1", "nera")])


def test_exported_gold_can_be_edited_and_the_edits_undone(project, ann):
    save(project, ann, "q1", answer="scura")
    save(project, ann, "q2", verdict="flag", reason="discuss")
    file = edited(project, q1="nera", q2="rossa")
    assert load(project, edits=file) == {"edits": 1, "notices": 1}
    restate([text_of(project, "q1").pk])
    assert text_of(project, "q1")[-5:-2] == ("gold", "Di che colore è la tazza 1?", "nera")
    undo_job(Job.objects.filter(kind="import").first())
    assert (text_of(project, "q1").revised_answer, notices()) == ("scura", [])
    assert load(project, edits=file) == {"edits": 1, "notices": 1}


def test_a_sheet_does_not_bring_back_what_a_reviewer_reverted(project, reviewer):
    load(project, edits=(file := edited(project, q1="nera")))
    revert_item(project.items.get(question_id="q1"), reviewer, text_of(project, "q1").revision_id)
    assert (load(project, edits=file), text_of(project, "q1").state) == ({}, "silver")


def test_edited_rows_are_no_random_sample_even_when_they_come_back_as_gold(project):
    draw_sample(project.splits.get(), 6)
    load(project, edits=edited(project, q1="nera"))
    assert load(project, gold=exported(project, "testdev_gold.json")) == {}
    assert references(release(project).folder, "testdev", "gold", "gold").examples == []
    assert [sample.key.split("-")[0] for sample in random_samples(project)] == ["sample"]
    with pytest.raises(Refused, match="row 3 was exported before anyone validated it"):
        load(project, gold=edited(project))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"question_id": "311920"}, "row 3: question 311920 was exported as 00311920: .*zeros"),
        ({"question_id": "q1"}, "row 3: .*were only some columns sorted"),
        ({"checksum": ""}, "row 3: its checksum is missing"),
        ({"answer": " "}, "row 3: the answer is empty"),
        ({"question": "Chi Ã¨?"}, "row 3: its letters are garbled"),
        ({"question": "??? ????"}, "row 3: its letters are garbled"),
        ({}, "row 3: question 00311920 is a duplicate"),
    ],
)
def test_a_bad_row_is_named_and_nothing_changes(project, change, cause):
    load(project, target=[lxmert_record("00311920", "p1", "Chi è?", "lei")])
    rows = rows_of(project)
    first = rows["q2" if change else "00311920"] | {"answer": "altro"}
    with pytest.raises(Refused, match=f"edits.csv: {cause}"):
        load(project, edits=sheet([first, rows["00311920"] | change]))
    assert not Revision.including_pending.exists()


def test_edits_are_uploaded_like_any_file(project, admin, client_of):
    with edited(project, q1="nera").open("rb") as file:
        sent = client_of(admin).post("/api/projects/gqa/imports/", {"edits": file}, "multipart")
    assert list(Job.objects.get(pk=sent.data["id"]).arguments["files"]) == ["edits"]


def test_an_edit_of_a_test_item_whose_prediction_was_shown_goes_to_a_reviewer(project, ann, admin):
    draw_sample(project.splits.get(), overlap=0)
    save(project, ann, "q1")
    reveal(project, ["q1"], admin)
    assert load(project, edits=edited(project, q1="blu", q2="blu")) == {"edits": 1, "notices": 1}
    assert notices() == [("q1", "blu")]
    [scored] = references(release(project).folder, "testdev", "gold", "gold").examples
    assert (scored.question_id, scored.answer) == ("q1", "nero")
