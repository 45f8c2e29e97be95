"""Functions that want to hear of something for as long as a block runs, in its thread alone."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Generic, TypeVar

Listener = TypeVar("Listener")


class Listeners(Generic[Listener]):
    def __init__(self, name: str) -> None:
        self.current: ContextVar[tuple[Listener, ...]] = ContextVar(name, default=())

    def __iter__(self) -> Iterator[Listener]:
        return iter(self.current.get())

    @contextmanager
    def adding(self, listener: Listener) -> Iterator[None]:
        earlier = self.current.set((*self, listener))
        try:
            yield
        finally:
            self.current.reset(earlier)
