"""Starts programs, and leaves none running when the run is stopped."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

DEFAULT_JOBS = 4
# Time for Terraform to release its lock on the state.
_GRACE_SECONDS = 30


class Stopped(Exception):
    """Raised in a job once the run has been interrupted."""


# Told of each step, as "envs/prod: init".
Progress = Callable[[str], None]


class Job(NamedTuple):
    folder: Path
    after: frozenset[Path]  # It waits for the earlier jobs of these folders.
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
        started: list[tuple[Path, Future[None]]] = []
        with _ended_like_ctrl_c(), ThreadPoolExecutor(self._jobs) as pool:
            try:
                for job in jobs:
                    earlier = [future for folder, future in started if folder in job.after]
                    started.append((job.folder, pool.submit(_after, earlier, job.work)))
                for _, future in started:
                    future.result()
            except BaseException:
                self._stop([future for _, future in started])
                raise

    def once_for(self, folder: Path, work: Callable[[], object]) -> None:
        """For what several jobs need. The first does it, while the others wait."""
        with self._preparing:
            if folder not in self._prepared:
                work()
                self._prepared.add(folder)

    def run(
        self, command: Sequence[str], folder: Path, variables: Mapping[str, str]
    ) -> subprocess.CompletedProcess[bytes]:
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
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
            )
            self._running.add(process)
        out, err = process.communicate()
        with self._guard:
            if self._is_stopped:
                raise Stopped
            self._running.remove(process)
        return subprocess.CompletedProcess(command, process.returncode, out, err)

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
    """A cancelled CI job and a closed terminal must not leave Terraform running either."""
    numbers = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    numbers = [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]
    handlers = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)


def _after(earlier: list[Future[None]], work: Callable[[], None]) -> None:
    wait(earlier)
    work()
