from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.random import RandomState

from annotation.administration.projects import create_project
from annotation.errors import Refused
from annotation.formats.release import read_items
from annotation.review.pace import sample_tally
from annotation.samples.sampling import draw_sample, sample_question_ids
from annotation.samples.systematic import Facets, balance, ranks, systematic_sample
from tests import needs
from tests.builders import (
    answers,
    english,
    italian,
    load,
    release,
    save,
    text_of,
)


def facets_of(*columns):
    return Facets._make(map(ranks, columns))


@given(st.lists(st.sampled_from("aaaabbc"), min_size=1, max_size=60), st.data())
def test_a_sample_has_its_size_and_each_answer_within_one_item_of_its_share(labels, data):
    count = len(labels)
    facets = facets_of(labels, labels, [""] * count, [f"p{n % 5}" for n in range(count)])
    size = data.draw(st.integers(1, count))
    chosen = systematic_sample(facets, size, RandomState(data.draw(st.integers(0, 99))))
    assert len(set(chosen)) == size
    drawn = Counter(labels[place] for place in chosen)
    assert all(abs(drawn[label] - n * size / count) < 1 for label, n in Counter(labels).items())


def test_every_item_has_the_same_chance_however_rare_its_answer():
    labels = ["yes" if n < 15 else f"rare{n}" for n in range(23)]
    facets = facets_of(labels, [""] * 23, [""] * 23, [f"p{n % 4}" for n in range(23)])
    generator = RandomState(0)
    drawn = Counter(n for _ in range(4000) for n in systematic_sample(facets, 5, generator))
    assert all(drawn[n] / 4000 == pytest.approx(5 / 23, abs=0.025) for n in range(23))


def test_3000_of_testdev_keep_every_answers_share_within_a_tenth_of_a_point():
    source, target = (answers(needs.real_json(f"{side}/testdev.json.gz")) for side in ("en", "it"))
    photos = [record["img_id"] for record in needs.real_json("en/testdev.json.gz")]
    facets = facets_of([*source.values()], [*map(target.get, source)], [""] * len(source), photos)
    for seed in range(30):
        report = balance(facets, systematic_sample(facets, 3000, RandomState(seed)))
        assert 0 < report["source_answers"]["largest_gap_points"] <= 0.1
        assert 0 < report["target_answers"]["largest_gap_points"] <= 0.1


def test_a_seed_gives_the_same_items_whatever_was_imported_first_or_validated(empty_project):
    other = create_project("other")
    load(empty_project, source=english(60), target=italian(60))
    load(other, source=english(30, 31), gold=italian(20, 31))
    load(other, source=english(60), target=italian(60))
    samples = [draw_sample(each.splits.get(), 10, 3) for each in (empty_project, other)]
    assert sample_question_ids(samples[0]) == sample_question_ids(samples[1])
    assert draw_sample(other.splits.get(), 10, 3) == samples[1]
    assert sample_question_ids(draw_sample(other.splits.get(), 10, 4)) != sample_question_ids(
        samples[1]
    )


def test_a_validated_item_counts_as_done_and_as_sampled(project, ann):
    save(project, ann, "q1", route="search")
    sample = draw_sample(project.splits.get(), overlap=1)
    assert sample_tally(sample) == (6, 1, 0, 5, 5)
    assert sample.members.filter(overlap=True).count() == 5
    assert next(read_items(release(project).folder, ["testdev"]))["chosen_by"] == "sample"
    assert release(project).manifest["samples"] == [
        {"split": "testdev", "size": 6, "seed": 0, "overlap": 1}
    ]


@pytest.mark.parametrize(
    "options", [{"size": 7}, {"size": 0}, {"overlap": 10}, {"overlap": float("nan")}, {"seed": -1}]
)
def test_impossible_samples_are_refused(project, options):
    with pytest.raises(Refused):
        draw_sample(project.splits.get(), **options)


def test_an_excluded_item_draws_one_seeded_replacement_with_its_answer(empty_project, reviewer):
    replacements = set()
    for project in (empty_project, create_project("twin")):
        load(project, source=english(60), target=italian(60))
        sample = draw_sample(project.splits.get(), 6)
        before = sample_question_ids(sample)
        for _ in range(2):
            save(project, reviewer, before[0], verdict="exclude", comment="Blurred")
        [new] = set(sample_question_ids(sample)) - set(before)
        assert sample_tally(sample).total == 6
        assert text_of(project, new).source_answer == text_of(project, before[0]).source_answer
        replacements.add(new)
    assert len(replacements) == 1
