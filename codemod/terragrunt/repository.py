"""The files that Terragrunt would see, each read and parsed once."""

import os
from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from ..hcl.syntax.document import Document
from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.parser import parse
from ..terraform.values.exact.errors import Inexact
from ..terraform.values.exact.files import Files
from ..terraform.values.exact.passages import HostFile

UNIT_FILE = "terragrunt.hcl"
STACK_FILE = "terragrunt.stack.hcl"


class Repository(Files):
    def __init__(
        self, read: Callable[[str], str | None], tops: Sequence[str], checkouts: Collection[str]
    ) -> None:
        """`tops` stand for the top of a checkout that has no .git.

        Functions such as `file` read only inside `checkouts`.
        """
        super().__init__(*checkouts)
        self._read, self._tops = read, tops
        self._copies: dict[str, str] = {}
        self._files: dict[str, HostFile | None] = {}
        self._documents: dict[str, Document | HclSyntaxError] = {}
        self._exists = cache(os.path.exists)

    def copy(self, original: str, to: str) -> None:
        """Takes a folder to be where `terragrunt stack generate` would put it."""
        self._copies[to] = original

    def original(self, path: str) -> str:
        path = os.path.normpath(path)
        for folder in map(str, (path, *Path(path).parents) if self._copies else ()):
            if folder in self._copies:
                copied = self._copies[folder] + path.removeprefix(folder)
                return copied if self._exists(copied) else path
        return path

    def exists(self, path: str) -> bool:
        return self._exists(self.original(path))

    def file(self, path: str) -> HostFile | None:
        path = self.original(path)
        if path not in self._files:
            text = self._read(path)
            self._files[path] = None if text is None else HostFile(os.path.realpath(path), text)
        return self._files[path]

    def read(self, path: str) -> HostFile:
        if (file := self.file(path)) is None:
            raise Inexact  # A hook may write it, or each user.
        self.once(self._inside, file.path)
        return file

    def is_file(self, path: str) -> bool:
        return super().is_file(self.original(path))

    def listing(self, folder: str, depth: int | None) -> list[str]:
        return super().listing(self.original(folder), depth)

    def document(self, text: str) -> Document | HclSyntaxError:
        if text not in self._documents:
            try:
                self._documents[text] = parse(text)
            except HclSyntaxError as error:
                self._documents[text] = error
        return self._documents[text]

    def find_above(self, folder: str, name: str) -> str | None:
        while (above := os.path.dirname(folder)) != folder:
            folder = above
            if self.exists(path := os.path.join(folder, name)):
                return os.path.normpath(path)
        return None

    def top(self, folder: str) -> str | None:
        if git := self.find_above(os.path.join(folder, "_"), ".git"):
            return os.path.dirname(git)
        return min((top for top in self._tops if Path(folder).is_relative_to(top)), default=None)
