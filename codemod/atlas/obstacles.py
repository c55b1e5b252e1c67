"""What keeps a whole group of modules on its old provider, because it cannot change."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from ..findings import Finding
from ..terraform.config.declarations import Declaration
from ..terraform.config.module import Module
from ..terraform.config.refusal import FROZEN_FILE
from .cluster.schema import ADVANCED
from .constraints import READS_RESULT, outdated_constraints
from .context import Context
from .findings import HELD_BACK

_REMOVED_IN_1_12 = ("provider_backup_enabled", "bi_connector")


def unreadable_leftovers(context: Context, left: Iterable[Declaration]) -> list[Declaration]:
    """Those that stay as they are, in a form that the target provider does not read."""

    def is_unreadable(declaration: Declaration) -> bool:
        bodies = [definition.block.body for definition in declaration.definitions]
        is_ancient = any(item.name in _REMOVED_IN_1_12 for body in bodies for item in body.items)
        is_advanced = declaration.type in (ADVANCED, ADVANCED + "s")
        return (is_advanced and context.options.target == 2) or is_ancient

    return list(filter(is_unreadable, left))


def held_back(leftovers: Sequence[Declaration], skipped: Collection[Declaration]) -> Finding:
    first, *others = sorted(leftovers, key=lambda each: each not in skipped)
    message = f"{first.address} stays in a form that the new provider does not read"
    if first in skipped:
        message += ", since its rule is not selected or a comment skips it"
    if others:
        message += (
            f" (so do {len(others)} more)" if others[1:] else f" (so does {others[0].address})"
        )
    return HELD_BACK.at(first.location, message)


def one_for_each_cause(findings: Iterable[Finding], modules: Iterable[Module]) -> list[Finding]:
    """A file that cannot be edited is one cause, and so is a folder with no file that can be."""
    causes: dict[Path, Path] = {}
    for module in modules:
        is_closed = all(file.frozen for file in module.files)
        causes |= {file.path: module.folder for file in module.files if is_closed}
    groups: dict[object, list[Finding]] = {}
    for finding in dict.fromkeys(findings):
        path = finding.location.path
        cause = causes.get(path, path) if finding.kind is FROZEN_FILE else finding
        groups.setdefault(cause, []).append(finding)
    return [
        replace(first, message=f"{first.message} (and {len(more)} more there)") if more else first
        for first, *more in groups.values()
    ]


def frozen_constraints(context: Context) -> Iterator[Finding]:
    wanted = READS_RESULT[context.options.target]
    for constraint in outdated_constraints(context):
        file = constraint.file
        if file.frozen and not constraint.admits.overlaps(wanted):
            message = (
                f'"{constraint.text}" rules out the target, and {file.path.name} {file.frozen}'
            )
            yield FROZEN_FILE.at(file.locate(constraint.node), message)
