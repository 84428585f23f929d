"""Offers, fix rules and the glossary, on a project."""

import pytest

from annotation.administration.deleting import delete
from annotation.administration.projects import set_split_role
from annotation.corrections.fixes import apply_fix, checked_fix, rule_history, undo_rule
from annotation.corrections.glossary import Term, add_term, glossary_terms, remove_term
from annotation.corrections.improving import Improver
from annotation.corrections.offers import offers_for
from annotation.corrections.reach import Scope, reached_items, recurring_fixes
from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from annotation.language.fixes import Fix
from annotation.models import Project
from annotation.review.reversals import bring_back, undo_own_save
from annotation.samples.sampling import draw_sample
from tests.builders import changed, english, exported, italian, load, save, save_blind, text_of

MUG = Fix("question", "cup", "tazza", "scodella")
DARK = Fix("answer", "black", "nero", "scuro")
API = "/api/projects/gqa/"


def correct(project, author, number):
    return save(project, author, f"q{number}", question=f"Di che colore è la scodella {number}?")


def offered(project, question_id):
    text = text_of(project, question_id)
    [offers] = offers_for(project, [(text, text.silver_question, text.silver_answer)])
    return [offer.new for offer in offers]


def improved(project, question_id):
    return Improver(project).improve(text_of(project, question_id))


def add_training(project):
    """q7 and q10 have the answer `black`."""
    load(project, "train", source=english(4, 7), target=italian(4, 7))


def test_a_correction_is_offered_at_once_until_it_is_undone(project, ann):
    assert offered(project, "q2") == []
    revision = correct(project, ann, 1)
    assert offered(project, "q2") == ["scodella"]
    reversal = undo_own_save(project, ann, revision.save_id)
    assert offered(project, "q2") == []
    bring_back(reversal)
    assert offered(project, "q2") == ["scodella"]
    assert offered(project, "q1") == []


def test_imported_gold_teaches_and_a_flag_does_not(project, ann):
    save(project, ann, "q1", answer="scuro", verdict="flag", reason="photo")
    assert offered(project, "q4") == []
    load(project, gold=[changed(italian()[1], "Di che colore è la scodella 2?")])
    assert offered(project, "q4") == ["scodella"]


def test_a_new_translation_does_not_turn_an_acceptance_into_a_correction(project, ann):
    save(project, ann, "q1")
    load(project, target=[changed(each, answer="scuro") for each in italian()])
    assert offered(project, "q4") == []


def test_a_blind_second_judge_is_not_offered_the_first_judgement(project, ann, bob, client_of):
    draw_sample(project.splits.get(), overlap=1)
    save_blind(project, ann, "q1", question="Di che colore è la scodella 1?", answer="scuro")
    hand = [
        {"question_id": f"q{n}", "question": f"Di che colore è la tazza {n}?", "answer": "nero"}
        for n in (1, 4, 99)
    ]
    offers = client_of(bob).post(f"{API}offers/", {"items": hand}).json()["offers"]
    assert offers["q1"] == []
    assert [each["text"] for each in offers["q4"]] == ["Di che colore è la scodella 4?", "scuro"]
    assert "q99" not in offers


def test_a_test_item_teaches_training_items_wording_but_never_its_answer(project, ann):
    add_training(project)
    save(project, ann, "q1", question="Di che colore è la scodella 1?", answer="scuro")
    assert offered(project, "q4") == ["scodella", "scuro"]
    assert offered(project, "q7") == ["scodella"]
    set_split_role(project.splits.get(name="testdev"), "validation")
    assert offered(project, "q7") == ["scodella", "scuro"]


def test_offers_take_few_queries_however_many_items_there_are(
    project, ann, django_assert_max_num_queries
):
    shown = [(text_of(project, f"q{n}"), "La tazza?", "nero") for n in range(1, 7)]
    offers_for(project, shown)
    with django_assert_max_num_queries(2):
        offers_for(project, shown)
    for number in (1, 2, 3):
        correct(project, ann, number)
    with django_assert_max_num_queries(6):
        offers_for(project, shown)


