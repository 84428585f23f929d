import random
import uuid
from contextlib import suppress
from datetime import timedelta

import pytest
from django.core.exceptions import PermissionDenied
from django.utils import timezone

from annotation.errors import Refused
from annotation.models import Revision
from annotation.review import reversals
from annotation.review.cards import open_item
from annotation.review.revisions import StaleSave
from annotation.review.standing import restate
from annotation.samples.sampling import draw_sample
from tests.builders import (
    answers,
    exported,
    release,
    save,
    save_blind,
    text_of,
)


@pytest.fixture
def overlap(project):
    return draw_sample(project.splits.get(), overlap=1)


def standing(project, question_id="q1"):
    text = text_of(project, question_id)
    return text.state, text.revised_answer


def test_every_save_is_a_revision_and_a_repeated_one_is_stored_once(project, ann):
    first = {"save_id": uuid.uuid4(), "answer": "nera"}
    stored = save_blind(project, ann, "q1", **first)
    save(project, ann, "q1", answer="scura")
    assert save_blind(project, ann, "q1", **first) == stored
    assert Revision.objects.count() == 2
    assert standing(project) == ("gold", "scura")


@pytest.mark.parametrize("other", [{"answer": "nera"}, {"verdict": "flag", "reason": "photo"}])
def test_an_id_used_for_another_save_is_refused_rather_than_swallowed(project, ann, other):
    stored = save(project, ann, "q1")
    with pytest.raises(Refused, match="belongs to another save"):
        save(project, ann, "q1", save_id=stored.save_id, **other)


def test_empty_text_cannot_be_validated(project, ann):
    with pytest.raises(Refused, match="answer cannot be empty"):
        save(project, ann, "q1", answer="  ")


def test_a_stale_save_is_a_conflict_unless_it_says_the_same(project, ann, bob):
    theirs = save(project, ann, "q1", answer="nera")
    with pytest.raises(StaleSave) as conflict:
        save_blind(project, bob, "q1", answer="scura")
    assert conflict.value.current == theirs
    save_blind(project, bob, "q1", answer="nera")
    assert standing(project) == ("gold", "nera")


def test_an_annotator_cannot_overrule_another_but_a_reviewer_can(project, ann, bob, reviewer):
    save(project, ann, "q1", answer="nera")
    save(project, bob, "q1", answer="scura")
    assert standing(project)[0] == "disputed"
    save(project, ann, "q1", answer="nera")
    assert standing(project)[0] == "disputed"
    save(project, reviewer, "q1", answer="nerissima")
    assert standing(project)[0] == "disputed"
    save(project, reviewer, "q1", answer="nerissima", decides=True)
    assert standing(project) == ("gold", "nerissima")


def test_an_overlap_item_is_gold_until_a_second_judgement_disputes_it(
    project, overlap, ann, reviewer
):
    for question_id in ("q1", "q2"):
        save_blind(project, ann, question_id, answer="nera")
    assert standing(project) == ("gold", "nera")
    save_blind(project, reviewer, "q1", answer="scura")
    save_blind(project, reviewer, "q2", answer="nera")
    assert [standing(project, each)[0] for each in ("q1", "q2")] == ["disputed", "gold"]


def test_the_first_judgement_is_hidden_from_whoever_may_give_the_second(
    project, overlap, ann, bob, reviewer
):
    save_blind(project, ann, "q1", answer="nera")
    item = project.items.get(question_id="q1")
    seen = {viewer: open_item(item, viewer) for viewer in (ann, bob, reviewer)}
    assert (seen[bob].text.revised_answer, seen[bob].history) == (None, [])
    assert seen[ann].text.revised_answer == seen[reviewer].text.revised_answer == "nera"


def test_going_back_replaces_ones_own_save_and_stays_blind(project, overlap, ann, bob):
    save_blind(project, ann, "q1", answer="nera")
    slip = save_blind(project, bob, "q1")
    assert standing(project)[0] == "disputed"
    assert save_blind(project, bob, "q1", answer="nera", replaces=slip.save_id).blind
    assert standing(project) == ("gold", "nera")


