"""The `moved`, `removed` and `import` blocks of the migration, and whether each can go."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from ..atlas.catalogue import successors
from ..atlas.cluster.schema import ADVANCED, LEGACY
from ..atlas.rules.project_key_assignments import ASSIGNMENT, reminder_above
from ..findings import Location
from ..result import EntryKind, EntryPoint
from ..terraform.config.addresses import Address, address_of, state_addresses
from ..terraform.config.declarations import Declarations, Definition
from ..terraform.config.module import Module
from ..terraform.config.variable_files import loaded_by_themselves
from ..workspace.find.stages import is_copy
from ..workspace.link.entries import Runners
from .applied import is_imported
from .root import Root
from .status import Stage, Standing

_MOST_NAMED = 3
# What the rewrite adds to a name that the new type already has.
_NEW_NAME = r"(_migrated(_\d+)?)?"


class Handover(NamedTuple):
    definition: Definition  # A resource stands for the comment above it that asks for its import.
    what: str  # Such as "the `moved` block of some_type.name".
    reason_to_keep: str  # Empty if it can go.


class _Block(NamedTuple):
    definition: Definition
    address: Address  # The `from` of a `moved` or `removed` block, and otherwise the new address.
    heir: Address  # Of the resource that takes over.
    entries: Sequence[EntryPoint]  # All in the checkout that run it.
    is_in_library: bool
    suspects: Sequence[Path]  # The folders that may run it too.


def find_handovers(
    groups: Sequence[Sequence[Declarations]], standings: Sequence[Standing]
) -> list[Handover]:
    """The blocks of one resource go together, since a `removed` block needs its `import`."""
    by_folder: dict[Path, list[Standing]] = {}
    for each in standings:
        by_folder.setdefault(each.root.folder, []).append(each)
    by_heir: dict[tuple[Path, str, str], list[_Block]] = {}
    for block in (block for group in groups for block in _blocks(group)):
        heir = block.heir
        by_heir.setdefault((heir.module.source.folder, heir.type, heir.name), []).append(block)
    found: dict[Location, Handover] = {}
    for blocks in by_heir.values():
        names = {each.definition.block.name for each in blocks}
        if "removed" not in names and blocks[0].heir.type != ASSIGNMENT:  # A person's own import.
            blocks = [each for each in blocks if each.definition.block.name != "import"]
        reason = _summary([why for each in blocks for why in _reasons(each, by_folder)])
        for definition, address, *_ in blocks:
            name = definition.block.name
            what = "the comment above" if name == "resource" else f"the `{name}` block of"
            # A linked or generated file is in several modules, and any of them may keep it.
            if reason or definition.location not in found:
                what += f" {address.type}.{address.name}"
                found[definition.location] = Handover(definition, what, reason)
    return list(found.values())


def _blocks(group: Sequence[Declarations]) -> Iterator[_Block]:
    new_types = {LEGACY: ADVANCED, **successors()}
    runners = Runners(module.source for module in group)
    libraries = {each for module in group if _is_library(module) for each in module.source.code()}
    suspects: dict[Module, set[Path]] = {}
    for source in (module.source for module in group if module.source.may_be_run_by):
        for each in source.code() if not (source.entry and source.entry.has_state) else ():
            suspects.setdefault(each, set()).update(source.may_be_run_by)
    for module in group:
        source = module.source
        if source.is_remote or not any(entry.is_given for entry in source.run_by):
            continue
        for definition, address, heir in _candidates(module, new_types):
            sharing = {source, *runners.modules_with(definition.location.path)}
            entries = dict.fromkeys(entry for each in sharing for entry in each.run_by)
            in_order = sorted(entries, key=lambda entry: entry.folder)
            unsure = sorted({path for each in sharing for path in suspects.get(each, ())})
            is_in_library = not libraries.isdisjoint(sharing)
            yield _Block(definition, address, heir, in_order, is_in_library, unsure)


def _is_library(module: Declarations) -> bool:
    """A root counts as having unseen callers until a lock file or a state shows what it is."""
    source = module.source
    is_root = source.entry and source.entry.has_state and not source.is_published
    return not is_root and module.has_unseen_callers


def _candidates(
    module: Declarations, new_types: Mapping[str, str]
) -> Iterator[tuple[Definition, Address, Address]]:
    for definition, role, address in state_addresses(module):
        if definition.block.name == "import":
            is_heir = address.type == ASSIGNMENT or address.type in new_types.values()
            heir = address if is_heir else None
        elif role == "from" and address.type in new_types:
            heir = _heir(definition, address, module, new_types[address.type])
        else:
            continue
        if heir:
            yield definition, address, heir
    for each in module.all("resource"):
        if each.type == ASSIGNMENT and reminder_above(each.definitions[0]):
            address = Address(module, "resource", each.type, each.name, ())
            yield each.definitions[0], address, address


def _heir(block: Definition, old: Address, module: Declarations, new_type: str) -> Address | None:
    """None for a person's own block: a move that keeps the type, or a removal for good."""
    if to := block.block.body.attribute("to"):
        new = address_of(to.value, module)
        return new if new and new.type == new_type else None
    pattern = re.escape(old.name) + _NEW_NAME
    alike = (each for each in old.module.all("resource") if each.type == new_type)
    names = [each.name for each in alike if re.fullmatch(pattern, each.name)]
    return replace(old, type=new_type, name=max(names)) if names else None


