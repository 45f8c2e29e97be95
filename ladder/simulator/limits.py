"""Limits that a vendor's tenants share. Their windows run on `time.time`, which a test can move."""

import time
from collections import deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Limit:
    """One request more than `requests` within `seconds`, and everything gets `status` for as long again."""

    requests: int
    seconds: float
    status: int


USUAL_LIMITS = {
    "eightfold": Limit(requests=290, seconds=900, status=403),
    "workday": Limit(requests=600, seconds=900, status=429),
}


class Window:
    """The recent requests to the tenants that share one limit."""

    def __init__(self) -> None:
        self.admitted: deque[float] = deque()
        self.blocked_until = 0.0

    def admits(self, limit: Limit) -> bool:
        now = time.time()
        if now < self.blocked_until:
            return False
        while self.admitted and self.admitted[0] <= now - limit.seconds:
            self.admitted.popleft()
        if len(self.admitted) >= limit.requests:
            self.blocked_until = now + limit.seconds
            return False
        self.admitted.append(now)
        return True
