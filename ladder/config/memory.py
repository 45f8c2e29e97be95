"""Two defaults of the runtime that do not suit a process that reads large documents on many threads."""

import ctypes
import gc

# Python collects after every 700 new objects, which takes a tenth of a scan's time and finds next to nothing.
YOUNG_OBJECTS = 100_000
# glibc gives threads heaps of their own, and each keeps what the largest board that it met needed.
M_ARENA_MAX = -8


def tune() -> None:
    gc.set_threshold(YOUNG_OBJECTS)
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_ARENA_MAX, 1)
