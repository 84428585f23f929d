"""The full-size `fast` recipe against transformers' LXMERT, on real questions and features.

With VAGLIO_MODEL_FIXTURE naming the zip of `model_fixture`, it needs no Django, data or network.
Our times include tokenising and reading the features; the reference finds its input ready.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path

import torch
from tokenizers import Tokenizer

from annotation.chunking import chunks
from annotation.evaluation.examples import Example
from annotation.evaluation.recipes import RECIPES, Recipe
from annotation.formats.feature_store import FeatureStore
from benchmarks.model_fixture import QUESTIONS_A_PHOTO, write_fixture
from benchmarks.model_reference import Reference, as_inputs
from model_worker import beginnings, graph_trial, used_rows
from model_worker.batches import Batcher, shuffled
from model_worker.checkpoint import Checkpoint
from model_worker.hardware import Hardware, best_hardware
from model_worker.inference import Answerer, whole_photos
from model_worker.layers import ModelConfig
from model_worker.learner import Learner
from model_worker.model import Lxmert

ANSWERS = 1702
FAST = RECIPES["fast"]
Figures = Iterator[tuple[str, float]]


def measure() -> dict[str, float]:
    figures = {}
    with tempfile.TemporaryDirectory() as scratch:
        if fixture := os.environ.get("VAGLIO_MODEL_FIXTURE"):
            shutil.unpack_archive(fixture, scratch)
        else:
            write_fixture(Path(scratch))
        bench = Bench(Path(scratch))
        for part in (bench.inference, bench.training, bench.agreement):
            for name, figures[name] in part():
                print(f"{name}: {figures[name]:.4g}", file=sys.stderr, flush=True)
    return figures


class Bench:
    def __init__(self, folder: Path) -> None:
        torch.manual_seed(0)
        self.on = best_hardware()
        self.features = FeatureStore([folder / "features"])
        self.examples = [Example(*e) for e in json.loads((folder / "examples.json").read_bytes())]
        self.answers = sorted({example.answer for example in self.examples})
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        with self.on.device:
            model = Lxmert(ModelConfig(tokenizer.get_vocab_size(), ANSWERS))
        model.apply(beginnings.initialise_as_bert)
        unused = [str(label) for label in range(len(self.answers), ANSWERS)]
        self.start = Checkpoint(model, tokenizer, self.answers + unused)
        self.batcher = Batcher(model.config, tokenizer, self.features, self.on.device)
        self.reference = Reference(model, self.on.device)

    def inference(self) -> Figures:
        few = self.batcher(self.examples[: 2 * QUESTIONS_A_PHOTO])
        with torch.no_grad():
            theirs = self.reference.logits(as_inputs(few, few.tokens.shape[1]))
            yield "max_logit_error", (self.start.model.eval()(few) - theirs).abs().max().item()

        answerer = Answerer(self.start, self.on)
        examples = self.examples * 4 if self.on.is_gpu else self.examples[: 18 * QUESTIONS_A_PHOTO]
        if self.on.is_gpu:  # each repeat of a photo counts as another, so that it is encoded again
            examples = [
                each._replace(image_id=f"{each.image_id}/{row // len(self.examples)}")
                for row, each in enumerate(examples)
            ]
        photos = {e.image_id: self.features[e.image_id.partition("/")[0]] for e in examples}
        batcher = replace(self.batcher, features=photos)
        plan = whole_photos(examples, answerer.batch_size)
        ready = [as_inputs(batcher([examples[row] for row in rows])) for rows in plan]
        ours, reference = self._race(
            lambda: answerer(examples, photos), lambda: self.reference.answer(ready)
        )
        yield "infer_items_per_s", len(examples) / ours
        yield "infer_vs_reference", reference / ours

    def training(self) -> Figures:
        order = shuffled(self.examples, FAST.group_size, "0")
        batches = list(chunks(order, FAST.batch_size))[: 40 if self.on.is_gpu else 3]
        labels = torch.randint(ANSWERS, (FAST.batch_size,), device=self.on.device)
        ready = [as_inputs(self.batcher(batch)) for batch in batches]
        self.reference.network.train()

        def ours(learner: Learner) -> None:
            for batch in batches:
                learner.learn(batch, step=10**5)

        def theirs() -> None:
            for inputs in ready:
                self.reference.learn(inputs, labels)

        recipes = {"train": FAST}
        if self.on.is_gpu:
            yield "cuda_graphs_pass_trial", not graph_trial.objection()
            print(graph_trial.objection(), file=sys.stderr)
            recipes = {"train_without_graphs": replace(FAST, cuda_graphs=False), **recipes}
        for name, recipe in recipes.items():
            learner = self._learner(deepcopy(self.start), recipe, steps=10**6)
            seconds, reference = self._race(partial(ours, learner), theirs)
            yield f"{name}_items_per_s", len(batches) * FAST.batch_size / seconds
            yield f"{name}_vs_reference", reference / seconds

    def agreement(self) -> Figures:
        """A GPU has time to train the full size; a CPU trains `small`. Neither sees `unseen`."""
        seen, unseen = self.examples[:1040], self.examples[1040:]
        if self.on.is_gpu:
            start, recipe = self.start, replace(FAST, learning_rate=5e-5, bert_adam=False)
            recipe = replace(recipe, binary_loss=False, max_gradient_norm=1.0)
        else:
            recipe, questions = RECIPES["small"], [example.question for example in seen]
            start, _ = beginnings.from_recipe(recipe, questions, self.answers, 2048, blind=False)
        epochs = (shuffled(seen, recipe.group_size, str(epoch)) for epoch in range(15))
        batches = [batch for order in epochs for batch in chunks(order, recipe.batch_size)]
        learner = self._learner(start, recipe, len(batches))
        for step, batch in enumerate(batches):
            learner.learn(batch, step)
        fast = Answerer(start, self.on)(unseen, self.features)
        exact = Answerer(start, Hardware(self.on.device))(unseen, self.features)
        yield "same_answer_share", _share_equal(fast, exact)
        yield "trained_accuracy", _share_equal(exact, [example.answer for example in unseen])
        yield "trained_distinct_answers", len(set(exact))

    def _learner(self, start: Checkpoint, recipe: Recipe, steps: int) -> Learner:
        if self.on.is_gpu and graph_trial.objection():
            recipe = replace(recipe, cuda_graphs=False)
        if recipe.used_rows_only:
            used_rows.learn_only(start.model, used_rows.used_pieces(self.batcher, self.examples))
        return Learner(start, self.features, recipe, steps, self.on)

    def _race(self, ours: Callable[[], object], theirs: Callable[[], object]) -> list[float]:
        """The best seconds of each, in alternate rounds. The first rounds warm up and record."""
        rounds = [[_seconds(ours), _seconds(theirs)] for _ in range(3 if self.on.is_gpu else 2)]
        return [min(times) for times in zip(*rounds, strict=True)]


def _seconds(work: Callable[[], object]) -> float:
    wait = torch.cuda.synchronize if torch.cuda.is_available() else lambda: None
    wait()
    start = time.perf_counter()
    work()
    wait()
    return time.perf_counter() - start


def _share_equal(one: list[str], other: list[str]) -> float:
    return sum(a == b for a, b in zip(one, other, strict=True)) / len(one)