def _reasons(block: _Block, standings: Mapping[Path, Sequence[Standing]]) -> Iterator[str]:
    roots = [entry for entry in block.entries if entry.has_state]
    if block.is_in_library or any(entry.kind is EntryKind.LIBRARY for entry in block.entries):
        yield "its module may have callers in other repositories"
    elif not roots:
        yield "no root that runs it was found"
    for entry in roots:
        name = Path(os.path.relpath(entry.folder)).as_posix()
        if not entry.is_readable:
            yield f"{name} runs it, and does not parse"
        elif entry.folder not in standings:
            yield f"{name} runs it, and is excluded or outside the PATHs"
        for each in standings.get(entry.folder, ()):
            if why := _why_needed(block, each, standings[entry.folder]):
                yield f"{each.root.label}: {why}"
    for folder in block.suspects:
        name = Path(os.path.relpath(folder)).as_posix()
        yield f"{name} may run it, through a source that is remote or could not be worked out"
    if any(map(is_copy, block.definition.location.path.parents)):
        yield "it is in a copy that `--only` made, and goes back into the original"
    if frozen := block.definition.file.frozen:
        yield f"its file {frozen}"


def _why_needed(block: _Block, standing: Standing, in_folder: Sequence[Standing]) -> str:
    root = standing.root
    if standing.stage is Stage.UNKNOWN:
        return "its state could not be read"
    if standing.stage is not Stage.APPLIED:
        return standing.remark or "`rewrite` has work left there"
    read = sum(len(each.states) for each in in_folder)
    if not root.is_configured and (root.backend.is_partial or read < _environments(root)):
        return "its code does not say which states it has; list them under [[roots]]"
    used = (state for state in standing.states if state.instances)
    if block.definition.block.name == "import" and not all(
        is_imported(block.definition, block.address, state) for state in used
    ):
        return "its state has nothing that the `import` names"
    return ""


def _environments(root: Root) -> int:
    """How many its variable files show. Two that set the same variable are taken for two."""
    source = root.code[0].source
    named = set(source.tfvars).difference(loaded_by_themselves(source.tfvars, source.folder))
    names = Counter(each.name for file in named for each in file.document.body.attributes())
    return 1 if root.is_unit else max(names.values(), default=1)


def _summary(reasons: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(reasons))
    more = len(distinct) - _MOST_NAMED
    return "; ".join(distinct[:_MOST_NAMED]) + (f"; and {more} more" if more > 0 else "")
