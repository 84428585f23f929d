import pytest

from annotation.administration.deleting import delete
from annotation.administration.projects import (
    change_settings,
    create_project,
    project_for_import,
    role_from_name,
    set_split_role,
)
from annotation.answers.clusters import all_clusters
from annotation.answers.rules import set_rule
from annotation.errors import Refused
from annotation.language.defaults import default_settings
from annotation.language.senses import Rule, Sense
from annotation.models import Project
from annotation.storage.batches import undo_job, undoable_job
from tests.builders import answers, english, exported, italian, load, load_pairs, save


@pytest.mark.parametrize(
    ("role", "names"),
    [
        ("training", ["train", "Train_balanced", "trainval", "latest-train"]),
        ("validation", ["valid", "val_balanced", "dev", "minival"]),
        ("test", ["testdev", "test", "train_test", "evaluation", "part1"]),
    ],
)
def test_a_role_follows_from_the_name_and_is_test_when_in_doubt(role, names):
    assert {role_from_name(name) for name in names} == {role}


def test_each_language_gets_its_own_defaults():
    italian, arabic = default_settings("it"), default_settings("AR")
    assert (italian["translation_model"], italian["yes_word"]) == (
        "Helsinki-NLP/opus-mt-en-it",
        "si",
    )
    assert (arabic["direction"], arabic["translation_prefix"]) == ("rtl", ">>ara<< ")
    assert "gerund" in italian["guidelines"]
    assert "gerund" not in arabic["guidelines"]
    assert default_settings("pt_br")["language"] == "pt-BR"


def test_bad_names_and_languages_are_refused(empty_project):
    for arguments, cause in [
        (["gqa"], "already exists"),
        (["a/b"], "Use letters"),
        (["x", "italian"], "not a language code"),
    ]:
        with pytest.raises(Refused, match=cause):
            create_project(*arguments)


def test_a_new_language_brings_its_defaults_but_keeps_what_was_edited(empty_project):
    changed = change_settings(empty_project, language="de", yes_word="si", no_word="nö")
    assert (changed.yes_word, changed.no_word) == ("ja", "nö")


def test_the_language_is_fixed_once_there_is_text_in_it(project):
    with pytest.raises(Refused, match="already holds Italian"):
        change_settings(project, language="de")
    with pytest.raises(Refused, match="is in Italian"), project_for_import("gqa", "de"):
        pass


def test_a_failed_first_import_leaves_no_project(empty_project):
    with pytest.raises(Refused), project_for_import("new", None) as project:
        load(project, source=b"[")
    assert not Project.objects.filter(name="new").exists()


def test_a_wrong_language_can_be_changed_once_its_import_is_undone(project):
    load(project, "train", source=english(3, 7))
    load(project, "train", target=italian(3, 7), gold=italian(1, 7))
    delete(project.splits.get(name="testdev"), "testdev")
    undo_job(undoable_job(project))
    assert change_settings(project, language="de").yes_word == "ja"


def test_another_word_for_yes_reaches_gold_labels_clusters_and_the_next_release(empty_project, ann):
    load_pairs(empty_project, [("Is it red?", "yes", "È rosso?", "Si")] * 2)
    set_split_role(empty_project.splits.get(), "training")
    senses = (Sense("items", ("n9",), "certo"), Sense("variants", (), "sì"))
    set_rule(empty_project, ann, "yes", Rule(senses=senses))
    save(empty_project, ann, "n0")
    assert answers(exported(empty_project, "testdev.json")) == {"n0": "si", "n1": "Si"}
    assert all_clusters(empty_project)[0].labels == {"Si": 2}
    change_settings(empty_project, yes_word="sì")
    assert answers(exported(empty_project, "testdev.json")) == {"n0": "sì", "n1": "sì"}
    assert all_clusters(empty_project)[0].labels == {"sì": 2}
