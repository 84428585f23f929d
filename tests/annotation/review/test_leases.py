import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

import pytest
from django.db import connection
from django.utils import timezone

from annotation.administration.accounts import add_user, change_user
from annotation.models import Item, Lease, Revision
from annotation.review.leases import Request, lease_items
from annotation.review.pace import edit_rate, queue_tally
from annotation.risk.scoring import order_scoring
from annotation.samples.sampling import draw_sample, sample_question_ids, set_open
from tests import needs
from tests.builders import (
    answers,
    changed,
    english,
    exported,
    features,
    italian,
    load,
    run,
    save,
    save_blind,
    text_of,
)


def take(project, user, size=20, **options):
    pks = lease_items(project, user, Request(size, **options)).item_pks
    return [Item.objects.get(pk=pk).question_id for pk in pks]


def test_items_come_grouped_by_photo_test_split_first(empty_project, ann):
    load(empty_project, "a_train", target=italian(3, 31), source=english(6, 31))
    load(empty_project, target=italian(30)[::-1])
    served = [(int(question_id[1:]) + 2) // 3 for question_id in take(empty_project, ann, 50)]
    runs = [photo for photo, _ in groupby(served)]
    assert (len(served), len(runs), runs[-1]) == (33, 11, 11)
    assert runs != sorted(runs)


def test_two_people_never_hold_one_item_and_the_last_is_told_why_there_is_none(
    project, ann, bob, reviewer
):
    hers, his = take(project, ann, 4), take(project, bob, 4)
    assert sorted(hers + his) == [f"q{n}" for n in range(1, 7)]
    assert take(project, ann, 4) == hers
    late = lease_items(project, reviewer, Request())
    assert (late.item_pks, late.held_by_others) == ([], 6)


def test_the_items_of_someone_who_left_come_back(project, ann, bob):
    hers = take(project, ann)
    Lease.objects.update(expires_at=timezone.now())
    assert take(project, bob, 2) == hers[:2]
    assert lease_items(project, ann, Request(0, have=hers)).lost == hers[:2]
    change_user(ann, is_active=False)
    assert take(project, bob) == hers


def test_a_skipped_item_goes_to_others_and_back_on_request(project, ann, bob):
    first, second, *rest = take(project, ann)
    assert take(project, ann, skip=[first, second]) == rest
    assert take(project, bob, 1) == [first]
    assert take(project, ann, have=rest, unskip=True) == [second]


def test_the_queue_serves_open_samples_or_else_the_whole_project(project, ann):
    sample = draw_sample(project.splits.get(), 2, overlap=0)
    done, waiting = sample_question_ids(sample)
    save(project, ann, done)
    assert take(project, ann) == [waiting]
    save(project, ann, waiting)
    assert take(project, ann) == []
    assert len(take(project, ann, past_samples=True)) == 4
    set_open(sample, False)
    assert len(take(project, ann)) == 4


def test_an_overlap_item_goes_to_exactly_two_people_and_the_second_sees_the_machine_text(
    project, ann, bob, reviewer, client_of
):
    draw_sample(project.splits.get(), 1, overlap=1)
    [question_id] = take(project, ann)
    save_blind(project, ann, question_id, answer="segreta")
    assert take(project, ann) == []
    response = client_of(reviewer).post("/api/projects/gqa/queue/", {})
    assert [item["question_id"] for item in response.data["items"]] == [question_id]
    assert b"segreta" not in response.content
    assert take(project, bob) == []


def test_a_search_is_served_once_through_with_its_gold(project, ann):
    save(project, ann, "q1")
    first, second = take(project, ann, filters={"answer": "nero"})
    assert {first, second} == {"q1", "q4"}
    assert take(project, ann, filters={"answer": "nero"}, after=first) == [second]


def test_a_search_passes_over_what_waits_for_a_reviewer_and_tells_what_others_hold(
    project, ann, bob
):
    save(project, ann, "q1", verdict="flag", reason="photo")
    [held] = take(project, bob, 1, filters={"answer": "rosso"})
    last = take(project, ann, filters={"search": "cup"})[-1]
    assert {lease.item.question_id for lease in ann.leases.all()} == {
        "q2",
        "q3",
        "q4",
        "q5",
        "q6",
    } - {held}
    end = lease_items(project, ann, Request(filters={"search": "cup"}, after=last))
    assert end.held_by_others == 1


def test_second_opinions_count_as_work_left_even_after_the_first_judge_edits(
    project, reviewer, bob
):
    draw_sample(project.splits.get(), 2, overlap=1)
    first, second = take(project, reviewer)
    save_blind(project, reviewer, first)
    save(project, reviewer, first, answer="ritoccata", decides=True)
    tally = queue_tally(project)
    assert (tally.left, tally.wanted, tally.judgements) == (1, 3, 4)
    assert take(project, bob) == [first, second]


def test_leasing_more_items_takes_no_more_queries(
    empty_project, ann, client_of, django_assert_max_num_queries
):
    load(
        empty_project,
        source=english(90),
        target=italian(90),
        features=features("p1"),
        object_labels=b"cup",
    )
    draw_sample(empty_project.splits.get())
    client = client_of(ann)
    client.post("/api/projects/gqa/queue/", {"size": 1})
    with django_assert_max_num_queries(35):
        assert len(client.post("/api/projects/gqa/queue/", {"size": 80}).data["items"]) == 80


@pytest.mark.slow
def test_twenty_annotators_finish_a_sample_with_nothing_lost_or_served_twice(
    empty_project, client_of
):
    data = needs.real_data()
    load(empty_project, source=data / "en/testdev.json.gz", target=data / "it/testdev.json.gz")
    sample = draw_sample(empty_project.splits.get(), 3000)
    clients = [
        client_of(add_user(f"a{n}", "annotator", "a password", [empty_project])) for n in range(20)
    ]

    def work(client):
        served = []
        while items := client.post("/api/projects/gqa/queue/", {}).data["items"]:
            for item in items:
                text = {"question": item["silver_question"], "answer": f"fix {item['question_id']}"}
                body = {
                    "save_id": uuid.uuid4(),
                    "question_id": item["question_id"],
                    "route": "sample",
                }
                assert client.post("/api/projects/gqa/revisions/", body | text).status_code == 201
                served.append(item["question_id"])
        connection.close()
        return served

    with ThreadPoolExecutor(20) as pool:
        served = list(pool.map(work, clients))

    members = sample.members.values_list("item__question_id", "overlap")
    expected = {question_id: 1 + overlap for question_id, overlap in members}
    assert sum(expected.values()) == 3300
    assert all(len(own) == len(set(own)) > 0 for own in served)
    assert Counter(question_id for own in served for question_id in own) == expected
    assert Counter(Revision.objects.values_list("item__question_id", flat=True)) == expected
    assert answers(exported(empty_project, "testdev_gold.json")) == {
        each: f"fix {each}" for each in expected
    }


def test_riskiest_first_leaves_open_samples_alone_and_counts_toward_no_estimate(project, ann):
    draw_sample(project.splits.get(), size=2)
    load(project, source=english(2, 7), target=[*italian(1, 7), changed(italian(1, 8)[0], "")])
    run(order_scoring(project))
    leased = lease_items(project, ann, Request(riskiest_first=True))
    served = [project.items.get(pk=pk) for pk in leased.item_pks]
    assert (leased.route, served[0].question_id, len(served)) == ("risk", "q8", 6)
    assert not any(item.memberships.exists() for item in served)
    save(project, ann, "q8", question="Di che colore è?", route="risk")
    assert (text_of(project, "q8").chosen_by, edit_rate(project)) == ("risk", None)


def test_riskiest_first_keeps_to_the_split_that_was_asked_for(project, ann):
    load(project, "more", source=english(2, 7), target=italian(2, 7))
    run(order_scoring(project))
    served = take(project, ann, riskiest_first=True, filters={"split": "more"})
    assert sorted(served) == ["q7", "q8"]
