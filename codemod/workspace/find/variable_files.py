"""Finds the variable files that a root may be given: below its folder, and beside it."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from ...hcl.syntax.tokens import IN_NAME
from .. import files

VARIABLE_SUFFIXES = (".tfvars", ".tfvars.json")


class _Listing(Struct, frozen=True):
    variable_files: list[str]
    folders: list[str]
    is_module: bool  # Or a Terragrunt unit. Either way, the files here and below are its own.


class _Tree(Struct, frozen=True):
    """What a folder that is no module holds, down to the modules in it."""

    modules: list[str]
    # The variable files outside all modules. Those in a subfolder with modules are left to those.
    loose: list[str]


class VariableFiles:
    def __init__(self) -> None:
        self._listings: dict[str, _Listing] = {}
        self._trees: dict[str, _Tree] = {}
        self._by_module: dict[str, dict[str | None, list[str]]] = {}
        self._names: dict[str, set[str]] = {}

    def below(self, folder: str) -> list[Path]:
        """At any depth, except in other modules."""
        found, pending = [], [folder]
        while pending:
            listing = self._listing(path := pending.pop())
            if path == folder or not listing.is_module:
                found += listing.variable_files
                pending += listing.folders
        return sorted(map(Path, found))

    def beside(self, folder: str, top: str, texts: Sequence[str]) -> list[Path]:
        """Those of no module, such as `../envs/prod.tfvars`, that mostly set what `texts` declare.

        One whose path names a module, as `../envs/orders/prod.tfvars` does, is for that alone.
        """
        texts = [text for text in texts if "variable" in text]
        loose: list[str] = []
        for above in files.upwards(os.path.dirname(folder)) if texts else ():
            if not files.is_within(above, top) or self._listing(above).is_module:
                break
            by_module = self._loose_by_module(above)
            loose += (*by_module.get(None, ()), *by_module.get(os.path.basename(folder), ()))
        declared = {name for text in texts for name in _declared(text)} if loose else set()
        names = {path: self._names_set(path) for path in loose}
        return sorted(Path(p) for p in loose if 2 * len(names[p] & declared) > len(names[p]))

    def _loose_by_module(self, folder: str) -> dict[str | None, list[str]]:
        if folder not in self._by_module:
            tree, found = self._tree(folder), self._by_module.setdefault(folder, {})
            modules = set(tree.modules)
            for path in tree.loose:
                steps = os.path.relpath(path, folder).split(os.sep)
                named = modules.intersection([*steps, *steps[-1].split(".")])
                for module in named or [None]:
                    found.setdefault(module, []).append(path)
        return self._by_module[folder]

    def _tree(self, folder: str) -> _Tree:
        if folder not in self._trees:
            listing = self._listing(folder)
            tree = self._trees[folder] = _Tree([], [*listing.variable_files])
            for path in listing.folders:
                if self._listing(path).is_module:
                    tree.modules.append(os.path.basename(path))
                else:
                    inner = self._tree(path)
                    tree.modules.extend(inner.modules)
                    tree.loose.extend([] if inner.modules else inner.loose)
        return self._trees[folder]

    def _listing(self, folder: str) -> _Listing:
        if folder not in self._listings:
            found, folders, is_module = [], [], False
            with suppress(OSError), os.scandir(folder) as entries:
                for entry in entries:
                    if entry.is_dir(follow_symlinks=False):
                        folders += [] if files.is_tool_folder(entry.name) else [entry.path]
                    elif entry.name.endswith(VARIABLE_SUFFIXES):
                        found.append(entry.path)
                    elif entry.is_symlink() and os.path.isdir(entry):
                        found += _directly_in(entry.path)
                    else:
                        is_module = is_module or _makes_a_module(entry.name)
            self._listings[folder] = _Listing(found, folders, is_module)
        return self._listings[folder]

    def _names_set(self, path: str) -> set[str]:
        if path not in self._names:
            self._names[path] = set(_names_in(files.rough_text(path), path))
        return self._names[path]


def _declared(text: str) -> list[str]:
    return re.findall(rf'\n[^\S\n]*variable\s+"?({IN_NAME}+)', "\n" + text)


def _makes_a_module(name: str) -> bool:
    return name in files.TERRAGRUNT_FILES or files.has_suffix(name, files.CONFIGURATION_SUFFIXES)


def _directly_in(link: str) -> list[str]:
    """A link to a folder is followed one step, so that no circle can form."""
    with suppress(OSError):
        return [
            os.path.join(link, name)
            for name in os.listdir(link)
            if name.endswith(VARIABLE_SUFFIXES)
        ]
    return []


def _names_in(text: str, path: str) -> Iterator[str]:
    if not path.endswith(".json"):
        yield from re.findall(rf"(?m)^({IN_NAME}+)\s*=", text)
        return
    from json import loads

    with suppress(ValueError, RecursionError):
        yield from data if isinstance(data := loads(text), dict) else ()
