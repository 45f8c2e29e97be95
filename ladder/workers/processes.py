"""Sharing one command's boards among processes, because one Python process can use only one core."""

import multiprocessing
import os
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import cast

from django.conf import settings
from django.db import connection

from ladder.workers.pool import ScanPool, ScanResult, Steps
from sources.models import Source

# Each process loads the gazetteer and opens its own connections, which few boards would not repay.
MOST_PROCESSES = 4
BOARDS_FOR_A_PROCESS = 10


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
    """Like `scan_in_threads`, in child processes. The caller must have no other thread and no transaction."""
    unfinished = {source.pk: source for source in sources}
    with child_processes(sources, only_if_due, processes) as readers:
        for result in receive(readers):
            if result:
                del unfinished[result.source_id]
            yield result
    for source in unfinished.values():
        yield ScanResult(source.pk, source.name, error="The process that scanned it died.")


@contextmanager
def child_processes(sources: list[Source], only_if_due: bool, processes: int) -> Iterator[list[Connection]]:
    """Share the sources among children, and give the pipes on which they report. Closing a pipe stops its child."""
    connection.close()  # A connection must not be shared across the fork.
    context = multiprocessing.get_context("fork")
    threads = settings.LADDER_CONCURRENCY // processes
    readers: list[Connection] = []
    children: list[BaseProcess] = []
    try:
        for number in range(processes):
            reader, writer = context.Pipe(duplex=False)
            readers.append(reader)
            share = sources[number::processes]
            child = context.Process(target=work, args=(writer, readers, share, only_if_due, threads))
            child.start()
            children.append(child)
            writer.close()
        yield readers
    finally:
        for reader in readers:
            reader.close()
        for started in children:
            started.join()


def receive(readers: list[Connection]) -> Steps:
    """The children's steps as they come, until every child has ended."""
    working = list(readers)
    while working:
        for reader in cast(list[Connection], wait(working)):
            try:
                result = reader.recv()
            except (EOFError, OSError):
                working.remove(reader)
            else:
                yield result


def work(writer: Connection, readers: list[Connection], sources: list[Source], only_if_due: bool, threads: int) -> None:
    """When the parent stops listening, however it ended, the next step hands back the boards that are under way."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(5)  # Only the parent can publish, so it must not fall behind.
    for reader in readers:
        reader.close()
    with suppress(BrokenPipeError), closing(scan_in_threads(sources, only_if_due, threads)) as steps:
        for result in steps:
            writer.send(result)
