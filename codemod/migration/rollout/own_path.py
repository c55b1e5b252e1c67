"""Gives `path.module` in a copy the value that it has in the original.

    filename = "${path.module}/out"    ->    "${trimsuffix(path.module, "-migrated")}/out"

A resource may store that path, and a file that git ignores is only in the original.
"""

import fnmatch
import json
import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from ...findings import Location
from ...hcl.edit import code
from ...hcl.syntax.errors import HclSyntaxError
from ...hcl.syntax.nodes import (
    Call,
    GetAttr,
    Interpolation,
    Node,
    Template,
    Text,
    Traversal,
    Variable,
)
from ...hcl.syntax.parser import parse
from ...workspace.find.gitignore import ignored_below
from .copies import Copy, is_left_by_a_run
from .findings import CANNOT_SEPARATE, Stuck

_INTERPOLATION = r"(?<!\$)\$\{(?:[^{}]|\{[^{}]*\})*\}"
_OWN_PATH = r"(?<![\w.])path\.module\b"
_QUOTED = r'"([^"\n]*)"'


class OwnPath:
    """`names` are the files that the copy gets. `units` are the modules that Terragrunt runs.

    Such a module runs in a cache, where `path.module` is a dot and the original is out of reach.
    """

    def __init__(
        self, copy: Copy, names: Collection[str], units: Collection[Path], called: Collection[Path]
    ) -> None:
        self._copy, self._units, self._called = copy, units, called
        self._copied = {copy.original / name for name in names}
        ignored = map(Path, sorted(ignored_below(str(copy.original))))
        self._ignored = [path for path in ignored if not is_left_by_a_run(path.name)]

    def kept(self, name: str, text: str) -> str:
        """A file of the original, as it has to read in the copy."""
        path = self._copy.original / name
        if not _is_code(path.name):
            return text
        if path.parent in self._units:
            self._refuse_ignored_reads(path, text)
        if name.endswith(".json"):
            old = json.dumps(self._old_path(path.parent))[1:-1]
            return re.sub(
                _INTERPOLATION, lambda part: re.sub(_OWN_PATH, lambda _: old, part[0]), text
            )
        try:
            edits = list(self._edits(parse(text).body, path, text)) if "path" in text else []
        except HclSyntaxError:
            return text  # The run did not need this file, and Terraform will report it.
        for node, new in sorted(edits, key=lambda edit: -edit[0].start):
            text = text[: node.start] + new + text[node.end :]
        return text

    def _edits(self, body: Node, path: Path, text: str) -> Iterator[tuple[Node, str]]:
        folder, pending = path.parent, [(body, False)]
        is_in_cache = folder in self._units
        while pending:
            node, is_read = pending.pop()
            match node:
                case Call(name="basename", arguments=[Call(name="abspath", arguments=[only])]) if (
                    _path_name(only) == "module"
                ):
                    yield node, code.string(folder.name).text
                case Call(name="abspath", arguments=[only]) if (
                    is_in_cache and not is_read and any(map(_path_name, only.walk()))
                ):
                    message = "this path in Terragrunt's cache would change with the source"
                    raise _stuck(path, text, node.start, message)
                case Call(arguments=[first, *others]) if _reads_files(node):
                    pending += [(each, False) for each in others]
                    pending += [] if self._is_copied(first, folder) else [(first, True)]
                case _ if _path_name(node) == "module":
                    yield node, self._old_path(folder)
                case _:
                    pending += [(each, is_read) for each in node.children()]

    def _old_path(self, folder: Path) -> str:
        if folder in self._units and folder not in self._called:
            return "path.module"
        old, new = self._copy.original.name, self._copy.folder.name
        if folder == self._copy.original:
            return f"trimsuffix(path.module, {code.string(new.removeprefix(old)).text})"
        return f"replace(path.module, {code.string(new).text}, {code.string(old).text})"

    def _is_copied(self, argument: Node, folder: Path) -> bool:
        """Such a file is read in the copy, so that an edit to it there takes effect."""
        match argument:
            case Template(parts=[Interpolation(value=start), Text() as rest]):
                path = Path(os.path.normpath(f"{folder}{rest.value}"))
                return _path_name(start) == "module" and path in self._copied
        return False

    def refuse_ignored_code(self) -> None:
        """Terraform reads it in the original, and no path can lead the copy to it."""
        folders = {path.parent for path in self._copied if _is_code(path.name)}
        for path in self._ignored:
            if path.parent in folders and _is_code(path.name):
                message = "git ignores this, so the copy would lack it: commit it or move it away"
                raise Stuck(CANNOT_SEPARATE.at(Location(path), message))

    def _refuse_ignored_reads(self, path: Path, text: str) -> None:
        """By any string that may name one."""
        ignored = [each.name for each in self._ignored if each.is_relative_to(path.parent)]
        for found in re.finditer(_QUOTED, text) if ignored else ():
            steps = re.sub(_INTERPOLATION, "*", found[1]).split("/")
            for name in (
                n for step in steps if step.strip("*") for n in fnmatch.filter(ignored, step)
            ):
                message = f"git ignores {name}, so the copy that the unit runs would lack it"
                raise _stuck(path, text, found.start(), message)


def _is_code(name: str) -> bool:
    return name.removesuffix(".json").endswith((".tf", ".tofu")) and not name.startswith(".")


def _path_name(node: Node) -> str | None:
    """The NAME of `path.NAME`."""
    match node:
        case Traversal(base=Variable(name="path"), steps=[GetAttr(name=name)]):
            return name
    return None


def _reads_files(call: Call) -> bool:
    return call.name.startswith("file") or call.name == "templatefile"


def _stuck(path: Path, text: str, at: int, message: str) -> Stuck:
    return Stuck(CANNOT_SEPARATE.at(Location(path, text.count("\n", 0, at) + 1), message))
