"""The `moved`, `removed` and `import` blocks of the migration, and whether each can go."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..findings import Location
from ..result import EntryKind, EntryPoint
from ..terraform.config.addresses import Address, address_of, state_addresses
from ..terraform.config.declarations import Declarations, Definition
from .applied import is_imported
from .status import Stage, Standing

_MOST_NAMED = 3


class Handover(NamedTuple):
    definition: Definition
    subject: str  # The address that it names, as written.
    reason_to_keep: str  # Empty if it can go.


class _Block(NamedTuple):
    definition: Definition
    address: Address  # The `from` of a `moved` or `removed` block, and the `to` of an `import`.
    heir: tuple[Path, str, str]  # The folder, type and old name of the resource that takes over.
    entries: Sequence[EntryPoint]  # All in the checkout that run it.


def find_handovers(
    groups: Sequence[Sequence[Declarations]], standings: Sequence[Standing]
) -> list[Handover]:
    """The blocks of one resource go together, since a `removed` block needs its `import`."""
    by_folder: dict[Path, list[Standing]] = {}
    for each in standings:
        by_folder.setdefault(each.root.folder, []).append(each)
    by_heir: dict[tuple[Path, str, str], list[_Block]] = {}
    for block in (block for group in groups for block in _blocks(group)):
        by_heir.setdefault(block.heir, []).append(block)
    found: dict[Location, Handover] = {}
    for blocks in by_heir.values():
        names = {each.definition.block.name for each in blocks}
        if "removed" not in names:  # A person's own import.
            blocks = [each for each in blocks if each.definition.block.name != "import"]
        reason = _summary([why for each in blocks for why in _reasons(each, by_folder)])
        for definition, address, *_ in blocks:
            # A linked or generated file is in several modules, and any of them may keep it.
            if reason or definition.location not in found:
                subject = f"{address.type}.{address.name}"
                found[definition.location] = Handover(definition, subject, reason)
    return list(found.values())


def _blocks(group: Sequence[Declarations]) -> Iterator[_Block]:
    new_types = {LEGACY: ADVANCED}
    imported = {*new_types.values()}
    for module in (each for each in group if not each.source.is_remote):
        for definition, role, address in state_addresses(module):
            name, folder = definition.block.name, address.module.source.folder
            if name == "import" and address.type in imported:
                heir = folder, address.type, re.sub(r"_migrated(_\d+)?$", "", address.name)
            elif role == "from" and _hands_over(definition, module, new_types.get(address.type)):
                heir = folder, new_types[address.type], address.name
            else:
                continue
            entries = [each for each in module.source.run_by if each.kind is not EntryKind.EXAMPLE]
            if module.has_unseen_callers:
                entries.append(EntryPoint(module.source.folder, EntryKind.LIBRARY, frozenset()))
            yield _Block(definition, address, heir, list(dict.fromkeys(entries)))


def _hands_over(definition: Definition, module: Declarations, new_type: str | None) -> bool:
    """A move that keeps the type is a person's own, and so is a `removed` block with no heir."""
    body = definition.block.body
    found = body.attribute("to") or body.attribute("from")
    address = found and address_of(found.value, module)
    if not new_type or not address:
        return False
    if definition.block.name == "moved":
        return address.type == new_type
    names = (each.name for each in address.module.all("resource") if each.type == new_type)
    return any(re.fullmatch(rf"{re.escape(address.name)}(_migrated(_\d+)?)?", n) for n in names)


def _reasons(block: _Block, standings: Mapping[Path, Sequence[Standing]]) -> Iterator[str]:
    if not block.entries:
        yield "no root that runs it was found"
    for entry in block.entries:
        name = Path(os.path.relpath(entry.folder)).as_posix()
        if entry.kind is EntryKind.LIBRARY:
            yield "its module may have callers in other repositories"
        elif entry.folder not in standings:
            yield f"{name} runs it, and is excluded or outside the PATHs"
        for each in standings.get(entry.folder, ()):
            if why := _why_needed(block, each):
                yield f"{each.root.label}: {why}"
    if frozen := block.definition.file.frozen:
        yield f"its file {frozen}"


def _why_needed(block: _Block, standing: Standing) -> str:
    root = standing.root
    if standing.stage is Stage.UNKNOWN:
        return "its state could not be read"
    if standing.stage is not Stage.APPLIED:
        return standing.remark or "`rewrite` has work left there"
    if root.backend.is_partial and not root.is_configured:
        return "its code does not say which states it has; list them under [[roots]]"
    used = (state for state in standing.states if state.instances)
    if block.definition.block.name == "import" and not all(
        is_imported(block.definition, block.address, state) for state in used
    ):
        return "its state has nothing that the `import` names"
    return ""


def _summary(reasons: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(reasons))
    more = len(distinct) - _MOST_NAMED
    return "; ".join(distinct[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
