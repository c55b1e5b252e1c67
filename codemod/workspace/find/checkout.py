"""The rest of the checkout: what, beyond the given paths, calls a module or links to a file.

Each configuration file is searched as text, and none is parsed.
"""

import os
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache

from .. import files
from .scope import GivenPaths
from .sources import has_computed_source, is_local, source_key, sources_in

_CALLING_SUFFIXES = (*files.CONFIGURATION_SUFFIXES, ".hcl")
_SOURCE_LINE = r"(?m)\bsource[ \t]*=(.*)"
_WRITTEN_OUT = r'\s*"[^?\n]*?(?<![^/"])(?P<last>[\w-][\w.-]*)/?(?:\?[^\n]*)?"\s*(?:[#/},].*)?'
_FILE_READ = r'file\([^\n]*?([\w.-]+\.(?:tf|tofu))"'
_COMPUTED_INCLUDE = r'\}[^"/\n]*\.hcl"|\bformat\([^\n]*\.hcl"'


class Checkout:
    def __init__(self, scope: GivenPaths, hidden: Iterable[str]) -> None:
        """`hidden` are the folders under the given paths that the run did not search."""
        self._callers: dict[str, set[str]] = {}  # By the folder that they call.
        self._links: dict[str, list[str]] = {}  # By the file or folder that they lead to.
        self._terragrunt: dict[str, str] = {}  # The text of each .hcl file.
        self.computing: set[str] = set()  # The folders with a `source` that is an expression.
        self.remote_calls: set[tuple[str, str]] = set()  # Each folder with a source that it names.
        self.json_units: set[str] = set()
        self._real = cache(os.path.realpath)
        self._search([*scope.tops, *hidden], scope)

    def callers_of(self, folder: str) -> set[str]:
        return self._callers.get(folder, set())

    def linking_to(self, paths: Iterable[str]) -> set[str]:
        """The folders that hold a link to one of these files."""
        links = (link for path in paths for link in self._links.get(path, ()))
        return set(map(os.path.dirname, links))

    def possible_units(
        self, modules: Collection[str], shared: Collection[str], texts: Iterable[str]
    ) -> list[str]:
        """The Terragrunt files of the units that may run a module or read one of the files.

        `shared` are Terragrunt's own, and `texts` those that a block may generate from.
        """
        if not self._terragrunt:
            return []
        aliases = (link for path in (*modules, *shared) for link in self._links.get(path, ()))
        names = set(map(os.path.basename, [*modules, *aliases]))
        sources = set(map(os.path.basename, texts))
        found = {
            path
            for path, text in self._terragrunt.items()
            if os.path.dirname(path) in modules
            or _may_run(text, names)
            or not sources.isdisjoint(re.findall(_FILE_READ, text))
        }
        return sorted(filter(_is_unit, self._with_readers(found, set(shared))))

    def _with_readers(self, found: set[str], shared: set[str]) -> set[str]:
        """Adds the files that may include or read one of them, and the stacks that may copy one."""
        fresh = found | shared
        while fresh:
            names = {os.path.basename(path) for path in fresh if not _is_unit(path)}
            parents = {os.path.dirname(path) for path in fresh if _is_unit(path)}
            words = [*map(re.escape, names), *([_COMPUTED_INCLUDE] if names else [])]
            reads = re.compile("|".join(words) or "(?!)")
            fresh = {
                path
                for path, text in self._terragrunt.items()
                if path not in found
                and (
                    reads.search(text)
                    or path.endswith(files.TERRAGRUNT_FILES[1])
                    or not parents.isdisjoint(files.upwards(os.path.dirname(path)))
                )
            }
            found |= fresh
        return found

    def _search(self, pending: list[str], scope: GivenPaths) -> None:
        seen, named = set(scope.trees), set(scope.named)
        while pending:
            if (folder := pending.pop()) in seen:
                continue
            seen.add(folder)
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        pending += [] if files.is_tool_folder(entry.name) else [entry.path]
                    elif folder not in named or entry.name.endswith(".hcl"):
                        self._note(entry, folder)

    def _note(self, entry: os.DirEntry[str], folder: str) -> None:
        if entry.is_symlink():
            self._links.setdefault(os.path.realpath(entry), []).append(entry.path)
        if entry.name == files.JSON_UNIT_FILE:
            self.json_units.add(entry.path)
        if not files.has_suffix(entry.name, _CALLING_SUFFIXES):
            return
        text = files.rough_text(entry.path)
        if not entry.name.endswith(".hcl"):
            if has_computed_source(text):
                self.computing.add(folder)
            for source in sources_in(text):
                if is_local(source):
                    called = self._real(os.path.normpath(os.path.join(folder, source_key(source))))
                    self._callers.setdefault(called, set()).add(folder)
                else:
                    self.remote_calls.add((folder, source_key(source)))
        elif not entry.name.endswith(files.TEST_SUFFIXES):
            self._terragrunt[entry.path] = text


def _is_unit(path: str) -> bool:
    return os.path.basename(path) in files.TERRAGRUNT_FILES


def _may_run(text: str, names: set[str]) -> bool:
    """Whether a `source` ends in one of these names, or in one that is not written out."""
    ends = (re.fullmatch(_WRITTEN_OUT, value) for value in re.findall(_SOURCE_LINE, text))
    return any(end is None or end["last"] in names for end in ends)
