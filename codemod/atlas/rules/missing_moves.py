"""Hand over the state of a cluster whose type was changed by hand.

Without a `moved` block, the plan deletes the cluster under its old address. Only a state shows
this. The block is written where the cluster's name leaves no doubt, and asked for otherwise. A
`removed` block without `destroy = false`, or a `moved` block that leads nowhere, is an error too.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ...findings import Finding, Kind, Severity
from ...hcl.edit.code import lines
from ...terraform.blocks.members import find_term
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declaration, Declarations, Definition
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..cluster.schema import ADVANCED, LEGACY
from ..context import Context
from ..imports import in_module_of
from ..rule import Rule
from ..states import module_of, routes_to, stored_instances
from .serverless import SERVERLESS

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance

NOT_HANDED_OVER = Kind(
    "not-handed-over",
    Severity.ERROR,
    "A cluster's type was changed by hand, and no `moved` or `removed` block keeps what is at the"
    " old address. The plan would delete the cluster.",
    "Add or correct the block that the message names. A `removed` block needs"
    " `lifecycle { destroy = false }`.",
)

_OLD_TYPES, _HEIRS = (LEGACY, SERVERLESS), (ADVANCED, "mongodbatlas_flex_cluster")
_Key = tuple[Declarations | None, str, str]  # The module, unless it is gone, the type and the name.


class _Orphan(Struct, frozen=True):
    """A cluster that a state holds at an address which the code has dropped."""

    key: _Key
    stored: "Instance"
    heir: Declaration
    is_movable: bool  # A `moved` block beside the heir is surely what was meant.

    @property
    def address(self) -> str:
        return f"{self.stored.type}.{self.stored.name}"


class _Move(Conversion):
    def __init__(self, orphan: _Orphan) -> None:
        super().__init__(replace(orphan.heir))  # A copy, since other rules may convert it.
        self._old = orphan.address
        self.summary = f"{self._old} is moved to {orphan.heir.address}"

    def edit(self, draft: Draft) -> None:
        first = self.declaration.definitions[0]
        moved = lines("moved {", f"from = {self._old}", f"to = {self.declaration.address}", "}")
        editor = draft.edit(self.declaration, first.file, first.location)
        editor.insert_after(first.parent, first.block, moved, spaced=True)


def _moves(context: Context) -> Iterator[Conversion]:
    return (_Move(each) for each in context.once(_orphans) if each.is_movable)


def _unmoved(context: Context, draft: Draft) -> Iterator[Finding]:
    failing = {key: block for key, block in context.once(_handed_on).items() if block}
    heirs = {key: _namesake(key) for key, each in failing.items() if each.block.name == "removed"}
    for orphan in context.once(_orphans):
        stored, heir = orphan.stored, orphan.heir
        new = _address_in_root(heir, stored)
        advice = f"add a `removed` block for it, and an `import` for {new}"
        if stored_instances(heir):
            advice = "add a `removed` block for it, since the state has the new address too"
        elif _can_move(stored, heir, context):
            advice = f"if that is {new} now, add a `moved` block from it"
        if orphan.key in failing:
            heirs[orphan.key] = heir
        elif not orphan.is_movable:
            message = f"the plan would delete {in_module_of(stored, orphan.address)}: {advice}"
            yield NOT_HANDED_OVER.at(heir.location, message)
    for key, found in failing.items():
        if likely := heirs.get(key):
            advice = "move it there" if found.block.name == "moved" else "set destroy = false"
            message = f"this deletes {key[1]}.{key[2]}: if that is {likely.address} now, {advice}"
            yield NOT_HANDED_OVER.at(found.location, message)


def _address_in_root(heir: Declaration, stored: "Instance") -> str:
    routes = list(routes_to(heir.module))
    if any(tuple(call.name for call in each.calls) == stored.module_path for each in routes):
        return in_module_of(stored, heir.address)
    return next((each.prefix for each in routes), "") + heir.address


def _can_move(stored: "Instance", heir: Declaration, context: Context) -> bool:
    return (stored.type, heir.type) == (LEGACY, ADVANCED) and context.syntax.moves_between_types


def _namesake(key: _Key) -> Declaration | None:
    module, _, name = key
    found = (module.find("resource", type, name) for type in _HEIRS if module)
    return next(filter(None, found), None)


def _orphans(context: Context) -> list[_Orphan]:
    dropped = dict(_dropped(context))
    by_name: dict[object, list[Declaration]] = {}
    for module in context.modules if dropped else ():
        for cluster in (each for each in module.all("resource") if each.type in _HEIRS):
            term = find_term(context.preview(cluster), "name")
            for each in term.known.strings if term else ():
                by_name.setdefault(each, []).append(cluster)
    orphans = []
    for key, stored in dropped.items():
        named = by_name.get(stored.attributes.get("name"), [])
        beside = [each for each in named if each.module is key[0]]
        namesake = _namesake(key)
        # With no likely heir, the cluster is meant to go.
        if heir := namesake or next(iter(beside or named), None):
            can_move = _can_move(stored, heir, context) and key not in context.once(_handed_on)
            fits = heir.is_repeated == (stored.key is not None) and not stored_instances(heir)
            is_only = heir is namesake or (len(beside) == 1 and not heir.is_repeated)
            is_movable = can_move and fits and is_only and heir in beside
            orphans.append(_Orphan(key, stored, heir, is_movable))
    heirs = Counter(each.heir for each in orphans)
    return [replace(each, is_movable=each.is_movable and heirs[each.heir] == 1) for each in orphans]


def _dropped(context: Context) -> Iterator[tuple[_Key, "Instance"]]:
    handed_on = context.once(_handed_on)
    # The state of a Terragrunt unit is also that of the module which it runs.
    for root in (each for each in context.modules if not each.source.runs):
        for stored in (each for state in root.source.states for each in state.instances):
            if stored.mode != "managed" or stored.type not in _OLD_TYPES:
                continue
            module = module_of(stored, root)
            key = module, stored.type, stored.name
            if not module:
                is_kept = _may_be_called(stored, root)
            elif key in handed_on:
                is_kept = not handed_on[key]
            else:
                is_kept = bool(module.find("resource", stored.type, stored.name))
            if not is_kept:
                yield key, stored


def _may_be_called(stored: "Instance", module: Declarations) -> bool:
    """Whether a call on the way to an instance is only not installed, or has a new name."""
    for name in stored.module_path:
        blocks = module.definitions("moved", "removed")
        if any(f"module.{name}" in each.file.document.source(each.block) for each in blocks):
            return True
        if name not in module.called:
            is_unparsed = any(f'"{name}"' in text for text in module.source.unparsed)
            return is_unparsed or bool(module.find("module", name))
        module = module.called[name]
    return True


def _handed_on(context: Context) -> dict[_Key, Definition | None]:
    """The old clusters that blocks name, each with its block if that still has it deleted."""
    found = [each for module in context.modules for each in state_addresses(module)]
    sources = {(a.module, a.type, a.name): block for block, role, a in found if role == "from"}
    lost = {
        block
        for block, role, a in found
        if role == "to" and not a.declaration and (a.module, a.type, a.name) not in sources
    }
    return {
        key: block if block in lost or _destroys(block) else None
        for key, block in sources.items()
        if key[1] in _OLD_TYPES and not key[0].find("resource", *key[1:])
    }


def _destroys(found: Definition) -> bool:
    flags = (each.body.attribute("destroy") for each in found.block.body.blocks("lifecycle"))
    is_kept = any(each and found.file.document.source(each.value) != "true" for each in flags)
    return found.block.name == "removed" and not is_kept


RULE = Rule(order=47, targets=(1, 2), finds=_moves, reports=_unmoved, after_migration=True)
