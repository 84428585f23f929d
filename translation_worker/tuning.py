"""Fine-tunes a translation model on sentences that people have validated."""

import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from transformers import get_linear_schedule_with_warmup

from annotation.chunking import chunks
from annotation.errors import Refused
from annotation.faults import is_empty
from annotation.progress import Progress
from translation_worker.answers import in_context
from translation_worker.locating import find_revision
from translation_worker.pretrained import load_pretrained
from translation_worker.prompts import MAX_TOKENS, tidy
from translation_worker.runtimes import torch_device

BATCH, BATCHES_SORTED_TOGETHER = 16, 16
WANTED_STEPS, FEWEST_EPOCHS, MOST_EPOCHS = 150, 2, 4
# T5's weights are much larger than other models', and need larger steps to move.
RATE, T5_RATE = 3e-5, 3e-4
JOINED_SHARE = 0.1
IGNORED = -100

Example = tuple[list[int], list[int]]


def tune(
    model: str,
    prefix: str,
    pairs: Sequence[tuple[str, str]],
    out_folder: Path,
    *,
    seed: int,
    progress: Progress,
) -> None:
    """Train on (English, target) pairs, and save a folder that `load_engine` loads."""
    find_revision(model)  # Refuses a model that is not there.
    device = torch_device()
    network, tokenizer = load_pretrained(model)
    network.to(device).train()
    chance = random.Random(seed)
    torch.manual_seed(seed)
    encoded = [
        (tokenizer(prefix + english).input_ids, tokenizer(text_target=target).input_ids)
        for english, target in _sentences(pairs, chance)
    ]
    examples = [
        (source, target)
        for source, target in encoded
        # A model that is shown unknown tokens learns to write them.
        if max(len(source), len(target)) <= MAX_TOKENS and tokenizer.unk_token_id not in target
    ]
    if not examples:
        raise Refused("There is no pair of sentences that this model can learn from.")

    # Most words are in no pair, and would only become rarer.
    network.get_input_embeddings().requires_grad_(False)
    network.get_output_embeddings().requires_grad_(False)
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    per_epoch = math.ceil(len(examples) / BATCH)
    epochs = min(max(round(WANTED_STEPS / per_epoch), FEWEST_EPOCHS), MOST_EPOCHS)
    steps = epochs * per_epoch
    rate = T5_RATE if "t5" in network.config.model_type else RATE
    optimizer = torch.optim.AdamW(weights, rate, weight_decay=0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 10, steps)

    progress.stage("Tuning", steps)
    for epoch in range(1, epochs + 1):
        total = 0.0
        for batch in _batches(examples, chance):
            sources, targets = zip(*batch, strict=True)
            inputs = tokenizer.pad({"input_ids": list(sources)}, return_tensors="pt")
            labels = torch.nn.utils.rnn.pad_sequence(
                [torch.tensor(target) for target in targets], True, IGNORED
            )
            loss = network(**inputs.to(device), labels=labels.to(device), use_cache=False).loss
            loss.backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            optimizer.zero_grad()
            schedule.step()
            total += loss.item()
            progress.advance()
        progress.log(f"Epoch {epoch} of {epochs}: loss {total / per_epoch:.3f}")
    network.save_pretrained(out_folder)
    tokenizer.save_pretrained(out_folder)


def _sentences(pairs: Sequence[tuple[str, str]], chance: random.Random) -> list[tuple[str, str]]:
    """Some are joined to another, or the model learns to stop at a question's end."""
    tidied = dict.fromkeys((tidy(english), tidy(target)) for english, target in pairs)
    usable = [pair for pair in tidied if not any(map(is_empty, pair))]
    joined = []
    for english, target in chance.sample(usable, int(JOINED_SHARE * len(usable))):
        more_english, more = chance.choice(usable)
        prompt = in_context(english, more_english, target)
        joined.append((prompt.english.removesuffix("."), f"{prompt.start} {more}"))
    return usable + joined


def _batches(examples: list[Example], chance: random.Random) -> Iterator[list[Example]]:
    """In random order, yet each of similar lengths."""
    shuffled = chance.sample(examples, len(examples))
    for pool in chunks(shuffled, BATCH * BATCHES_SORTED_TOGETHER):
        batches = list(chunks(sorted(pool, key=lambda example: len(example[1])), BATCH))
        yield from chance.sample(batches, len(batches))
