"""What to type around a rewrite. A step that is no command is a comment, so all can be pasted."""

import os
import shlex
from collections.abc import Iterator, Sequence

from ..result import EntryKind, EntryPoint, Result
from .paths import local_path

UPGRADE_IN_STEPS = "upgrade-in-steps"
_MOST_NAMED = 3


def before_rewrite(result: Result) -> list[str]:
    if any(finding.name == UPGRADE_IN_STEPS for finding in result.findings):
        return ["# First apply the old code on provider 1.41, until its plan is empty."]
    return []


def after_rewrite(result: Result, paths: Sequence[str]) -> list[str]:
    """Roots and Terragrunt units are planned. A library has no state, so is released."""
    touched = {file.path.parent for file in result.files}
    entries = [entry for entry in result.entries if entry.runs & touched]
    libraries = [entry for entry in entries if entry.kind is EntryKind.LIBRARY]
    steps = list(dict.fromkeys(_asked_for(result)))
    if not libraries or len(libraries) < len(entries):
        steps.append(tf_migrate("plan", paths, *(["--fix"] if result.risks_plan else [])))
    elif len(libraries) == 1:
        checks = ("terraform init -upgrade", "terraform validate")
        steps.append(" && ".join(_typed_in(libraries[0], check) for check in checks))
    if libraries:
        names = _listed([local_path(entry.folder) for entry in libraries])
        steps.append(f"# Release {names} as a major version. Each caller runs: tf-migrate plan")
    return steps


def tf_migrate(command: str, paths: Sequence[str], *flags: str) -> str:
    """A file stands for its folder."""
    folders = [path if os.path.isdir(path) else os.path.dirname(path) or "." for path in paths]
    folders = [f"./{name}" if name.startswith("-") else name for name in dict.fromkeys(folders)]
    return shlex.join(["tf-migrate", command, *folders, *flags])


def _asked_for(result: Result) -> Iterator[str]:
    """The commands of the findings, for each root that runs the code that they are about."""
    for finding in (each for each in result.findings if each.commands):
        folder = finding.location.path.parent
        roots = [each for each in result.entries if each.kind is not EntryKind.LIBRARY]
        roots = [each for each in roots if folder in each.runs]
        for root in [each for each in roots if each.folder == folder] or roots:
            yield from (_typed_in(root, command) for command in finding.commands)
        if not roots:
            yield from (f"# In each root that runs it: {command}" for command in finding.commands)


def _typed_in(entry: EntryPoint, command: str) -> str:
    """`command` is written for Terraform in that folder, and may send its output to a file."""
    if entry.kind is EntryKind.UNIT:
        command = command.replace("terraform", "terragrunt", 1)
    folder = local_path(entry.folder)
    if folder == ".":
        return command
    if entry.kind is not EntryKind.UNIT and " > " not in command:
        return command.replace("terraform", f"terraform {shlex.quote(f'-chdir={folder}')}", 1)
    return f"(cd {shlex.quote(f'./{folder}' if folder.startswith('-') else folder)} && {command})"


def _listed(folders: list[str]) -> str:
    names = ["this module" if folder == "." else folder for folder in folders[:_MOST_NAMED]]
    more = len(folders) - len(names)
    return ", ".join(names) + (f" and {more} more" if more else "")
