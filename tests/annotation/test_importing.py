import zipfile
from datetime import timedelta
from itertools import permutations

import pytest
from django.apps import apps
from django.conf import settings
from django.db.models import F

from annotation.administration.projects import create_project
from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from annotation.importing import questions, writing
from annotation.importing.photos import PhotoImport
from annotation.measures.counts import project_stats
from annotation.models import Batch, Job, Photo, Project, Revision
from annotation.review.browsing import flagged_items
from annotation.samples.sampling import draw_sample
from annotation.storage.batches import undo_job
from tests.builders import (
    answers,
    changed,
    english,
    exported,
    features,
    file_of,
    italian,
    load,
    photos,
    release,
    save,
    scratch,
    text_of,
)


def everything():
    """Every row but the jobs', and every stored file."""
    models = [model for model in apps.get_app_config("annotation").get_models() if model != Job]
    rows = {model: list(model._base_manager.order_by("pk").values()) for model in models}
    return rows, sorted(path for path in settings.HOME.glob("imports/**/*") if path.is_file())


def test_the_parts_give_the_same_release_in_any_order(empty_project):
    parts = {
        "source": english(),
        "target": italian(5),
        "gold": [changed(italian()[1], answer="rossa")],
    }
    manifests = []
    for number, order in enumerate(permutations(parts)):
        project = create_project(f"order{number}")
        for part in order:
            load(project, **{part: parts[part][::-1] if number % 2 else parts[part]})
        manifests.append(release(project).manifest)
    assert all(manifest == manifests[0] for manifest in manifests)
    assert manifests[0]["splits"]["testdev"]["untranslated"] == 1


def test_importing_the_same_files_again_changes_nothing(empty_project):
    graph = {"p1": {"width": 4, "height": 3, "objects": {}}}
    parts = {
        "source": english(),
        "target": italian(),
        "gold": italian(2),
        "images": photos("p1"),
        "features": features("p1"),
        "object_labels": file_of(b"cup\n"),
        "scene_graphs": graph,
    }
    assert len(load(empty_project, **parts)) == 8
    before = everything()
    assert load(empty_project, **parts) == {}
    assert everything() == before


def test_ids_stay_text_and_spaces_stay(empty_project):
    first, second = italian(2)
    load(
        empty_project,
        target=[first | {"question_id": "007"}, changed(second, " a  b ") | {"question_id": "07"}],
    )
    assert [(r["question_id"], r["sent"]) for r in exported(empty_project, "testdev.json")] == [
        ("007", first["sent"]),
        ("07", " a  b "),
    ]


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        (
            {"source": [changed(english()[0], "Other?")]},
            "source.json: record 1: question q1: its English is already",
        ),
        (
            {"gold": [italian()[0] | {"img_id": "p9"}]},
            "gold.json: record 1: question q1: it belongs to photo p1, not p9",
        ),
        (
            {"source": english(1, 7), "target": [italian(1, 7)[0] | {"img_id": "p9"}]},
            "target.json: .* photo p3, not p9",
        ),
        (
            {"target": italian(9) + italian(1, 9)},
            "target.json: record 10: question q9: its id is a duplicate of that of record 9",
        ),
        ({"split": "train", "source": english(9)}, "question q1: it is already in split testdev"),
        ({"split": "new", "source": english(5, 7), "features": b"broken"}, "features.json: line 1"),
        ({"source": english(5, 7), "scene_graphs": english()}, "record 1: it is not a scene graph"),
        (
            {"split": "testdev_gold", "gold": italian()},
            "Gold goes into the split that it validates",
        ),
        ({"split": "../up", "gold": italian()}, "Use letters, digits"),
    ],
)
def test_a_bad_file_changes_nothing(project, monkeypatch, parts, message):
    monkeypatch.setattr(questions, "ITEMS_AT_ONCE", 2)
    before = everything()
    with pytest.raises(Refused, match=message):
        load(project, images=photos("p7"), **parts)
    assert everything() == before


