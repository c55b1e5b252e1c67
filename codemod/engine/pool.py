"""Spreads batches over the processor's cores, where there is enough work to pay for it."""

import os
import sys
from collections.abc import Iterator

from ..result import Result
from .batch import Batch

_CHARACTERS_PER_WORKER = 250_000
_MAX_WORKERS = 8
_CHUNKS_PER_WORKER = 16


def rewrite_batches(batches: list[Batch]) -> Iterator[Result]:
    """The results, in the order of the batches."""
    workers = _worker_count(batches)
    if workers < 2:
        yield from map(Batch.rewrite, batches)
        return

    import signal
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # The first batch loads the parser and the rules, which every worker then inherits.
    yield batches[0].rewrite()
    ignore_interrupt = (signal.SIGINT, signal.SIG_IGN)
    pool = ProcessPoolExecutor(workers, get_context("fork"), signal.signal, ignore_interrupt)
    try:
        chunk = 1 + len(batches) // (workers * _CHUNKS_PER_WORKER)
        yield from pool.map(Batch.rewrite, batches[1:], chunksize=chunk)
    finally:
        pool.shutdown(cancel_futures=True)


def _worker_count(batches: list[Batch]) -> int:
    worth_having = sum(batch.size for batch in batches[1:]) // _CHARACTERS_PER_WORKER
    # Forking is safe only on Linux, and only in a process with one thread.
    if sys.platform != "linux" or worth_having < 2:
        return 1
    from threading import active_count

    if active_count() > 1:
        return 1
    return min(worth_having, len(batches) - 1, len(os.sched_getaffinity(0)), _MAX_WORKERS)
