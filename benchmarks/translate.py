"""The whole translation job, from the command's start to its exit, against two plain scripts.

The scripts are timed with their model already loaded, and store nothing. All run on the CPU.
"""

import json
import os
import random
import re
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import sacrebleu
import torch

from annotation.errors import Refused
from annotation.formats.gqa import lxmert_record
from benchmarks.translate_baselines import both_passes, plain_ctranslate2, plain_transformers
from tests import needs
from tests.installation import installed
from translation_worker.ctranslate_search import count_threads
from translation_worker.locating import find_revision
from translation_worker.pretrained import load_pretrained

OPUS, T5 = "Helsinki-NLP/opus-mt-en-it", "google-t5/t5-small"
TASKS = {"de": "translate English to German: ", "it": "translate English to Italian: "}
TRIAL_ITEMS_A_THREAD = 64


class Item(NamedTuple):
    question: str
    answer: str
    human: str


def measure(
    model: str | None, language: str | None, prefix: str | None, items: int
) -> dict[str, float | str]:
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    model = model or _available_model()
    is_t5 = "t5" in Path(model).name
    language = language or ("de" if is_t5 or re.search(r"-deu?$", model) else "it")
    prefix = prefix if prefix is not None else TASKS[language] * is_t5
    chosen = _items(language)
    chosen = random.Random(0).sample(chosen, min(items, len(chosen)))
    print(f"Translating {len(chosen):,} items into {language} with {model}.", file=sys.stderr)

    def bleu(questions: list[str]) -> float:
        return sacrebleu.corpus_bleu(questions, [[item.human for item in chosen]]).score

    passes = both_passes([item[:2] for item in chosen], prefix)
    threads = count_threads()
    torch.set_num_threads(threads)
    with tempfile.TemporaryDirectory() as scratch:
        figures, ours = _job(Path(scratch), model, prefix, language, chosen)
        network, tokenizer = load_pretrained(model)
        converted = str(Path(scratch) / "plain")
        ctranslate2.converters.TransformersConverter(model).convert(converted, quantization="int8")

        def ctranslate(translators: int, texts: tuple[list[str], ...]) -> tuple[float, list[str]]:
            translator = ctranslate2.Translator(
                converted, inter_threads=translators, intra_threads=threads // translators
            )
            return _timed(partial(plain_ctranslate2, translator, tokenizer), texts)

        trial = (passes[0][: TRIAL_ITEMS_A_THREAD * threads],)
        settings = [count for count in range(1, threads + 1) if threads % count == 0]
        best = min(settings, key=lambda translators: ctranslate(translators, trial)[0])
        ctranslate2_s, ctranslate2_questions = ctranslate(best, passes)
    transformers_s, plain = _timed(partial(plain_transformers, network, tokenizer), passes)
    return {
        **figures,
        "model": model,
        "language": language,
        "items": len(chosen),
        "threads": threads,
        "items_per_s": len(chosen) / figures["job_s"],
        "transformers_items_per_s": len(chosen) / transformers_s,
        "ctranslate2_items_per_s": len(chosen) / ctranslate2_s,
        "ctranslate2_translators": best,
        "vs_transformers": transformers_s / figures["job_s"],
        "vs_ctranslate2": ctranslate2_s / figures["job_s"],
        "bleu": bleu(ours),
        "transformers_bleu": bleu(plain),
        "ctranslate2_bleu": bleu(ctranslate2_questions),
        "bleu_change": bleu(ours) - bleu(plain),
    }


def _available_model() -> str:
    try:
        find_revision(OPUS)
    except Refused:
        print(f"{OPUS} cannot be downloaded.", file=sys.stderr)
        return T5
    return OPUS


def _items(language: str) -> list[Item]:
    if language == "de":
        english, german = needs.real_json("xgqa/en.json.gz"), needs.real_json("xgqa/de.json.gz")
        return [
            Item(english[key]["question"], english[key]["answer"], german[key]["question"])
            for key in sorted(german)
        ]
    gold = {
        each["question_id"]: each["sent"] for each in needs.real_json("it/testdev_gold.json.gz")
    }
    return [
        Item(each["sent"], next(iter(each["label"])), gold[each["question_id"]])
        for each in needs.real_json("en/testdev.json.gz")
        if each["question_id"] in gold
    ]


def _job(
    folder: Path, model: str, prefix: str, language: str, items: list[Item]
) -> tuple[dict[str, float], list[str]]:
    """Its figures, and the questions as they are exported. A failed item counts as empty."""
    with installed(folder / "home") as vaglio:

        def translate(project: str, some: list[Item]) -> tuple[float, dict[str, int]]:
            source = folder / f"{project}.json"
            records = [lxmert_record(str(n), "photo", *item[:2]) for n, item in enumerate(some)]
            source.write_text(json.dumps(records))
            vaglio("import", project, "--split", "test", "--language", language, "--source", source)
            start = time.perf_counter()
            result = vaglio("translate", project, "--model", model, "--prefix", prefix)
            return time.perf_counter() - start, result["methods"]

        first_use_s, _ = translate("first", [Item("Has the model been converted?", "yes", "")])
        job_s, methods = translate("timed", items)
        vaglio("export", "timed", "--out", folder / "out")
    records = json.loads((folder / "out" / "test.json").read_bytes())
    questions = {record["question_id"]: record["sent"] for record in records}
    open_answers = sum(item.answer not in ("yes", "no") for item in items)
    figures = {
        "first_use_s": first_use_s,
        "job_s": job_s,
        "in_context_share": (methods.get("context", 0) + methods.get("option", 0)) / open_answers,
        "failed": methods.get("failed", 0),
    }
    return figures, [questions.get(str(n), "") for n in range(len(items))]


def _timed(
    script: Callable[[list[str]], list[str]], passes: tuple[list[str], ...]
) -> tuple[float, list[str]]:
    start = time.perf_counter()
    questions, *_ = [script(texts) for texts in passes]
    return time.perf_counter() - start, questions
