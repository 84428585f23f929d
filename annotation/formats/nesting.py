"""How deep JSON is nested. The streaming parser's memory grows with the square of that."""

import numpy as np

from annotation.errors import Refused

TOO_DEEP = "it is nested more than 254 levels deep"  # the most that orjson writes
MAX_DEPTH = 2000  # far above what is stored, as brackets inside texts count too
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_OTHERS = bytes(byte for byte in range(256) if byte not in b"[{]}")


def depth_after(chunk: bytes | bytearray, depth: int) -> int:
    """Refuses before the parser sees the chunk."""
    if not (steps := chunk.translate(_STEPS, _OTHERS)):
        return depth
    depths = np.frombuffer(steps, np.int8).cumsum() + depth
    if depths.max() > MAX_DEPTH:
        raise Refused(TOO_DEEP)
    return max(int(depths[-1]), 0)