def test_a_dry_run_counts_and_changes_nothing(project):
    before = everything()
    assert load(project, dry_run=True, target=italian(8), images=photos("p3")) == {
        "items": 2,
        "silver": 2,
        "photos": 1,
    }
    assert everything() == before


def test_other_machine_text_becomes_the_current_silver_and_the_old_is_kept(project):
    load(project, target=[changed(italian()[0], answer="nera")])
    assert text_of(project, "q1").silver_answer == "nera"
    assert project.items.get(question_id="q1").silvers.count() == 2


def test_the_official_format_adds_types_to_known_english(project):
    record = {
        "imageId": "p1",
        "question": "What color is cup 1?",
        "answer": "black",
        "types": {"structural": "query"},
    }
    assert load(project, source={"q1": record}) == {"details": 1}
    assert text_of(project, "q1").type == "query"


def test_other_gold_goes_to_a_reviewer_and_the_correction_stands(project, ann, reviewer):
    save(project, ann, "q1", answer="nera")
    other = [changed(italian()[0], answer="scura")]
    assert load(project, gold=other) == {"notices": 1}
    assert load(project, gold=other) == {}
    assert answers(exported(project, "testdev_gold.json")) == {"q1": "nera"}

    [notice] = flagged_items(project).get().notices.all()
    save(project, ann, "q1", settles=[notice.pk])
    assert flagged_items(project).exists()
    save(project, reviewer, "q1", answer="scura", settles=[notice.pk])
    assert not flagged_items(project).exists()
    assert answers(exported(project, "testdev_gold.json")) == {"q1": "scura"}


def test_importing_old_gold_again_leaves_a_later_correction_alone(project, reviewer):
    load(project, gold=italian(1))
    save(project, reviewer, "q1", answer="nera")
    assert load(project, gold=italian(1)) == {}
    assert text_of(project, "q1").revised_answer == "nera"


def test_blank_gold_is_kept_counted_and_listed_for_a_reviewer(project):
    blank = [changed(italian()[0], " ")]
    load(project, gold=blank)
    assert exported(project, "testdev_gold.json") == blank
    assert project_stats(project)["testdev"].validated == 1
    assert flagged_items(project, "empty_text").get().question_id == "q1"


def test_nothing_shows_until_the_whole_import_does(empty_project, monkeypatch):
    load(empty_project, target=italian(3))
    before = project_stats(empty_project), text_of(empty_project, "q1")
    midway = []

    def look(*arguments):
        midway.append((project_stats(empty_project), text_of(empty_project, "q1")))
        assert empty_project.items.count() == 3

    monkeypatch.setattr(PhotoImport, "write", look)
    load(empty_project, source=english(), target=[changed(italian()[0], "Nuova?")], gold=italian())
    assert midway == [before]
    assert project_stats(empty_project)["testdev"].validated == 6


def test_a_save_during_an_import_beats_the_gold_that_it_brings(project, ann, monkeypatch):
    monkeypatch.setattr(PhotoImport, "write", lambda *_: save(project, ann, "q1", answer="nera"))
    assert load(project, gold=italian(2)) == {"gold": 1, "notices": 1}
    assert answers(exported(project, "testdev_gold.json")) == {"q1": "nera", "q2": "rosso"}


def test_the_rows_of_a_killed_import_are_swept_by_the_next(project, monkeypatch):
    with monkeypatch.context() as killed:
        killed.setattr(writing, "discard", lambda batch: None)
        with pytest.raises(Refused):
            load(project, "train", source=english(3, 7), images=photos("p3"), features=b"broken")
    assert Batch.objects.filter(published=False).exists()
    assert load(project, "train", source=english(3, 7)) == {"items": 3, "source": 3}
    assert not Batch.objects.filter(published=False).exists()
    assert len(list(settings.HOME.glob("imports/*/photos/*/*"))) == 1


