"""What to type around a rewrite. A step that is no command is a comment, so all can be pasted."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..result import EntryKind, EntryPoint, Result
from .paths import local_path

UPGRADE_IN_STEPS = "upgrade-in-steps"
_MOST_NAMED = 3
_MENDS_PATHS = "ignore-changes"  # That rule asks nothing of a module's callers.


def before_rewrite(result: Result) -> list[str]:
    if any(finding.name == UPGRADE_IN_STEPS for finding in result.findings):
        return ["# First apply the old code on provider 1.41, until its plan is empty."]
    return []


def after_rewrite(result: Result, paths: Sequence[str], program: str | None) -> list[str]:
    """Roots and Terragrunt units are planned. A library has no state, so is released."""
    touched = {file.path.parent for file in result.files}
    entries = [
        entry
        for entry in result.entries
        if entry.runs & touched and entry.kind is not EntryKind.EXAMPLE
    ]
    libraries = [entry for entry in entries if entry.kind is EntryKind.LIBRARY]
    steps = list(_state_steps(result, program))
    if not libraries or len(libraries) < len(entries):
        flags = ["--fix"] if result.risks_plan else []
        planned = _holding_roots(entries, [*paths, *_gone_ahead(result, entries, paths)])
        steps.append(tf_migrate("plan", planned, *flags))
    elif len(libraries) == 1:
        from ..roots.command_line import CommandLine
        from ..roots.root import Root

        line = CommandLine(Root(libraries[0].folder, is_unit=False), program)
        checks = (["init", "-upgrade"], ["validate"])
        steps.append(" && ".join(line.typed(check, var_files=False) for check in checks))
    if libraries:
        folders = dict.fromkeys(entry.folder for entry in libraries)
        # A module inside another is released with it.
        names = _listed([local_path(f) for f in folders if folders.keys().isdisjoint(f.parents)])
        is_minor = {change.rule for change in result.changes} == {_MENDS_PATHS}
        how = "" if is_minor else " as a major version"
        steps.append(f"# Release {names}{how}. Each caller runs: tf-migrate plan")
    return steps


def tf_migrate(command: str, paths: Sequence[str], *flags: str) -> str:
    folders = [f"./{name}" if name.startswith("-") else name for name in _folders(paths)]
    return shlex.join(["tf-migrate", command, *folders, *flags])


def _folders(paths: Sequence[str]) -> list[str]:
    """A file stands for its folder."""
    found = (path if os.path.isdir(path) else os.path.dirname(path) or "." for path in paths)
    return list(dict.fromkeys(found))


def _gone_ahead(result: Result, changed: Sequence[EntryPoint], paths: Sequence[str]) -> list[str]:
    """Roots of an earlier `--only` that run the same code. `--fix` needs their plans too."""
    code = {folder for entry in changed for folder in entry.runs}
    given = [Path(each).resolve() for each in _folders(paths)]
    sharing = (e.folder for e in result.entries if e.is_ahead and e.has_state and e.runs & code)
    return [local_path(f) for f in sharing if given and not any(map(f.is_relative_to, given))]


def _holding_roots(entries: Sequence[EntryPoint], paths: Sequence[str]) -> Sequence[str]:
    """If a root is outside the paths, the folder that holds both: `--fix` edits nothing else."""
    outside = [entry.folder for entry in entries if entry.has_state and not entry.is_given]
    if not outside:
        return paths
    return [local_path(Path(os.path.commonpath([*outside, *map(os.path.realpath, paths)])))]


def _state_steps(result: Result, program: str | None) -> Iterator[str]:
    """The commands of the findings, for each root that runs the code that they are about."""
    asking = [each for each in result.findings if each.commands]
    running: dict[Path, list[EntryPoint]] = {}
    for entry in result.entries if asking else ():
        for folder in entry.runs if entry.has_state else ():
            running.setdefault(folder, []).append(entry)
    by_root: dict[EntryPoint, dict[str, None]] = {}
    elsewhere: dict[str, None] = {}
    for finding in asking:
        folder = finding.location.path.parent
        roots = running.get(folder, [])
        for root in [each for each in roots if each.folder == folder] or roots:
            by_root.setdefault(root, {}).update(dict.fromkeys(finding.commands))
        if not roots:
            elsewhere |= dict.fromkeys(finding.commands)
    for root, commands in by_root.items():
        from ..roots.state_commands import state_commands

        yield from state_commands(root, list(commands), program)
    yield from (f"# In each root that runs it, after a backup: {each}" for each in elsewhere)


def _listed(folders: list[str]) -> str:
    names = ["this module" if folder == "." else folder for folder in folders[:_MOST_NAMED]]
    more = len(folders) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")
