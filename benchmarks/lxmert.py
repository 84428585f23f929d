"""The network at its published size against transformers' own, on generated input.

It needs no database, data or download, so it also runs on a bare GPU machine.
"""

import time
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from transformers import LxmertForQuestionAnswering

from annotation.recipes import RECIPES
from model_worker.hardware import best_hardware
from model_worker.interchange import transformers_config, transformers_weights
from model_worker.model import Batch, Lxmert, ModelConfig
from model_worker.optimizer import Optimizer

CONFIG = ModelConfig(word_pieces=4000, answers=1702)
TOKENS, REGIONS, QUESTIONS_A_PHOTO = 20, 36, 13
TRAIN_BATCH, INFER_BATCH = 32, 128
SECONDS = 10


def measure() -> dict[str, float]:
    torch.manual_seed(0)
    hardware = best_hardware()
    ours = Lxmert(CONFIG).to(hardware.device).eval()
    theirs: nn.Module = LxmertForQuestionAnswering(transformers_config(CONFIG))
    theirs.load_state_dict(transformers_weights(ours))
    theirs.to(hardware.device).eval()

    def our_logits(batch: Batch) -> Tensor:
        with hardware.autocast():
            return ours(batch).float()

    def their_logits(batch: Batch) -> Tensor:
        return theirs(
            input_ids=batch.tokens,
            attention_mask=batch.token_mask,
            visual_feats=batch.features[batch.photo_rows],
            visual_pos=batch.boxes[batch.photo_rows],
        ).question_answering_score

    # Inference takes a photo's questions together; training shuffles them.
    grouped = _batch(INFER_BATCH, QUESTIONS_A_PHOTO, hardware.device)
    with torch.no_grad():
        error = (ours(grouped) - their_logits(grouped)).abs().max().item()
        infer = INFER_BATCH * _per_second(lambda: our_logits(grouped))
        their_infer = INFER_BATCH * _per_second(lambda: their_logits(grouped))

    shuffled = _batch(TRAIN_BATCH, 1, hardware.device)
    labels = torch.randint(CONFIG.answers, (TRAIN_BATCH,), device=hardware.device)
    optimizer = Optimizer(ours.train(), RECIPES["small"], steps=10**6)
    adam = torch.optim.AdamW(theirs.train().parameters(), 1e-5)

    def their_step() -> None:
        cross_entropy(their_logits(shuffled), labels).backward()
        nn.utils.clip_grad_norm_(theirs.parameters(), 5)
        adam.step()
        adam.zero_grad()

    train = _per_second(lambda: optimizer.step(cross_entropy(our_logits(shuffled), labels)))
    return {
        "max_logit_error": error,
        "infer_items_per_s": infer,
        "infer_vs_transformers": infer / their_infer,
        "train_items_per_s": TRAIN_BATCH * train,
        "train_vs_transformers": train / _per_second(their_step),
    }


def _batch(size: int, questions_a_photo: int, device: torch.device) -> Batch:
    rows = torch.arange(size) // questions_a_photo
    photos = int(rows[-1]) + 1
    tensors = (
        torch.randint(1, CONFIG.word_pieces, (size, TOKENS)),
        torch.ones(size, TOKENS, dtype=torch.bool),
        rows,
        torch.rand(photos, REGIONS, CONFIG.feature_dimensions),
        torch.rand(photos, REGIONS, 4),
        torch.ones(photos, REGIONS, dtype=torch.bool),
    )
    return Batch(*(tensor.to(device) for tensor in tensors))


def _per_second(step: Callable[[], object]) -> float:
    def finished_step() -> None:
        step()
        if torch.cuda.is_available():
            torch.cuda.synchronize()

    finished_step()
    start, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < SECONDS:
        finished_step()
        count += 1
    return count / elapsed