def test_nobody_can_undo_or_replace_the_save_of_another(project, ann, bob):
    theirs = save(project, ann, "q1", answer="nera")
    assert reversals.undo_own_save(project, bob, theirs.save_id) is None
    with pytest.raises(StaleSave):
        save_blind(project, bob, "q1", replaces=theirs.save_id)
    reversals.undo_own_save(project, ann, theirs.save_id)
    assert standing(project) == ("silver", None)


def test_a_flag_waits_for_a_reviewer_who_alone_can_exclude(project, ann, bob, reviewer):
    save(project, ann, "q1", verdict="flag", reason="english")
    save(project, bob, "q1")
    assert standing(project)[0] == "flagged"
    with pytest.raises(PermissionDenied):
        save(project, bob, "q1", verdict="exclude", comment="Wrong")
    with pytest.raises(Refused, match="Say why"):
        save(project, reviewer, "q1", verdict="exclude")
    save(project, reviewer, "q1", verdict="exclude", comment="Wrong")
    save(project, bob, "q1")
    assert release(project).manifest["splits"]["testdev"]["exclusions"] == {"q1": "Wrong"}
    save(project, reviewer, "q1", decides=True)
    assert standing(project)[0] == "gold"
    assert release(project).manifest["splits"]["testdev"]["exclusions"] == {}


def test_reverting_since_a_time_brings_back_what_that_work_replaced(project, ann, reviewer):
    first = save(project, ann, "q1", answer="prima")
    Revision.objects.update(created_at=timezone.now() - timedelta(days=2))
    save_blind(project, ann, "q1", answer="dopo", replaces=first.save_id)
    reversal = reversals.revert_person(project, reviewer, ann, timezone.now() - timedelta(days=1))
    assert standing(project) == ("gold", "prima")
    reversals.bring_back(reversal)
    assert standing(project) == ("gold", "dopo")


def test_one_persons_work_since_a_date_can_be_reverted_and_brought_back(
    project, overlap, ann, bob, reviewer
):
    old = save_blind(project, ann, "q3", answer="vecchia")
    Revision.objects.filter(pk=old.pk).update(created_at=timezone.now() - timedelta(days=2))
    for question_id in ("q1", "q2"):
        save_blind(project, ann, question_id, answer="boh")
    save_blind(project, bob, "q1", answer="nera")
    before = exported(project, "testdev_gold.json")

    reversal = reversals.revert_person(project, reviewer, ann, timezone.now() - timedelta(days=1))
    assert answers(exported(project, "testdev_gold.json")) == {"q1": "nera", "q3": "vecchia"}
    assert Revision.objects.count() == 4
    reversals.bring_back(reversal)
    assert exported(project, "testdev_gold.json") == before
    assert standing(project)[0] == "disputed"


def test_reverting_an_item_spares_what_the_reviewer_has_not_seen(project, ann, reviewer):
    seen = save(project, ann, "q1", answer="nera")
    save(project, ann, "q1", answer="scura")
    reversals.revert_item(seen.item, reviewer, up_to=seen.pk)
    assert standing(project) == ("gold", "scura")


def test_whatever_people_do_no_text_is_lost_and_states_follow_from_the_history(
    project, overlap, ann, bob, reviewer
):
    dice = random.Random(0)
    stored = {}
    for _ in range(150):
        person, question_id = dice.choice([ann, bob, reviewer]), f"q{dice.randint(1, 3)}"
        if stored and dice.random() < 0.3:
            reversals.undo_own_save(project, person, dice.choice(list(stored)))
            continue
        verdict = dice.choice([{}, {}, {"verdict": "flag", "reason": "photo"}])
        with suppress(StaleSave):
            saved = dice.choice([save, save_blind])(
                project, person, question_id, answer=dice.choice("ab"), **verdict
            )
            stored[saved.save_id] = saved.answer
    assert dict(Revision.objects.values_list("save_id", "answer")) == stored
    states = dict(Revision.objects.values_list("pk", "state"))
    restate(project.items.values_list("pk", flat=True))
    assert dict(Revision.objects.values_list("pk", "state")) == states
    assert set(states.values()) == {"gold", "disputed", "flagged"}
