"""Beam search over a transformers network, for a GPU and for what CTranslate2 cannot convert.

Unlike `generate`, it takes starts of unequal length and drops each finished input from the batch.
"""

import inspect
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from transformers.modeling_outputs import BaseModelOutput

from translation_worker.pretrained import Pretrained, forced_opening
from translation_worker.search import Found, Request
from translation_worker.tokenizing import Tokens, codec_of

FREE = -1
MOST_GPU_TOKENS, CPU_TOKENS = 65_536, 2048
BYTES_A_LOGIT = 12  # With its copies. Most of the memory goes to the logits.
# Not cuDNN's, which plans anew for each shape, and here every step has another.
ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class TorchSearch:
    beams = 4

    def __init__(self, pretrained: Pretrained) -> None:
        self.network, tokenizer = pretrained
        self.codec = codec_of(tokenizer)
        self.device: str = self.network.device.type
        self.description = f"transformers, {str(self.network.dtype).removeprefix('torch.')}"
        self.batch_tokens = CPU_TOKENS
        if self.device == "cuda":
            fitting = torch.cuda.mem_get_info()[0] // (BYTES_A_LOGIT * len(tokenizer))
            self.batch_tokens = min(fitting, MOST_GPU_TOKENS)
        self._pad, self._end = tokenizer.pad_token_id, tokenizer.eos_token_id
        self.unknown = tokenizer.unk_token_id
        self._first = self.network.generation_config.decoder_start_token_id
        self._opening = forced_opening(self.network)
        # Releases of transformers differ in what they call it.
        renamed = "cache" in inspect.signature(self.network.forward).parameters
        self._cache = "cache" if renamed else "past_key_values"

    def run(self, batches: Sequence[list[Request]], beams: int) -> Iterator[list[Found | None]]:
        return (self._search_what_fits(batch, beams) for batch in batches)

    def _search_what_fits(self, batch: list[Request], beams: int) -> list[Found | None]:
        # A training job may have taken the GPU's memory since it was measured.
        try:
            with sdpa_kernel(ATTENTION):
                return self._search(batch, beams)
        except torch.OutOfMemoryError:
            if len(batch) == 1:
                raise
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        return [found for half in halves for found in self._search_what_fits(half, beams)]

    @torch.inference_mode()
    def log_probabilities(self, source: Tokens, targets: list[Tokens]) -> list[list[float]]:
        rows = [[self._first, *self._opening, *target, self._end] for target in targets]
        tokens, sources = self._padded(rows, self._pad), self._tensor([source] * len(rows))
        logits = self.network(input_ids=sources, decoder_input_ids=tokens[:, :-1].clone()).logits
        found = logits.float().log_softmax(2).gather(2, tokens[:, 1:, None])[..., 0].tolist()
        return [each[: len(row) - 1] for each, row in zip(found, rows, strict=True)]

    @torch.inference_mode()
    def _search(self, batch: list[Request], beams: int) -> list[Found | None]:
        starts = [self._opening + request.start for request in batch]
        ends = [len(start) + request.limit for start, request in zip(starts, batch, strict=True)]
        sources = self._padded([request.source for request in batch], self._pad)
        forced = self._padded(starts, FREE, max(ends))
        mask, given, last_step = sources != self._pad, (forced != FREE).sum(1), self._tensor(ends)
        memory = self.network.get_encoder()(input_ids=sources, attention_mask=mask)[0]

        # What every input is made to write is read in one step.
        shared = min(map(len, starts))
        written, cache = forced[:, :shared], None
        fed = torch.cat([torch.full_like(sources[:, :1], self._first), written], 1)
        alive = torch.arange(len(batch), device=self.device)
        scores = torch.zeros(len(batch), 1, device=self.device)
        best, best_scores = torch.full_like(forced, FREE), torch.full_like(scores[:, 0], -torch.inf)
        finished = torch.zeros_like(alive)
        for step in range(shared, max(ends)):
            output = self.network(
                encoder_outputs=BaseModelOutput(memory),
                attention_mask=mask,
                decoder_input_ids=fed,
                use_cache=True,
                **{self._cache: cache},
            )
            scores, parents, tokens = self._candidates(
                output.logits[:, -1], scores, forced[alive, step], beams
            )
            means = scores / (step + 1 - given[alive]).clamp(min=1)[:, None]
            ended = (tokens == self._end) & (step >= given[alive])[:, None]
            # An end counts only if it ranks among the beams.
            counted = ended[:, :beams] & scores[:, :beams].isfinite()
            score, place = means[:, :beams].masked_fill(~counted, -torch.inf).max(1, keepdim=True)
            better = score[:, 0] > best_scores[alive]
            winners = written[parents.gather(1, place)[:, 0]]
            best[alive, :step] = torch.where(better[:, None], winners, best[alive, :step])
            best_scores[alive] = best_scores[alive].maximum(score[:, 0])
            finished[alive] += counted.sum(1)

            scores, kept = scores.masked_fill(ended, -torch.inf).topk(beams)
            hopeful = means.gather(1, kept)[:, 0] > best_scores[alive]
            going = ((finished[alive] < beams) | hopeful) & (step + 1 < last_step[alive])
            if not len(still := going.nonzero()[:, 0]):
                break
            alive, scores = alive[still], scores[still]
            rows = parents.gather(1, kept)[still].flatten()
            fed = tokens.gather(1, kept)[still].view(-1, 1)
            written, memory, mask = torch.cat([written[rows], fed], 1), memory[rows], mask[rows]
            cache = output[self._cache]
            cache.reorder_cache(rows)

        return [
            Found(row[len(start) : row.index(FREE)], mean) if mean > -torch.inf else None
            for row, start, mean in zip(best.tolist(), starts, best_scores.tolist(), strict=True)
        ]

    def _candidates(
        self, logits: Tensor, scores: Tensor, forced: Tensor, beams: int
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each input's best ways on, best first: their scores, rows and tokens."""
        inputs, width = scores.shape
        logits[:, self._pad] = -torch.inf
        gains, tokens = logits.log_softmax(1, dtype=torch.float32).topk(beams + 1)
        forced = forced.repeat_interleave(width)[:, None]
        only_first = torch.full_like(gains[:1], -torch.inf)
        only_first[:, 0] = 0
        gains = torch.where(forced == FREE, gains, only_first)
        tokens = torch.where(forced == FREE, tokens, forced)
        totals = (scores.reshape(-1, 1) + gains).view(inputs, -1)
        scores, places = totals.topk(min(2 * beams, totals.shape[1]))
        rows = torch.arange(inputs, device=self.device)[:, None] * width + places // (beams + 1)
        return scores, rows, tokens.view(inputs, -1).gather(1, places)

    def _padded(self, rows: list[Tokens], filler: int, width: int = 0) -> Tensor:
        width = width or max(map(len, rows))
        return self._tensor([row + [filler] * (width - len(row)) for row in rows])

    def _tensor(self, values: Tokens | list[Tokens]) -> Tensor:
        return torch.tensor(values, dtype=torch.long, device=self.device)
