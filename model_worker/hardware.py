"""Where a model runs, and in which precision."""

from typing import NamedTuple

import torch


class Hardware(NamedTuple):
    device: torch.device
    dtype: torch.dtype

    @property
    def name(self) -> str:
        return torch.cuda.get_device_name(self.device) if self.device.type == "cuda" else "CPU"

    def autocast(self) -> torch.autocast:
        enabled = self.dtype == torch.bfloat16
        return torch.autocast(self.device.type, torch.bfloat16, enabled=enabled)


def best_hardware() -> Hardware:
    # Emulated bfloat16 is slower than float32, so only the hardware's own counts.
    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        device, native = "cpu", torch.cpu._is_avx512_bf16_supported()
    return Hardware(torch.device(device), torch.bfloat16 if native else torch.float32)
