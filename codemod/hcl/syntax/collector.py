"""Keeps Python's cycle collector from searching large trees, which have no cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 100_000


@contextmanager
def collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_if_large() -> None:
    """For the end of a stage, in a pause. Only new objects are searched, so each is seen once."""
    if gc.get_count()[0] > _MANY_OBJECTS:
        gc.collect(0)
