"""Starts programs, and lets each release its lock on a state however the run is stopped."""

import os
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from msgspec import Struct

from .upstream import Links, upstream_of

DEFAULT_JOBS = 4
# Time for Terraform to release its lock on the state.
_GRACE_SECONDS = 30


class Stopped(Exception):
    """Raised in a job once the run has been interrupted."""


# Told of each step, as "envs/prod: init".
Progress = Callable[[str], None]


class Job(Struct, frozen=True):
    folder: Path
    links: Links  # It waits for the earlier jobs of its folder, and of those upstream.
    work: Callable[[], None]


class Processes:
    def __init__(self, jobs: int) -> None:
        self._jobs = jobs
        self._running: set[subprocess.Popen[bytes]] = set()
        self._guard = threading.Lock()
        self._is_stopped = False
        self._prepared: set[Path] = set()
        self._preparing = threading.Lock()

    def work_through(self, jobs: Sequence[Job]) -> None:
        """Starts them in order. Ctrl-C, or a request to end, stops them all and is raised again."""
        self._prepared.clear()
        started: dict[Path, list[Future[None]]] = {}
        with _ended_like_ctrl_c(), ThreadPoolExecutor(self._jobs) as pool:
            try:
                for job in jobs:
                    after = {job.folder} | upstream_of([job.folder], job.links, last=started)
                    earlier = [future for folder in after for future in started.get(folder, ())]
                    future = pool.submit(_after, earlier, job.work)
                    started.setdefault(job.folder, []).append(future)
                for future in chain(*started.values()):
                    future.result()
            except BaseException:
                self._stop(list(chain(*started.values())))
                raise

    def once_for(self, folder: Path, work: Callable[[], object]) -> None:
        """For what several jobs need. The first does it, while the others wait."""
        with self._preparing:
            if folder not in self._prepared:
                work()
                self._prepared.add(folder)

    def run(
        self, command: Sequence[str], folder: Path, variables: Mapping[str, str], *, read: bool
    ) -> subprocess.CompletedProcess[bytes]:
        """Only with `read` is its standard output kept.

        If this process is killed, a program dies at its next write to a pipe, with the state still
        locked. So one that takes a lock must be run without `read`, and then it ends by itself.
        """
        with tempfile.TemporaryFile() as errors:
            with self._guard:
                if self._is_stopped:
                    raise Stopped
                # In a session of its own it hears of Ctrl-C once, from here. At a second
                # interrupt, Terraform would quit without releasing its lock.
                process = subprocess.Popen(
                    command,
                    cwd=folder,
                    env={**os.environ, **variables},
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE if read else subprocess.DEVNULL,
                    stderr=errors,
                    start_new_session=True,
                )
                self._running.add(process)
            out = process.communicate()[0] or b""
            with self._guard:
                if self._is_stopped:
                    raise Stopped
                self._running.remove(process)
            errors.seek(0)
            return subprocess.CompletedProcess(command, process.returncode, out, errors.read())

    def _stop(self, futures: list[Future[None]]) -> None:
        with self._guard:
            self._is_stopped = True
        try:
            self._signal(kill=False)
            wait(futures, _GRACE_SECONDS)
        finally:  # A second Ctrl-C ends the waiting.
            self._signal(kill=True)

    def _signal(self, *, kill: bool) -> None:
        for process in self._running:
            if sys.platform != "win32":
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL if kill else signal.SIGINT)
            elif kill:  # There, the console has passed Ctrl-C on by itself.
                process.kill()


@contextmanager
def _ended_like_ctrl_c() -> Iterator[None]:
    """A cancelled CI job and a closed terminal must not leave Terraform running either.

    Only the first request counts. `timeout` and CI runners send several, and one more interrupt
    would end the time that Terraform has to release its lock.
    """
    is_ending = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal is_ending
        is_repeated, is_ending = is_ending, True
        if number == signal.SIGINT or not is_repeated:
            raise KeyboardInterrupt

    numbers = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _after(earlier: list[Future[None]], work: Callable[[], None]) -> None:
    wait(earlier)
    work()
