"""Rules as spreadsheets, and as people save those."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from annotation.administration.projects import create_project
from annotation.answers.rule_sheets import import_rules
from annotation.answers.rules import live_rules, set_rule
from annotation.errors import Refused
from annotation.formats.tables import read_table, table_bytes
from annotation.language.senses import Rule, Sense
from tests.builders import file_of, load_pairs

RULES = {
    "white": Rule("bianco"),
    "as is": Rule(),
    "bat": Rule(
        "mazza",
        (
            Sense("items", ("007", "0311920"), "pipistrello"),
            Sense("words", ("a, b", "=1"), "città"),
        ),
    ),
    "short": Rule("", (Sense("variants", (), "corto"), Sense("variants", (), "basso"))),
}


def rules_of(project):
    return {english: row.rule for english, row in live_rules(project).items()}


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_rules_go_to_another_project_whole(empty_project, admin, client_of, kind):
    for english, rule in RULES.items():
        set_rule(empty_project, admin, english, rule)
    other, client = create_project("other"), client_of(admin)
    sheet = file_of(client.get(f"/api/projects/gqa/rules/sheet.{kind}").content, f"rules.{kind}")
    with sheet.open("rb") as file:
        sent = client.post("/api/projects/other/rules/import/", {"file": file}, format="multipart")
    assert (sent.data["added"], rules_of(other)) == (4, RULES)
    assert import_rules(other, admin, sheet) == (None, 0, 0, 4)
    with pytest.raises(Refused, match="row 2: it is in Italian, not German"):
        import_rules(create_project("german", "de"), admin, sheet)


def test_no_cell_is_a_formula():
    assert table_bytes([["=1+1", "@a"]], "csv").decode("utf-8-sig") == "'=1+1,'@a\r\n"
    sheet = load_workbook(io.BytesIO(table_bytes([["=1+1", "007"]], "xlsx"))).active
    assert [(cell.value, cell.data_type) for cell in sheet[1]] == [("=1+1", "s"), ("007", "s")]


@settings(max_examples=40)
@given(st.text("=+-@',;\"\n è0\x07", min_size=1).map(str.strip), st.sampled_from(["csv", "xlsx"]))
def test_any_text_survives_the_round_trip(text, kind):
    file = file_of(table_bytes([["a", "b"], [text, "x"]], kind))
    assert read_table(file, ["a", "b"]) == [(2, {"a": text, "b": "x"})]


@pytest.mark.parametrize(
    "content",
    [
        "\ufeffEnglish;Canonical\r\nCity;città\r\n",
        "Our rules, January\n\nenglish\tcanonical\tnote\n\t\t\ncity\tcitta\u0300\tok\n",
        "sep=;\ncanonical; english\n città ; city\n;\n",
    ],
)
def test_a_sheet_as_people_save_it_gives_the_same_rule(empty_project, content):
    load_pairs(empty_project, [("Where?", "city", "Dove?", "Città")])
    import_rules(empty_project, None, file_of(content.encode()))
    assert rules_of(empty_project) == {"city": Rule("città")}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"english,canonical\ncity,citt\xe0", "not UTF-8"),
        (b"word,label\na,b", "no row names the columns english and canonical"),
        (b"english,canonical\na,b\na,c", "row 3: 'a' already has the canonical form 'b'"),
        (b"english,canonical\na,b\nc,", "row 3: the canonical form is empty"),
        (b"english,canonical\na,b, c", "row 2 has more cells than the header"),
        (b'english,canonical\na,"b\nc,d\n', "cannot be read"),
        (b"english,canonical,by,value\na,b,colour,c", "row 2: A sense goes by one of"),
        (b"PK\x03\x04 cut off", "not an XLSX workbook, or it is damaged"),
    ],
)
def test_a_bad_sheet_names_its_cause_and_changes_nothing(empty_project, content, cause):
    with pytest.raises(Refused, match=f"rules.csv: .*{cause}"):
        import_rules(empty_project, None, file_of(content, "rules.csv"))
    assert rules_of(empty_project) == {}
