import json
import re
from html import unescape

import pytest
import yaml
from django.conf import settings
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from annotation.administration.accounts import add_user
from annotation.administration.projects import change_settings, create_project
from annotation.data_card.card import data_card, without_front_matter
from annotation.formats import markdown
from annotation.models import Revision
from annotation.review.reversals import revert_item
from annotation.samples.audits import draw_audit
from annotation.samples.sampling import draw_sample
from tests.builders import changed, english, italian, load, release, save, save_blind
from tests.conftest import PASSWORD

render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render


def card_of(project):
    return (release(project).folder / "README.md").read_text(encoding="utf-8")


def judgements(project):
    lines = (release(project).folder / "judgements.jsonl").read_bytes().splitlines()
    return [(each["question_id"], each["annotator"]) for each in map(json.loads, lines)]


def test_a_card_admits_what_is_missing_and_claims_no_licence(project, ann):
    load(project, "train", source=english(3, 7), target=italian(2, 7), gold=italian(1, 7))
    save(project, ann, "q1", verdict="flag", reason="photo")
    card = card_of(project)
    assert DatasetCard(card).data.license == "unknown"
    assert re.search(r"train +\| training +\| +1 \| +3 \| +1 \| +1 \| +1 \| +0 \|", card)
    for limit in (
        "files leave out: 1.",
        "count as not validated: 1.",
        "taken on trust to be validated and a random sample: 1.",
        "testdev has no gold",
        "No audit",
        "agreement is not measured",
        "No licence has been set",
        "may come from GQA-it",
    ):
        assert limit in card


def test_a_card_gives_the_audit_and_the_agreement_of_its_own_release(project, ann, bob):
    load(project, "train", source=english(6, 7), target=italian(6, 7))
    draw_audit(project, 12)
    draw_sample(project.splits.get(name="testdev"), seed=1, overlap=1)
    before = release(project)
    for number in range(1, 13):
        text = {"question": "Com'è?"} if number in (1, 7, 8) else {}
        for person in (ann, bob) if number < 7 else (ann,):
            save_blind(project, person, f"q{number}", **text)
    card = card_of(project)
    assert re.search(r"Audit of testdev, train \| +12 of 12 .* 75\.0% \(", card)
    assert re.search(r"annotator-1 +\| +12 \|\n\| annotator-2 +\| +6 \|", card)
    assert re.search(r"the answer +\| +1\.00 \(1\.00 to 1\.00\)", card)
    assert "No audit" not in card
    assert "No audit" in (before.folder / "README.md").read_text()
    # The database may have reordered the manifest's keys.
    assert data_card(release(project).manifest) == card


def test_much_gold_is_scored_on_a_random_part_and_the_card_says_so(project, monkeypatch):
    monkeypatch.setattr("annotation.measures.quality.MOST_BRIEF", 4)
    load(project, gold=italian())
    assert re.search(r"\| +4 of 6 .* leaves out 2 at random", card_of(project), re.DOTALL)


def test_the_same_work_gives_the_same_bytes_whoever_did_it(project, ann, bob):
    twin = create_project("twin")
    load(twin, source=english(), target=italian())
    for each, person in ((project, ann), (twin, bob)):
        draw_sample(each.splits.get(), overlap=0)
        save(each, person, "q1", question="Che colore ha?")
    assert release(project).manifest == release(twin).manifest
    assert card_of(project) == card_of(twin)


def test_no_file_names_an_account_or_a_path(project, reviewer):
    zelda = add_user("zelda.r", "annotator", PASSWORD, [project])
    add_user("quentin", "annotator", PASSWORD, [project])
    save(project, zelda, "q1", comment="zelda.r was here")
    comment = f"Zelda.r and @quentin say that {settings.HOME}/p1.jpg is dark and/or blurred"
    save(project, reviewer, "q2", verdict="exclude", comment=comment)
    cut = release(project)
    assert cut.manifest["splits"]["testdev"]["exclusions"] == {
        "q2": "annotator-1 and @someone say that [path] is dark and/or blurred"
    }
    everything = "".join(path.read_text().lower() for path in cut.folder.iterdir())
    assert not re.search(f"zelda|quentin|{re.escape(str(settings.HOME).lower())}", everything)


def test_a_pseudonym_outlasts_other_peoples_work(project, ann, bob, reviewer):
    first = save(project, bob, "q2")
    save(project, ann, "q1")
    assert judgements(project) == [("q1", "annotator-2"), ("q2", "annotator-1")]
    revert_item(first.item, reviewer, first.pk)
    Revision.objects.filter(author=bob).delete()  # as deleting its split does
    save(project, reviewer, "q3")
    assert judgements(project) == [("q1", "annotator-2"), ("q3", "annotator-3")]


@pytest.mark.parametrize(
    ("licence", "on_the_hub"), [("CC BY-SA 4.0", "cc-by-sa-4.0"), ('x"\n---\n<b>: [', "other")]
)
def test_a_new_licence_makes_a_new_release_and_stays_text(project, licence, on_the_hub):
    before = release(project)
    change_settings(project, licence=licence, credit="# Us\n\n---\n[a](http://b) <img src=x>")
    assert release(project) != before
    card = card_of(project)
    assert DatasetCard(card).data.license == on_the_hub
    credit = render(without_front_matter(card)).partition("Licences and credit</h2>")[2]
    assert set(re.findall(r"<(\w+)", credit)) == {"ul", "li"}
    assert "[a](http://b) <img src=x>" in unescape(credit)


def test_another_language_gets_no_italian_credit(empty_project):
    project = create_project("norsk", "no")
    load(project, source=english(), target=[changed(each, answer="ja") for each in english()])
    card = data_card(release(project).manifest, data_files={"test": "test.parquet"})
    front_matter = yaml.safe_load(card.split("---\n")[1])
    assert front_matter["language"] == ["no"]
    assert front_matter["configs"][0]["data_files"] == [{"split": "test", "path": "test.parquet"}]
    assert "CC BY-SA" not in card


@given(st.text("a1è \n\\`*_[]()<>|&~$#!-+=.:;", min_size=1).filter(str.strip))
def test_any_text_renders_as_itself_in_a_list_and_in_a_table(text):
    line = " ".join(text.split())
    listed = re.fullmatch(r"<ul>\n<li>([^<]*)</li>\n</ul>\n", render(f"- {markdown.plain(text)}"))
    cells = re.findall(r"<td[^>]*>([^<]*)</td>", render(markdown.table("h", [[text]], ["left"])))
    assert [unescape(each) for each in (listed[1], *cells)] == [line, line]
