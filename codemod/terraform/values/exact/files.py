"""The files that expressions read: only those in the checkout, and each only once."""

import os
from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from ....hcl.syntax.limits import MAX_FILE_SIZE
from .errors import EvaluationError, Inexact, LimitExceeded, MissingFile, NoValue, check_count
from .passages import HostFile

T = TypeVar("T")


class Files:
    """Paths are absolute. Those outside `tops` raise Inexact, as machines differ there."""

    def __init__(self, *tops: str | os.PathLike[str] | None, may_have_more: bool = False) -> None:
        """`may_have_more` says that files may be added before Terraform runs."""
        self._checkouts, self._may_have_more = tops, may_have_more
        self._remembered: dict[Hashable, Any] = {}

    def once(self, work: Callable[..., T], *arguments: Hashable) -> T:
        """Remembers a result, or a failure, for the rest of the run."""
        key = work, *arguments
        if key not in self._remembered:
            self._remembered[key] = _outcome(work, *arguments)
        found: T = _replayed(self._remembered[key])
        return found

    def read(self, path: str) -> HostFile:
        return self.once(_read, self.once(self._inside, path))

    def is_file(self, path: str) -> bool:
        path = self.once(self._inside, path)
        if os.path.isdir(path):
            raise EvaluationError("this is a folder, and not a file")
        return os.path.isfile(path)

    def listing(self, folder: str, depth: int | None) -> list[str]:
        """The files up to so many levels down, by their path from the folder."""
        if self._may_have_more:
            raise Inexact
        return self.once(_listing, self.once(self._inside, folder), depth)

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        return tuple(os.path.join(os.path.realpath(top), "") for top in self._checkouts if top)

    def _inside(self, path: str) -> str:
        if "\0" in path:
            raise Inexact
        path = os.path.realpath(path)
        if not os.path.join(path, "").startswith(self._folders) or (
            self._may_have_more and not os.path.exists(path)
        ):
            raise Inexact
        return path


def decoded(decode: Callable[..., T], *arguments: Hashable) -> T:
    """Decoding depends only on the text, so all the roots and units of a run share the result."""
    found: T = _replayed(_recent_outcome(decode, *arguments))
    return found


def _outcome(work: Callable[..., object], *arguments: Hashable) -> object:
    try:
        return work(*arguments)
    except (NoValue, Inexact) as error:
        return error.with_traceback(None)


_recent_outcome = lru_cache(maxsize=256)(_outcome)


def _replayed(outcome: Any) -> Any:
    if isinstance(outcome, NoValue | Inexact):
        raise type(outcome)(*outcome.args)
    return outcome


def _read(path: str) -> HostFile:
    if not os.path.isfile(path):
        raise MissingFile("there is no such file")
    try:
        if os.path.getsize(path) > MAX_FILE_SIZE:
            limit = f"the limit of {MAX_FILE_SIZE >> 20} MiB"
            raise LimitExceeded(f"{os.path.basename(path)} is larger than {limit}")
        with open(path, "rb") as file:
            return HostFile(path, file.read().decode())
    except UnicodeDecodeError:
        raise EvaluationError(f"{os.path.basename(path)} is not valid UTF-8") from None
    except OSError:
        raise Inexact from None


def _listing(top: str, depth: int | None) -> list[str]:
    found: list[str] = []
    for folder, folders, names in os.walk(top):
        prefix = os.path.join(folder, "")[len(os.path.join(top, "")) :]
        found += [prefix + name for name in names if os.path.isfile(os.path.join(folder, name))]
        check_count(len(found))
        if depth is not None and prefix.count("/") >= depth:
            folders.clear()
        if any(os.path.islink(os.path.join(folder, name)) for name in folders):
            raise Inexact  # Terraform follows the link, which may lead anywhere.
    return found
