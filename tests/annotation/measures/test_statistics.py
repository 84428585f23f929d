from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.answers.rules import set_rule, set_undone
from annotation.language.senses import Rule
from annotation.measures.counts import project_stats
from annotation.measures.statistics import kept_share, statistics
from annotation.storage.batches import undo_job, undoable_job
from tests.annotation.test_edits import edited
from tests.builders import changed, italian, load, load_pairs, save


@pytest.fixture
def counted(empty_project, ann):
    pairs = [("white", "bianco")] * 3 + [("white", "bianca"), ("cup", "tazza"), ("mug", "tazza")]
    load_pairs(empty_project, [("What?", english, "Cosa?", form) for english, form in pairs])
    load(empty_project, "train", target=[changed(italian()[0], answer="=a_b & 5% |")])
    save(empty_project, ann, "n0")
    set_rule(empty_project, ann, "white", Rule("bianco"))
    return empty_project


def test_answer_types_are_counted_before_and_after_the_rules(counted):
    found = statistics(counted)
    fields = ("images", "items", "silver", "validated", "source_answers", "target_answers")
    rows = [*found["splits"].values(), found["total"]]
    assert [[row[field] for field in (*fields, "normalised_answers")] for row in rows] == [
        [1, 6, 6, 1, 3, 3, 2],
        [1, 1, 1, 0, 0, 1, 1],
        [2, 7, 7, 1, 3, 4, 3],
    ]
    answers = found["answers"]
    assert (answers["items"], answers["kept_before_rules"], answers["kept"]) == (6, 4 / 6, 5 / 6)
    assert answers["target"] == [{"answer": "bianco", "items": 4}, {"answer": "tazza", "items": 2}]
    assert answers["source"][1] == {
        **{"answer": "cup", "items": 1},
        **{"translation": "tazza", "translation_items": 2},
    }
    assert statistics(counted, "TRAIN")["answers"]["kept"] is None
    set_undone(counted, None, counted.rule_changes.all())
    assert statistics(counted)["total"]["normalised_answers"] == 4


def test_the_tables_download_with_their_text_escaped(counted, ann, client_of):
    load(counted, "train", source=[changed(italian()[0], answer="odd")])
    client, address = client_of(ann), "/api/projects/gqa/stats/"
    for kind, cell in {
        "csv": "'=a_b & 5% |",
        "md": r"\=a_b \& 5% \|",
        "tex": r"a\_b \& 5\%",
    }.items():
        assert cell in client.get(f"{address}answers.{kind}?split=train").content.decode()
    assert b"All splits,2,7,7,1,4,4,3" in client.get(f"{address}splits.csv").content
    assert client.get(f"{address}splits.pdf").status_code == 404
    assert client.get(f"{address}?split=nowhere").status_code == 400


ANSWERS = st.sampled_from("abcd")


@given(st.lists(st.tuples(ANSWERS, ANSWERS), min_size=1))
def test_the_kept_share_never_claims_more_than_the_distributions_overlap(items):
    source, target = (Counter(side) for side in zip(*items, strict=True))
    kept = kept_share(Counter(items))
    ranked = (sorted(side.values(), reverse=True) for side in (source, target))
    assert 0 < kept <= sum(map(min, *ranked)) / len(items)
    assert (kept == 1) == (len(set(items)) == len(source) == len(target))


def test_the_revisions_of_an_undone_import_are_not_counted(project, ann):
    save(project, ann, "q1")
    load(project, edits=edited(project, q1="blu"))
    assert project_stats(project)["testdev"].revisions == 2
    undo_job(undoable_job(project))
    assert project_stats(project)["testdev"].revisions == 1
