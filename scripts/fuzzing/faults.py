"""Running one input under a limit on CPU time, and naming what went wrong."""

import gc
import signal
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

SLOW_RUNS = 3

Check = Callable[[bytes], object]


class TooSlow(BaseException):
    """No parser's `except Exception` may swallow it."""


def interrupt(*_: object) -> NoReturn:
    raise TooSlow


def fault_of(check: Check, data: bytes, seconds: float) -> str:
    """The kind of error and the last line of Ladder's that it came through, or nothing."""
    signal.signal(signal.SIGPROF, interrupt)
    try:
        signal.setitimer(signal.ITIMER_PROF, seconds)
        check(data)
    except (Exception, TooSlow) as error:
        ours = [frame for frame in traceback.extract_tb(error.__traceback__) if is_ours(frame)]
        return f"{type(error).__name__} at {ours[-1].filename}:{ours[-1].lineno}"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return ""


def confirmed_fault_of(check: Check, data: bytes, seconds: float) -> str:
    """A busy machine, or collecting earlier inputs' garbage, can slow one run. A slow input is slow every time."""
    for _ in range(SLOW_RUNS):
        fault = fault_of(check, data, seconds)
        if not fault.startswith(TooSlow.__name__):
            break
        gc.collect()
    return fault


def is_ours(frame: traceback.FrameSummary) -> bool:
    in_project = Path(frame.filename).is_relative_to(Path(__file__).parents[2])
    return in_project and "site-packages" not in frame.filename and frame.name != interrupt.__name__