def test_recurring_corrections_are_ranked_by_reach_until_they_become_rules(project, ann):
    load(project, source=english(6, 7), target=italian(6, 7))
    for number in (1, 4):
        question = f"Di che colore è la scodella {number}?"
        save(project, ann, f"q{number}", question=question, answer="scuro")
    found = recurring_fixes(project)
    assert [(each.fix, each.made, each.reach) for each in found] == [(MUG, 2, 10), (DARK, 2, 2)]
    apply_fix(project, None, MUG)
    assert [each.fix for each in recurring_fixes(project)] == [DARK]


def test_a_large_project_is_ranked_on_a_sample_and_previewed_in_full(project, ann, monkeypatch):
    monkeypatch.setattr("annotation.corrections.lessons.SAMPLE_SIZE", 50)
    load(project, source=english(194, 7), target=italian(194, 7))
    correct(project, ann, 1)
    [found] = recurring_fixes(project, least=1)
    assert found.estimated
    assert 190 <= found.reach <= 200
    assert len(reached_items(project, MUG, Scope(project))) == 199


def test_a_rule_improves_silver_now_and_later_but_not_its_exceptions(project, ann, reviewer):
    save(project, ann, "q1")
    before = Project.objects.get().version
    apply_fix(project, reviewer, MUG, ["q3"])
    assert Project.objects.get().version == before + 1
    add_training(project)
    assert improved(project, "q2") == ("Di che colore è la scodella 2?", "rosso")
    assert improved(project, "q7") == ("Di che colore è la scodella 7?", "nero")
    assert improved(project, "q3") == ("Di che colore è la tazza 3?", "bianco")
    assert text_of(project, "q1").revised_question == "Di che colore è la tazza 1?"
    assert text_of(project, "q2").state == "silver"


def test_a_rule_does_not_act_on_what_another_rule_wrote(project):
    apply_fix(project, None, MUG)
    apply_fix(project, None, Fix("question", "cup", "scodella", "ciotola"))
    apply_fix(project, None, Fix("question", "color", "colore", "tinta"))
    assert improved(project, "q1")[0] == "Di che tinta è la scodella 1?"


def test_a_rule_never_copies_a_test_answer_into_training(project, ann):
    add_training(project)
    save(project, ann, "q1", answer="scuro")
    apply_fix(project, None, DARK)
    assert [improved(project, name)[1] for name in ("q4", "q7")] == ["scuro", "nero"]
    assert reached_items(project, DARK, Scope(project)) == [text_of(project, "q4").pk]

    save(project, ann, "q10", answer="scuro")
    assert apply_fix(project, None, DARK).version == 2
    assert improved(project, "q7")[1] == "scuro"
    set_split_role(project.splits.get(name="train"), "test")
    load(project, "valid", source=english(1, 13), target=italian(1, 13))
    assert improved(project, "q13")[1] == "nero"


def test_undoing_a_version_brings_back_the_one_before(project, reviewer):
    first = apply_fix(project, reviewer, MUG, ["q1"])
    described = Improver(project).describe()
    assert apply_fix(project, reviewer, MUG, ["q1"]) == first
    second = apply_fix(project, None, MUG._replace(new="ciotola"))
    assert (second.version, second.exceptions) == (2, ["q1"])
    assert [rule.standing for rule in rule_history(project)] == ["live", "replaced"]
    with pytest.raises(Refused, match=f"Undo rule {second.pk} first"):
        undo_rule(project, reviewer, first.pk)
    before = Project.objects.get().version
    assert undo_rule(project, reviewer, second.pk).undone_by == reviewer
    assert Project.objects.get().version == before + 1
    assert Improver(project).describe() == described
    undo_rule(project, reviewer, first.pk)
    assert improved(project, "q2")[0] == "Di che colore è la tazza 2?"
    assert Improver(project).describe() == []


