"""Where a model runs, and in which precision."""

from typing import NamedTuple

import torch


class Hardware(NamedTuple):
    device: torch.device
    learning: torch.dtype = torch.float32
    answering: torch.dtype = torch.float32

    @property
    def is_gpu(self) -> bool:
        return self.device.type == "cuda"

    @property
    def name(self) -> str:
        return torch.cuda.get_device_name(self.device) if self.is_gpu else "CPU"


def best_hardware() -> Hardware:
    # Emulated bfloat16 is slower than float32, so only the hardware's own counts.
    if torch.cuda.is_available():
        native = torch.cuda.is_bf16_supported(including_emulation=False)
        # Without gradients to underflow, float16 is as fast and eight times as exact.
        learning = torch.bfloat16 if native else torch.float32
        return Hardware(torch.device("cuda"), learning, torch.float16)
    dtype = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    return Hardware(torch.device("cpu"), dtype, dtype)
