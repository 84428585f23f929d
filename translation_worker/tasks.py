"""The job of the `translate` queue."""

from collections import Counter
from typing import Any

from annotation import translations
from annotation.jobs.context import JobContext
from annotation.jobs.running import handles
from annotation.models import Job, Silver
from annotation.texts import read_texts

ITEMS_AT_ONCE = 256


@handles(Job.Kind.TRANSLATE)
def translate(
    context: JobContext, split: str | None, model: str, prefix: str, again: bool
) -> dict[str, Any]:
    # Imported here, so that processes which never translate never load torch.
    from translation_worker.engine import load_engine
    from translation_worker.pipeline import translate_pairs

    project = context.project
    context.stage(f"Loading {translations.model_name(model)}")
    engine = load_engine(model, prefix)
    waiting = translations.to_translate(project, split, engine.signature, again)
    if not (total := waiting.count()):
        context.log("Every item with English already has a machine translation.")
        if not again:
            context.log("To replace those, translate with --again, or undo the job that made them.")
        return {"translated": 0, "methods": {}}

    context.log(f"Translating {total:,} items on {engine.device}.")
    context.stage("Translating", total)
    batch = translations.start_batch(context, model, engine.signature)
    cache = translations.TranslationCache(engine.signature)
    methods: Counter[str] = Counter()
    last_pk = 0
    while items := list(read_texts(waiting.filter(pk__gt=last_pk)[:ITEMS_AT_ONCE])):
        pairs = [(item.source_question or "", item.source_answer or "") for item in items]
        results = translate_pairs(
            engine, pairs, yes=project.yes_word, no=project.no_word, cache=cache, progress=context
        )
        translations.store_silver(context, batch, items, results)
        methods.update(result.method for result in results)
        context.advance(len(items))
        last_pk = items[-1].pk
    for method, count in methods.most_common():
        context.log(f"{Silver.Method(method).label}: {count:,}")
    return {"translated": methods.total() - methods[Silver.Method.FAILED], "methods": methods}
