"""Spreads batches over the processor's cores, where there is enough work to pay for it."""

import gc
import os
import sys
from collections.abc import Callable, Iterator

from .batch import Advance, Batch, Tally

_CHARACTERS_PER_WORKER = 250_000
_MAX_WORKERS = 8
_CHUNKS_PER_WORKER = 32

# Told how much of the text is done, and how much there is.
Progress = Callable[[int, int], None]

# A worker gets the batches by the fork, since a step need not be picklable.
_inherited: list[Batch] = []


def run_batches(batches: list[Batch], progress: Progress, in_process: bool) -> Iterator[Tally]:
    """The results, in the order of the batches."""
    done, total = 0, sum(batch.size for batch in batches)

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(done, total)

    workers = 1 if in_process else _worker_count(batches)
    if workers < 2:
        yield from (batch.run(advance) for batch in batches[:1])
        yield from (_run_next(batch, advance) for batch in batches[1:])
        return

    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # The first batch loads the parser and the rules, which every worker then inherits.
    first, *others = batches
    yield first.run(advance)
    gc.freeze()  # A worker that searched its inheritance for garbage would copy every page of it.
    pool = ProcessPoolExecutor(workers, get_context("fork"), _start_worker, (others,))
    try:
        chunk = 1 + len(others) // (workers * _CHUNKS_PER_WORKER)
        results = pool.map(_run_inherited, range(len(others)), chunksize=chunk)
        for batch, result in zip(others, results, strict=True):
            advance(batch.size)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
        gc.unfreeze()


def _run_next(batch: Batch, advance: Advance | None = None) -> Tally:
    gc.collect(0)  # What the last batch left is cheapest to free while the processor has it cached.
    return batch.run(advance)


def _run_inherited(index: int) -> Tally:
    return _run_next(_inherited[index])


def _start_worker(batches: list[Batch]) -> None:
    """A worker leaves Ctrl-C to its parent, and ends with it, even if that was killed."""
    import signal
    from multiprocessing import parent_process
    from threading import Thread

    def exit_with_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    _inherited.extend(batches)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=exit_with_parent, daemon=True).start()


def _worker_count(batches: list[Batch]) -> int:
    worth_having = sum(batch.size for batch in batches[1:]) // _CHARACTERS_PER_WORKER
    # Forking is safe only on Linux, and only in a process with one thread.
    if sys.platform != "linux" or worth_having < 2:
        return 1
    from threading import active_count

    if active_count() > 1:
        return 1
    return min(worth_having, len(batches) - 1, len(os.sched_getaffinity(0)), _MAX_WORKERS)