def test_a_newer_photo_replaces_the_old(project):
    assert load(project, "", images=photos("p1", colour="red")) == {"photos": 1}
    assert Photo.objects.filter(image_id="p1").count() == 2


def test_features_of_another_size_are_refused(project):
    load(project, features=features("p1"))
    with pytest.raises(Refused, match=r"have 4 values, but .* have 8"):
        load(project, features=features("p2", dimensions=4))


def test_an_import_asks_no_more_of_the_database_for_more_items(
    empty_project, django_assert_max_num_queries
):
    with django_assert_max_num_queries(65):
        load(empty_project, source=english(900), target=italian(900), gold=italian(300))
    assert Project.objects.get().items.count() == 900


def test_a_file_in_the_wrong_field_can_be_undone_and_the_right_one_imported(empty_project):
    load(empty_project, source=italian(), gold=english(), features=features("p1"))
    wrong = Job.objects.first()
    release(empty_project)
    load(empty_project, target=italian())
    with pytest.raises(Refused, match="first, which came later"):
        undo_job(wrong)
    undo_job(Job.objects.first())
    undo_job(wrong)
    assert project_stats(empty_project) == {}
    assert load(empty_project, source=english()) == {"items": 6, "source": 6}
    assert Batch.objects.count() == 1


def test_an_import_that_someone_worked_on_or_sampled_stays(project, ann):
    first = Job.objects.first()
    load(project, gold=italian(2))
    save(project, ann, "q3")
    undo_job(Job.objects.first())
    assert answers(exported(project, "testdev_gold.json")).keys() == {"q3"}
    with pytest.raises(Refused, match="people have worked on its items"):
        undo_job(first)
    load(project, "train", target=italian(3, 7))
    draw_sample(project.splits.get(name="train"))
    with pytest.raises(Refused, match="a sample was drawn"):
        undo_job(Job.objects.first())


def test_no_zip_member_or_image_id_chooses_where_a_file_goes(empty_project):
    jpeg = (photos("a") / "a.jpg").read_bytes()
    with zipfile.ZipFile(archive := scratch() / "photos.zip", "w") as members:
        for name in ("../../up.jpg", f"{archive.parent}/root.jpg", "..\\..\\back.jpg"):
            members.writestr(name, jpeg)
    before = set(settings.HOME.rglob("*.jpg"))
    source = [english()[0] | {"img_id": "../../up"}]
    assert load(empty_project, source=source, images=archive)["photos"] == 3
    [stored] = set(settings.HOME.rglob("*.jpg")) - before
    assert {photo.path for photo in Photo.objects.all()} == {stored}
    assert stored.is_relative_to(Photo.objects.first().batch.folder)
    assert project_stats(empty_project)["testdev"].images_missing == 1


def test_a_gold_label_does_not_depend_on_whether_its_english_came_first(empty_project):
    source = [lxmert_record("q1", "p1", "Is the table bare?", "covered")]
    gold = [lxmert_record("q1", "p1", "E la tavola?", "coperta")]
    load(empty_project, "train", gold=gold)
    assert exported(empty_project, "trainval_label2ans.json") == ["coperta"]
    load(empty_project, "train", source=source)
    assert exported(empty_project, "trainval_label2ans.json") == ["coperto"]
    undo_job(Job.objects.filter(kind="import").first())
    assert exported(empty_project, "trainval_label2ans.json") == ["coperta"]


@pytest.mark.parametrize("brought", ["the item", "its translation"])
def test_a_save_keeps_its_import_although_the_database_s_clock_is_behind(project, ann, brought):
    if brought == "its translation":
        load(project, target=[changed(italian(1)[0], answer="blu")])
    save(project, ann, "q1", **({"shown_silver": None} if brought == "the item" else {}))
    Revision.objects.update(created_at=F("created_at") - timedelta(minutes=5))
    with pytest.raises(Refused, match="people have worked on its items"):
        undo_job(Job.objects.first())
