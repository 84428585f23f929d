"""The translation engine against plain transformers, on a network of Opus-MT's size.

It needs no database, data or download, so it also runs on a bare GPU machine.
"""

import copy
import random
import time
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import Cache, MarianConfig, MarianMTModel, PreTrainedTokenizerFast

from benchmarks.translate_baselines import BATCH, both_passes, plain_transformers
from translation_worker.answers import in_context
from translation_worker.engine import Engine
from translation_worker.pipeline import ITEMS_AT_ONCE
from translation_worker.pretrained import Pretrained
from translation_worker.prompts import Prompt
from translation_worker.runtimes import torch_device
from translation_worker.torch_search import TorchSearch

VOCABULARY, END, UNKNOWN, PAD = 80_035, 0, 1, 80_034
WORDS = [f"w{number}" for number in range(VOCABULARY - 6)]
# Ours, then plain transformers'. Its batches are unsorted, so its rate needs no more items.
ITEMS = {"cuda": (4 * ITEMS_AT_ONCE, 16 * BATCH), "cpu": (BATCH, BATCH)}


def measure() -> dict[str, float | str]:
    device, tokenizer = torch_device(), _tokenizer()
    plain = _network().to(device)
    ours = copy.deepcopy(plain).to(torch.float16 if device == "cuda" else torch.float32)
    engine = Engine(TorchSearch(Pretrained(ours, tokenizer)), "", "")
    our_items, their_items = ITEMS[device]
    pairs = _pairs(our_items)

    def their_pass(some: list[tuple[str, str]]) -> list[str]:
        questions, _ = (plain_transformers(plain, tokenizer, t) for t in both_passes(some, ""))
        return questions

    if device == "cuda":  # The first calls load kernels and reserve memory.
        _our_pass(engine, pairs[:ITEMS_AT_ONCE])
        their_pass(pairs[:BATCH])
    start = time.perf_counter()
    chunks = (pairs[first:][:ITEMS_AT_ONCE] for first in range(0, len(pairs), ITEMS_AT_ONCE))
    questions = [question for chunk in chunks for question in _our_pass(engine, chunk)]
    middle = time.perf_counter()
    their_questions = their_pass(pairs[:their_items])
    our_rate, their_rate = (
        our_items / (middle - start),
        their_items / (time.perf_counter() - middle),
    )
    return {
        "device": torch.cuda.get_device_name() if device == "cuda" else device,
        "engine": engine.description,
        "items_per_s": our_rate,
        "transformers_items_per_s": their_rate,
        "vs_transformers": our_rate / their_rate,
        "tokens_a_question": _mean_length(questions[:their_items]),
        "transformers_tokens_a_question": _mean_length(their_questions),
    }


def _our_pass(engine: Engine, pairs: list[tuple[str, str]]) -> list[str]:
    """Both passes over every item: unlike in real data, none repeats or is answered yes or no."""
    batches = engine.translate([Prompt(question) for question, _ in pairs])
    found = {prompt.english: out.text for batch in batches for prompt, out in batch.items()}
    list(engine.translate([in_context(q, answer, found[q]) for q, answer in pairs]))
    return [found[question] for question, _ in pairs]


def _pairs(count: int) -> list[tuple[str, str]]:
    """Questions as long as GQA's: mostly 6 to 16 tokens, and a few of 25."""
    chance = random.Random(0)
    lengths = (min(3 + int(chance.gammavariate(3, 2.4)), 28) for _ in range(count))
    return [(" ".join(chance.sample(WORDS, n)) + "?", chance.choice(WORDS)) for n in lengths]


def _mean_length(texts: list[str]) -> float:
    return sum(len(text.split()) for text in texts) / len(texts)


def _tokenizer() -> Any:
    pieces = ["</s>", "<unk>", "?", "-", ".", *WORDS, "<pad>"]
    tokenizer = Tokenizer(models.WordLevel({piece: i for i, piece in enumerate(pieces)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", END)])
    special = {"eos_token": "</s>", "unk_token": "<unk>", "pad_token": "<pad>"}
    return PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)


def _network() -> Any:
    torch.manual_seed(0)
    sides = {"layers": 6, "attention_heads": 8, "ffn_dim": 2048}
    sizes: dict[str, Any] = {
        f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sides.items()
    }
    tokens = {"pad_token_id": PAD, "decoder_start_token_id": PAD, "eos_token_id": END}
    sizes |= tokens | {"vocab_size": VOCABULARY, "d_model": 512, "max_position_embeddings": 512}
    network: Any = MarianMTModel(
        MarianConfig(activation_function="swish", scale_embedding=True, **sizes)
    )
    network.final_logits_bias[0, [UNKNOWN, PAD]] = -100
    network.register_forward_hook(_end_with_the_source, with_kwargs=True)
    return network.eval()


def _end_with_the_source(_network: Any, _args: Any, inputs: dict[str, Any], output: Any) -> None:
    """Random weights would never end a sentence, so each is ended at its source's length."""
    written = next(part for part in output.values() if isinstance(part, Cache)).get_seq_length()
    due = inputs["attention_mask"].sum(1) <= written
    output.logits[:, -1, END] = torch.where(due, 30, -30)
