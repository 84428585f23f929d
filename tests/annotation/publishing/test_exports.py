"""A release in the other formats."""

import io
import json
import zipfile

import pytest
from openpyxl import load_workbook

from annotation.administration.projects import create_project
from annotation.errors import Refused
from annotation.formats import xlsx_writer
from annotation.formats.gqa import lxmert_record
from annotation.formats.tables import read_table, table_bytes
from annotation.progress import Progress
from annotation.publishing.exporting import write_export
from tests.builders import changed, english, exported, italian, load, release, save, scratch

AWKWARD = [
    lxmert_record("007", "01", '=1+1; "sì", no', "-2"),
    lxmert_record("07", "01", " due\r\nrighe <b>&_x0041_\x07 ", "'@a"),
    lxmert_record("7", "1", " ", "1.50"),
]
OFFICIAL = {
    "imageId": "p1",
    "question": "What color is cup 2?",
    "answer": "red",
    "isBalanced": True,
    "entailed": ["q3"],
    "groups": {"global": None, "local": "cup"},
    "semantic": [{"operation": "select", "argument": "cup (1)", "dependencies": []}],
    "types": {"structural": "query", "semantic": "attr", "detailed": "directOf"},
}


def export(project, kind):
    write_export(release(project), kind, folder := scratch(), Progress())
    return folder


@pytest.mark.parametrize("kind", ["gqa", "csv", "xlsx", "parquet"])
def test_an_export_imports_again_as_the_same_text(project, ann, reviewer, kind):
    if kind == "parquet":
        pytest.importorskip("pyarrow")
    load(project, source=english(1, start=7), target=AWKWARD)
    save(project, ann, "q1", answer="nera")
    save(project, reviewer, "q2", verdict="exclude", comment="No cup")
    folder, name = export(project, kind), f"testdev.{'json' if kind == 'gqa' else kind}"
    load(other := create_project("other"), target=folder / name)
    assert exported(other, "testdev.json") == exported(project, "testdev.json")
    assert f"`<split>{(folder / name).suffix}`" in (folder / "README.md").read_text()
    assert json.loads((folder / "manifest.json").read_bytes()) == release(project).manifest


def test_gqas_format_keeps_the_fields_that_were_imported(project):
    load(project, source={"q2": OFFICIAL}, gold=[changed(italian()[1], answer="rossa")])
    load(project, "train", target=italian(1, 8), gold=[changed(italian(1, 8)[0], answer="rossa")])
    files = {path.stem: json.loads(path.read_bytes()) for path in export(project, "gqa").glob("t*")}
    translated = OFFICIAL | {"question": "Di che colore è la tazza 2?", "answer": "rossa"}
    assert files["testdev_gold"] == {"q2": translated}
    assert files["testdev"]["q2"] == translated
    assert list(files["testdev"]["q3"]) == ["imageId", "question", "answer"]
    assert [files[name]["q8"]["answer"] for name in ("train", "train_gold")] == ["rosso", "rossa"]


def test_rows_beyond_a_sheets_limit_go_on_in_another_file(project, monkeypatch):
    monkeypatch.setattr(xlsx_writer, "MAX_ROWS", 4)
    found = {
        path.name: [cell.value for cell in load_workbook(path).active["A"]]
        for path in export(project, "xlsx").glob("*.xlsx")
    }
    assert found == {
        "testdev.xlsx": ["question_id", "q1", "q2", "q3"],
        "testdev (2).xlsx": ["question_id", "q4", "q5", "q6"],
    }


@pytest.mark.once
def test_the_parquet_folder_loads_as_a_hugging_face_data_set(project):
    datasets = pytest.importorskip("datasets")
    load(project, "train-1", target=AWKWARD)
    load(project, "valid", source=english(1, start=7))
    loaded = datasets.load_dataset(str(export(project, "parquet")), cache_dir=str(scratch()))
    assert loaded.num_rows == {"testdev": 6, "train_1": 3}
    assert list(loaded["train_1"]["question_id"]) == ["007", "07", "7"]
    assert loaded["testdev"][0]["english_answer"] == "black"


def test_a_download_holds_the_release_whatever_has_changed_since(project, ann, reviewer, client_of):
    folder, url = export(project, "csv"), f"/api/projects/gqa/releases/{release(project).pk}/export"
    save(project, ann, "q1", answer="nera")
    client = client_of(reviewer)
    archive = zipfile.ZipFile(io.BytesIO(client.get(f"{url}/csv/").getvalue()))
    assert {name: archive.read(name) for name in archive.namelist()} == {
        path.name: path.read_bytes() for path in folder.iterdir()
    }
    assert client.get(f"{url}/pdf/").status_code == 404


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_an_export_replaces_an_edited_sheet_only_once_its_edits_are_in(project, kind):
    path = export(project, kind) / f"testdev.{kind}"
    header = ["question_id", "question", "answer", "checksum"]
    rows = [row | {"answer": "viola"} for _, row in read_table(path, header)]
    path.write_bytes(edited := table_bytes([header, *(list(row.values()) for row in rows)], kind))
    with pytest.raises(Refused, match="holds edits that the export would replace"):
        write_export(release(project), kind, path.parent, Progress())
    assert path.read_bytes() == edited
    load(project, edits=path)
    write_export(release(project), kind, path.parent, Progress())
    assert {row["state"] for _, row in read_table(path, ["answer", "state"])} == {"gold"}


@pytest.mark.parametrize("name", ["README.md", "testdev.csv"])
def test_an_export_leaves_a_readme_or_a_table_that_it_did_not_write(project, name):
    (path := scratch() / name).write_text("# Mine")
    with pytest.raises(Refused, match=f"{name}.*Name another folder"):
        write_export(release(project), "csv", path.parent, Progress())
    assert [each.read_text() for each in path.parent.iterdir()] == ["# Mine"]