def test_an_item_without_english_is_left_alone(empty_project):
    load(empty_project, target=[lxmert_record("q1", "p1", "La tazza?", "nero")])
    for fix in (MUG, DARK):
        apply_fix(empty_project, None, fix)
    assert improved(empty_project, "q1") == ("La tazza?", "nero")
    assert offered(empty_project, "q1") == []


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [
        ({"field": "photo"}, "for the question or for the answer"),
        ({"english": "?"}, "needs English words"),
        ({"old": " "}, "needs English words"),
        ({"new": "tazza"}, "the same as the old"),
        ({"old": "la … tazza"}, "A gap"),
        ({"old": "… tazza", "new": "… scodella"}, "A gap"),
        ({"new": "x" * 1001}, "longer than"),
        ({"exceptions": ["q1", "q99"]}, "no item 'q99'"),
    ],
)
def test_a_bad_fix_is_refused_and_changes_nothing(project, reviewer, client_of, wrong, cause):
    response = client_of(reviewer).post(f"{API}fixes/", MUG._asdict() | wrong)
    assert response.status_code == 400
    assert cause in response.data["detail"]
    assert not project.fix_rules.exists()


def test_a_fix_is_found_previewed_applied_and_undone_over_the_api(project, reviewer, client_of):
    client = client_of(reviewer)
    correct(project, reviewer, 1)
    [found] = client.get(f"{API}fixes/recurring/", {"least": 1}).json()["results"]
    assert checked_fix(**found["fix"]) == MUG
    preview = client.get(f"{API}fixes/preview/", found["fix"] | {"limit": 1}).json()
    assert preview["count"] == found["reach"] == 5
    assert [each["question"] for each in preview["results"]] == ["Di che colore è la scodella 2?"]
    rule = client.post(f"{API}fixes/", found["fix"]).json()
    assert (rule["author"], rule["standing"]) == ("reviewer", "live")
    assert client.post(f"{API}fixes/{rule['id']}/undo/").status_code == 200
    assert client.post(f"{API}fixes/{rule['id']}/undo/").status_code == 400
    assert [each["standing"] for each in client.get(f"{API}fixes/").json()["results"]] == ["undone"]


def test_a_glossary_term_gathers_what_to_avoid(empty_project):
    add_term(empty_project, None, " Counter  Top", "bancone", ["piano", ""])
    add_term(empty_project, None, "counter top", "piano", ["ripiano"])
    assert glossary_terms(empty_project) == [Term("counter top", "piano", ("ripiano",))]
    with pytest.raises(Refused, match="both preferred and avoided"):
        add_term(empty_project, None, "cup", "tazza", ["tazza"])
    remove_term(empty_project, "Counter top")
    with pytest.raises(Refused, match="no term"):
        remove_term(empty_project, "counter top")


def test_a_release_holds_improved_silver_beside_untouched_gold(project, ann):
    save(project, ann, "q1")
    apply_fix(project, None, MUG)
    first, second, *_ = (each["sent"] for each in exported(project, "testdev.json"))
    assert (first, second) == ("Di che colore è la tazza 1?", "Di che colore è la scodella 2?")
    assert [each["question_id"] for each in exported(project, "testdev_gold.json")] == ["q1"]
    assert exported(project, "manifest.json")["fix_rules"][0]["new"] == "scodella"


def test_a_rule_can_be_changed_after_one_of_its_exceptions_was_deleted(project, reviewer):
    load(project, "train", source=english(3, 7), target=italian(3, 7))
    fix = Fix("question", "cup", "tazza", "coppa")
    apply_fix(project, reviewer, fix, ["q7"])
    delete(project.splits.get(name="train"), "train")
    assert apply_fix(project, reviewer, fix, ["q1", "q7"]).exceptions == ["q1", "q7"]
