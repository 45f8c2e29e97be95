"""Sharing one command's boards among processes, because one Python process can use only one core."""

import multiprocessing
import os
import signal
from collections.abc import Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from django.conf import settings
from django.db import connection

from ladder.workers.pool import ScanPool, ScanResult
from sources.models import Source

# Each process loads the gazetteer and opens its own connections, which few boards would not repay.
MOST_PROCESSES = 4
BOARDS_FOR_A_PROCESS = 10

Steps = Generator[ScanResult | None, None, None]


def most_processes() -> int:
    return min(os.cpu_count() or 1, MOST_PROCESSES)


def processes_for(sources: list[Source]) -> int:
    """Each gets two threads or more. With one it would walk in its main thread, and miss the parent's end."""
    useful = min(settings.LADDER_CONCURRENCY // 2, len(sources) // BOARDS_FOR_A_PROCESS)
    return min(most_processes(), useful)


def scan_in_threads(sources: list[Source], only_if_due: bool, threads: int) -> Steps:
    pool = ScanPool(only_if_due=only_if_due, threads=min(threads, len(sources)))
    pool.add(sources)
    return pool.run()


def scan_in_processes(sources: list[Source], only_if_due: bool, processes: int) -> Steps:
    """Like `scan_here`, in child processes. The caller must have no other thread and no transaction."""
    connection.close()  # A connection must not be shared across the fork.
    context = multiprocessing.get_context("fork")
    children: dict[Connection, BaseProcess] = {}
    try:
        for number in range(processes):
            reader, writer = context.Pipe(duplex=False)
            arguments = (sources[number::processes], only_if_due, settings.LADDER_CONCURRENCY // processes)
            children[reader] = context.Process(target=work, args=(writer, [*children, reader], *arguments))
            children[reader].start()
            writer.close()
        working, unfinished = list(children), {source.pk: source for source in sources}
        while working:
            for reader in cast(list[Connection], wait(working)):
                try:
                    result = reader.recv()
                except (EOFError, OSError):
                    working.remove(reader)
                    continue
                if result:
                    del unfinished[result.source_id]
                yield result
        yield from (
            ScanResult(pk, source.name, error="The process that scanned it died.") for pk, source in unfinished.items()
        )
    finally:
        for reader in children:
            reader.close()
        for child in children.values():
            child.join()


def work(writer: Connection, readers: list[Connection], sources: list[Source], only_if_due: bool, threads: int) -> None:
    """When the parent stops listening, however it ended, the next step hands back the boards that are under way."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)  # Only the parent can publish, so it must not fall behind.
    for reader in readers:
        reader.close()
    with suppress(BrokenPipeError), closing(scan_in_threads(sources, only_if_due, threads)) as steps:
        for result in steps:
            writer.send(result)
