"""Hand over the state of a cluster whose type was changed by hand.

Without a `moved` block, the plan deletes the cluster under its old address. Only a state shows
this. The block is written where the cluster's name leaves no doubt, and asked for otherwise.

https://github.com/mongodb/terraform-provider-mongodbatlas/blob/v2.12.0/docs/guides/cluster-to-advanced-cluster-migration-guide.md
"""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from ...findings import Finding, Kind, Severity
from ...hcl.edit.code import lines
from ...terraform.blocks.members import find_term
from ...terraform.config.addresses import state_addresses
from ...terraform.config.declarations import Declaration, Declarations
from ...terraform.readers.rewrite.draft import Conversion, Draft
from ..cluster.schema import ADVANCED, LEGACY
from ..context import Context
from ..imports import in_module_of
from ..rule import Rule
from ..states import module_of, stored_instances
from .serverless import SERVERLESS

if TYPE_CHECKING:
    from ...terraform.dumps.state import Instance

NOT_HANDED_OVER = Kind(
    "not-handed-over",
    Severity.ERROR,
    "The state holds this cluster under an old type, and no `moved` or `removed` block names that"
    " address. The plan would delete the cluster.",
    "Add the block that the message names. Give a `removed` block `destroy = false`.",
)


class _Orphan(NamedTuple):
    """A cluster that a state holds at an address which the code has dropped."""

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
    for stored, heir, is_movable in context.once(_orphans):
        advice = f"add a `removed` block for it, and an `import` for {heir.address}"
        if stored_instances(heir):
            advice = "add a `removed` block for it, since the state has the new address too"
        elif stored.type == LEGACY and context.syntax.moves_between_types:
            advice = f"if that is {heir.address} now, add a `moved` block from it"
        old = in_module_of(stored, f"{stored.type}.{stored.name}")
        if not is_movable:
            yield NOT_HANDED_OVER.at(heir.location, f"the plan would delete {old}: {advice}")


def _orphans(context: Context) -> list[_Orphan]:
    dropped = dict(_dropped(context))
    by_name: dict[object, list[Declaration]] = {}
    for module in context.modules if dropped else ():
        for cluster in (each for each in module.all("resource") if each.type == ADVANCED):
            term = find_term(context.preview(cluster), "name")
            for each in term.known.strings if term else ():
                by_name.setdefault(each, []).append(cluster)
    orphans = []
    for (module, _, name), stored in dropped.items():
        named = by_name.get(stored.attributes.get("name"), [])
        beside = [each for each in named if each.module is module]
        namesake = module.find("resource", ADVANCED, name)
        # With no likely heir, the cluster is meant to go.
        if heir := namesake or next(iter(beside or named), None):
            can_move = stored.type == LEGACY and context.syntax.moves_between_types
            fits = heir.is_repeated == (stored.key is not None) and not stored_instances(heir)
            is_only = heir is namesake or (len(beside) == 1 and not heir.is_repeated)
            orphans.append(_Orphan(stored, heir, can_move and fits and is_only and heir in beside))
    heirs = Counter(each.heir for each in orphans)
    return [each._replace(is_movable=each.is_movable and heirs[each.heir] == 1) for each in orphans]


def _dropped(context: Context) -> Iterator[tuple[tuple[Declarations, str, str], "Instance"]]:
    roots = [module for module in context.modules if module.source.states]
    modules = context.modules if roots else ()
    covered = {(module, r.type, r.name) for module in modules for r in module.all("resource")}
    for _, role, address in (each for module in modules for each in state_addresses(module)):
        if role == "from":
            covered.add((address.module, address.type, address.name))
    for root in roots:
        for stored in (each for state in root.source.states for each in state.instances):
            is_old = stored.mode == "managed" and stored.type in (LEGACY, SERVERLESS)
            module = module_of(stored, root) if is_old else None
            if module and (module, stored.type, stored.name) not in covered:
                yield (module, stored.type, stored.name), stored


RULE = Rule(order=47, targets=(1, 2), finds=_moves, reports=_unmoved, after_migration=True)
