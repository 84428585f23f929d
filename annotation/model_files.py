"""How both workers have transformers read a model, whose files may be anyone's."""

import os
from typing import Any


def only_data() -> dict[str, Any]:
    """Options for `from_pretrained`, with which no code of the model's or the hub's is run."""
    os.environ["USE_HUB_KERNELS"] = "NO"
    # Else transformers asks the hub, from a noisy thread, to convert older checkpoints.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    return {
        "trust_remote_code": False,
        "weights_only": True,
        # config.json can name a kernel on the hub here, which is imported whatever the above say.
        "attn_implementation": None,
        "experts_implementation": None,
    }
