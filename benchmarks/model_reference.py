"""transformers' LXMERT, run as the original is: float32, 20 padded tokens and AdamW."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, one_hot, pad
from transformers import LxmertConfig, LxmertForQuestionAnswering

from model_worker.interchange import transformers_config, transformers_weights
from model_worker.model import Batch, Lxmert

TOKENS = 20
Inputs = dict[str, Tensor]


def as_inputs(batch: Batch, length: int = TOKENS) -> Inputs:
    """Cut or padded to `length`, and with a copy of the photo for every question."""
    more = (0, length - batch.tokens.shape[1])
    return {
        "input_ids": pad(batch.tokens, more),
        "attention_mask": pad(batch.token_mask.long(), more),
        "visual_feats": batch.features[batch.photo_rows].float(),
        "visual_pos": batch.boxes[batch.photo_rows],
    }


class Reference:
    def __init__(self, model: Lxmert, device: torch.device) -> None:
        with torch.device("meta"):
            config = LxmertConfig(**transformers_config(model.config))
            self.network: nn.Module = LxmertForQuestionAnswering(config)
        self.network.load_state_dict(transformers_weights(model.state_dict()), assign=True)
        self.network.to(device).eval()
        self.adam = torch.optim.AdamW(self.network.parameters(), 1e-5)

    @torch.no_grad()
    def logits(self, inputs: Inputs) -> Tensor:
        return self.network(**inputs).question_answering_score

    def answer(self, batches: Sequence[Inputs]) -> list[list[int]]:
        return [self.logits(inputs).argmax(1).tolist() for inputs in batches]

    def learn(self, inputs: Inputs, labels: Tensor) -> None:
        logits = self.network(**inputs).question_answering_score
        targets = one_hot(labels, logits.shape[1]).float()
        (binary_cross_entropy_with_logits(logits, targets) * logits.shape[1]).backward()
        nn.utils.clip_grad_norm_(self.network.parameters(), 5)
        self.adam.step()
        self.adam.zero_grad()
