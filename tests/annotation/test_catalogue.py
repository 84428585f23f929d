import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import catalogue
from annotation.administration.projects import create_project
from annotation.catalogue import catalogue_of, contents, shelves, stamps, standings
from annotation.catalogue.words import WordIndex
from annotation.language.folding import fold
from annotation.review.browsing import find_items
from annotation.storage.batches import undo_job
from annotation.storage.texts import read_texts, texts_of, with_texts
from tests.builders import changed, english, italian, load, save

LETTERS = "abÀéß? \t\n.*\\猫কি"


@pytest.fixture(autouse=True)
def small_shelves(monkeypatch):
    for module in (catalogue, contents, shelves, stamps):
        monkeypatch.setattr(module, "SHELF_SIZE", 4)


def found(project, search):
    return sorted(text.question_id for text in texts_of(find_items(project, search=search)))


def assert_as_in_the_tables(project):
    texts = list(read_texts(with_texts(project.items.order_by("pk"))))
    assert catalogue_of(project).pks.tolist() == [text.pk for text in texts]
    assert catalogue_of(project).census == Counter(
        (t.split_id, t.type, t.source_answer, t.silver_answer, t.silver_method) for t in texts
    )


@given(st.lists(st.text(LETTERS, max_size=12), max_size=8), st.text(LETTERS, max_size=3))
def test_the_index_finds_just_the_texts_that_hold_a_part_of_a_word(texts, search):
    index = WordIndex.of(texts)
    for part in fold(search).split():
        assert index.rows_with(part).tolist() == [part in fold(text) for text in texts]


def test_it_follows_imports_trials_and_undoing_among_another_projects_items(empty_project):
    project, other = empty_project, create_project("other")
    better = [changed(italian()[1], question="Com'è la scodella?", answer="blu")]
    steps = [
        lambda: load(project, source=english(5)),
        lambda: load(other, source=english(2), target=better),
        lambda: load(project, target=italian(7)),
        lambda: load(project, "train", source=english(6, 20)),
        lambda: load(project, target=better, dry_run=True),
    ]
    for step in steps:
        step()
        assert_as_in_the_tables(project)
        assert found(project, "scodella") == []
    load(project, target=better)
    assert_as_in_the_tables(project)
    assert (found(project, "SCODEL"), found(project, "tazza 2")) == (["q2"], [])
    undo_job(project.jobs.latest("pk"))
    assert_as_in_the_tables(project)
    assert (found(project, "scodella"), found(project, "tazza 2")) == ([], ["q2"])


def test_after_an_import_a_new_process_reads_only_files(project, django_assert_num_queries):
    catalogue._kept.clear()
    with django_assert_num_queries(2):
        assert len(catalogue_of(project).pks) == 6
    with django_assert_num_queries(1):
        catalogue_of(project)


@pytest.mark.parametrize("damage", ["removed", "empty", "cut off"])
def test_lost_or_damaged_files_are_made_again(project, damage):
    folder = shelves.catalogue_folder(project.pk)
    for path in folder.iterdir():
        path.write_bytes(path.read_bytes()[: 300 * (damage == "cut off")])
    if damage == "removed":
        shutil.rmtree(folder)
    catalogue._kept.clear()
    assert_as_in_the_tables(project)
    assert found(project, "cup 3") == ["q3"]


def test_a_shelf_that_is_written_to_while_it_is_read_is_read_again(project, monkeypatch):
    shutil.rmtree(shelves.catalogue_folder(project.pk))
    catalogue._kept.clear()
    read = shelves.read_shelf

    def import_meanwhile(*arguments):
        monkeypatch.setattr(shelves, "read_shelf", read)
        load(project, target=[changed(each, answer="blu") for each in italian()])
        return read(*arguments)

    monkeypatch.setattr(shelves, "read_shelf", import_meanwhile)
    assert len(found(project, "blu")) == 6
    undo_job(project.jobs.latest("pk"))
    assert found(project, "blu") == []


def test_standings_are_the_same_however_the_revisions_are_cut_up(project, ann, monkeypatch):
    for question_id in ("q1", "q2", "q2", "q2", "q4", "q4"):
        save(project, ann, question_id)
    save(project, ann, "q2", verdict="flag", reason="photo")
    for size in (1, 2, 3, 100):
        monkeypatch.setattr(standings, "ROWS_AT_ONCE", size)
        read = standings.Standings(project, catalogue_of(project), [])
        assert read.revisions.tolist() == [1, 4, 0, 2, 0, 0]
        assert +Counter(read.tally()) == {"gold": 2, "flagged": 1}


def test_a_catalogue_that_an_import_has_overtaken_can_still_be_searched(project):
    before = catalogue_of(project)
    load(project, source=english(9))
    shutil.rmtree(shelves.catalogue_folder(project.pk))
    assert [each.tolist() for each in before.with_words(["cup", "qq"])] == [[True] * 6, [False] * 6]
