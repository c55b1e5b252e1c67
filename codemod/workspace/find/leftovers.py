"""Mentions of what a rewrite retires, in the files that Terraform does not read."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from msgspec.structs import replace

from ...findings import Finding, Kind, Location, Severity
from ...hcl.syntax.limits import MAX_FILE_SIZE
from ...needle import NEEDLE
from ...result import FileChange
from ...terraform.config.versions import parse_range
from .. import files
from .gitignore import unignored_files
from .scope import GivenPaths, module_folder

LEFTOVER_IN_CODE = Kind(
    "leftover-in-code",
    Severity.WARNING,
    "A policy, a script or another tool's file names a type or address that the rewrite retires."
    " A policy would pass without checking, and a `-target` would select nothing.",
    "Change it in the same pull request. Where it reads arguments, their names and shapes change"
    " too.",
)
LEFTOVER_IN_TEXT = Kind(
    "leftover-in-text",
    Severity.NOTE,
    "A document or a comment names a type or address that the rewrite retires.",
    "Update it, or run the program that generates it, such as terraform-docs.",
)
LEFTOVER_CONSTRAINT = Kind(
    "leftover-constraint",
    Severity.WARNING,
    "A template or another tool's file holds the provider to versions that do not read the result.",
    "Raise it in the same pull request, if it applies to the modules that changed.",
)

# The `version` inside the braces that follow the provider's name, or that hold its source.
_CONSTRAINT = (
    rf'(?:\b{NEEDLE}[\s"=:]{{0,20}}\{{|"mongodb/{NEEDLE}")'
    rf'[^{{}}]{{0,200}}?\bversion"?\s*[=:]\s*"(?P<versions>[^"\n]+)"'
)
_TOOL_FOLDERS = r"\.(?:git|hg|svn|jj|venv|terraform|terragrunt-\w+)|node_modules"
_SKIPPED_FILE = r"\.tfstate\b|\.tf-migrate-|\.(?:patch|diff|sarif|log)$"
_PROSE_FILE = (
    r"(?i)\.(?:mdx?|markdown|rst|txt|adoc|org|html?|svg|drawio)$|^(?:readme|changelog|notes)$"
)
_COMMENT = r"\s*(?:#|//|/\*|\* |<!--)"
_POLICY_FILE = r"\.(?:rego|sentinel|guard)$"
_STATE_OR_PLAN = r'\s*\{\s*"(?:format_)?version":[^{]{0,200}"terraform_version"'
_MOST_IN_A_FILE = 20


def find_leftovers(
    scope: GivenPaths,
    renamed: Mapping[str, str],
    kept: Collection[str],
    changes: Sequence[FileChange],
    provider_major: int | None,
) -> Iterator[Finding]:
    """`renamed` has the new address for each old one. `kept` addresses are still declared."""

    def is_wanted(entry: os.DirEntry[str]) -> bool:
        return not (
            _is_read(entry.path)
            or re.fullmatch(_TOOL_FOLDERS, entry.name)
            or re.search(_SKIPPED_FILE, entry.name)
        )

    search = _Search(renamed, kept)
    after = {str(change.path): change.after for change in changes}
    for path in sorted({path for tree in scope.trees for path in unignored_files(tree, is_wanted)}):
        text = _text(path)
        if provider_major and NEEDLE in text and not scope.excludes(path):
            yield from _old_constraints(Path(path), text, after.get(path, text), provider_major)
        if any(name in text for name in search.types) and not scope.excludes(path):
            lines_after = set(after[path].split("\n")) if path in after else None
            found = list(search.findings(Path(path), text, lines_after))
            if len(found) > _MOST_IN_A_FILE:
                last = found[_MOST_IN_A_FILE - 1]
                message = f"{last.message} (and {len(found) - _MOST_IN_A_FILE} more below)"
                found[_MOST_IN_A_FILE - 1 :] = [replace(last, message=message)]
            yield from found


def _old_constraints(path: Path, text: str, after: str, major: int) -> Iterator[Finding]:
    if re.search(_PROSE_FILE, path.name) or path.name == files.LOCK_FILE:
        return
    for found in re.finditer(_CONSTRAINT, text):
        admits = parse_range(found["versions"])
        *above, line = text[: found.start("versions")].split("\n")
        is_left = found[0] in after and not re.match(_COMMENT, line)
        if is_left and admits and admits.limit <= (major, 0, 0):
            message = f'"{found["versions"]}" rules out provider {major}.x, and was not changed'
            yield LEFTOVER_CONSTRAINT.at(Location(path, len(above) + 1, len(line) + 1), message)


def _is_read(path: str) -> bool:
    """A test under another `-test-directory` belongs to no module."""
    if not path.endswith(files.TEST_SUFFIXES):
        return path.endswith(files.SUFFIXES)
    beside = os.listdir(module_folder(path))
    is_mock = path.endswith(files.MOCK_SUFFIXES)
    return is_mock or any(files.has_suffix(name, files.CONFIGURATION_SUFFIXES) for name in beside)


class _Search:
    def __init__(self, renamed: Mapping[str, str], kept: Collection[str]) -> None:
        self._renamed, self._kept = renamed, kept
        self.types = {old.split(".")[-2]: new.split(".")[-2] for old, new in renamed.items()}
        types = "|".join(map(re.escape, self.types))
        self._mention = rf"(?:\bdata\.)?(?<!\w)(?P<type>{types})(?!\w)(?:\.[\w-]+)?"

    def findings(self, path: Path, text: str, lines_after: set[str] | None) -> Iterator[Finding]:
        is_prose, mention = re.search(_PROSE_FILE, path.name), re.compile(self._mention)
        for number, line in enumerate(text.split("\n"), 1):
            found = next(filter(self._is_retired, mention.finditer(line)), None)
            if not found or (lines_after is not None and line not in lines_after):
                continue
            old = found[0] if found[0] in self._renamed else found["type"]
            message = f"{old} becomes {self._renamed.get(old) or self.types[old]}"
            where = Location(path, number, found.start() + 1, number, found.end() + 1)
            if is_prose or re.match(_COMMENT, line):
                yield LEFTOVER_IN_TEXT.at(where, f"{message}, but is still named here")
            elif re.search(_POLICY_FILE, path.name):
                yield LEFTOVER_IN_CODE.at(
                    where, f"{message}, so this policy would stop checking it"
                )
            else:
                yield LEFTOVER_IN_CODE.at(where, f"{message}, so this would no longer find it")

    def _is_retired(self, mention: re.Match[str]) -> bool:
        return mention[0] in self._renamed or mention[0] not in self._kept


def _text(path: str) -> str:
    """Empty for a binary file, a state, a plan or a generated copy, or if it cannot be read."""
    try:
        if os.path.getsize(path) > MAX_FILE_SIZE:
            return ""
        with open(path, "rb", buffering=0) as file:
            text = file.read().decode("utf-8-sig", "replace")
    except OSError:
        return ""
    is_copy = text.startswith(files.TERRAGRUNT_SIGNATURE)
    return "" if "\0" in text or re.match(_STATE_OR_PLAN, text) or is_copy else text
