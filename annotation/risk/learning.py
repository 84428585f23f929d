"""Learning a project's risk model from its gold, and measuring it there."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Subquery
from django.db.models.functions import Coalesce

from annotation.answers.normalising import Normaliser
from annotation.chunking import chunks
from annotation.jobs.context import JobContext
from annotation.language.checks.base import Finding, Pair
from annotation.language.checks.checker import Checker
from annotation.measures.quality import BY_CHANCE
from annotation.models import Project, Silver, State
from annotation.risk.curves import found_by_effort
from annotation.risk.features import Describer
from annotation.risk.findings import pair_of, pairs_of
from annotation.risk.model import Example, RiskModel, cross_validated
from annotation.risk.variants import count_variants
from annotation.storage.texts import ItemText, revised_items, texts_of

MOST_EXAMPLES = 20_000  # the newest
FEWEST_CORRECTIONS = 20  # for a measured curve to mean anything
AT_ONCE = 2000


class Judged(NamedTuple):
    """A gold item, and the machine text that it was made from."""

    item: ItemText
    question: str
    answer: str
    confidence: float | None

    @property
    def gold(self) -> Pair:
        item = self.item
        return pair_of(item, item.revised_question or "", item.revised_answer or "")


def describer_for(project: Project) -> Describer:
    silver = Silver.objects.filter(batch__project=project).order_by("-pk")
    return Describer(list(silver.values_list("question", flat=True)[:MOST_EXAMPLES]))


def learn(
    context: JobContext, checker: Checker, describer: Describer
) -> tuple[RiskModel, dict[str, Any]]:
    context.stage("Comparing translations")
    normaliser = Normaliser(context.project)
    judged = _judged(context.project, normaliser)
    count_variants(context, [(each.item, each.gold) for each in judged], normaliser.rules)

    context.stage("Learning from gold", len(judged))
    examples, findings = [], []
    for some in chunks(judged, AT_ONCE):
        pairs = pairs_of(context.project, [each[:3] for each in some])
        for each, pair in zip(some, pairs, strict=True):
            findings.append(checker.findings(pair))
            features = describer.features(pair, findings[-1], each.confidence)
            gold = each.gold
            edited = _differ(pair.question, gold.question), _differ(pair.answer, gold.answer)
            examples.append(Example(features, *edited))
        context.advance(len(some))
    # Items that were sought out would flatter every figure.
    random = [n for n, each in enumerate(judged) if each.item.chosen_by in BY_CHANCE]
    learnt = {"examples": len(examples), **_measured(checker, examples, findings, random)}
    return RiskModel(checker.checks, examples), learnt


def _differ(one: str, other: str) -> bool:
    return one.split() != other.split()


def _judged(project: Project, normaliser: Normaliser) -> list[Judged]:
    gold = revised_items(project).filter(latest__state=State.GOLD, machine__pk__isnull=False)
    # Imported gold was shown no silver, so it is compared with the item's first.
    first = Silver.objects.filter(item=OuterRef("pk")).order_by("pk").values("pk")[:1]
    shown = Coalesce(F("latest__shown_silver"), Subquery(first), output_field=Silver._meta.pk)
    newest = gold.order_by("-latest__pk").values_list(shown, flat=True)[:MOST_EXAMPLES]
    judged = []
    for pks in chunks(newest, AT_ONCE):
        rows = Silver.objects.filter(pk__among=pks).values_list(
            "item", "question", "answer", "confidence"
        )
        silvers = {row[0]: row[1:] for row in rows}
        for item in texts_of(silvers):
            question, answer, confidence = silvers[item.pk]
            ruled = normaliser.silver(item._replace(silver_question=question, silver_answer=answer))
            # What a rule now puts right is no longer a risk; what a person kept never was one.
            question = question if question == item.revised_question else ruled[0]
            answer = answer if answer == item.revised_answer else ruled[1]
            if item.state == State.GOLD:
                judged.append(Judged(item, question, answer, confidence))
    return judged


def _measured(
    checker: Checker,
    examples: Sequence[Example],
    findings: Sequence[Sequence[Finding]],
    random: Sequence[int],
) -> dict[str, Any]:
    corrected = [n for n in random if examples[n].corrected]
    hits, right = (
        Counter(check for n in part for check in {each.check for each in findings[n]})
        for part in (random, corrected)
    )
    curve = None
    if len(corrected) >= FEWEST_CORRECTIONS:
        risks = cross_validated(checker.checks, examples)
        ranked = sorted(random, key=lambda n: -risks[n])
        curve = found_by_effort([(examples[n].corrected, 1) for n in ranked])
    return {
        "sampled": len(random),
        "corrected": len(corrected),
        "hits": hits,
        "corrected_hits": right,
        "curve": curve,
    }
