"""Resources whose new type cannot take over their state, so they are forgotten and imported again.

resource "old" "x" { ... }      resource "new" "x" { ... }
                                removed { from = old.x ... }   # No provider may destroy it.
                                import { to = new.x ... }      # In each root, if the id is known.

A provider without the old type refuses to plan until `terraform state rm` has dropped it. That
command is given only along with an import, as the plan would otherwise create the object again.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..findings import Finding, Kind, Severity
from ..hcl.edit import code
from ..terraform.blocks.members import Member, find_term
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declaration, Declarations, Definition
from ..terraform.config.refusal import Refusal
from ..terraform.readers.rewrite.draft import Draft
from ..terraform.readers.rewrite.verb_conversion import Verb, VerbConversion
from ..terraform.values.known import computed_from
from ..terraform.values.terms import Term
from ..terraform.verbs import retype
from .cluster.findings import NOT_IN_STATE
from .cluster.handover import forget_block
from .context import Context
from .imports import IMPORT_NEEDED, Heir, Imports, in_module_of
from .provider_schema import TESTED_RELEASE, fields_of
from .removals import REMOVED_TYPE, Removals
from .states import Route, module_of, routes_to

if TYPE_CHECKING:
    from ..terraform.dumps.state import Instance

STATE_COMMANDS = Kind(
    "state-rm-needed",
    Severity.WARNING,
    "The resource has a new type that cannot take over its state. It is imported again, and the"
    " new provider refuses to plan while a state holds the old type.",
    "In each workspace, back up the state and run `terraform state rm` on the old address. After"
    " the apply, `tf-migrate tidy --pull-state` removes the `import` and `removed` blocks.",
    risks_plan=True,
)

_PLACEHOLDER = re.compile(r"\{(.*?)\}")


class RenamedType(Struct, frozen=True):
    old: str
    new: str
    # Names of the old type stand in braces. Of several, as in {a|b}, the first that is set counts.
    import_id: str
    verbs: Sequence[Verb] = ()
    conversion: type["Reimport"] | None = None  # For a type that needs more than its verbs.

    def convert(self, resource: Declaration, context: Context) -> "Reimport":
        return (self.conversion or Reimport)(resource, resource.name, self, context)

    def unfinished(self, context: Context) -> Iterator["Reimport"]:
        """Each that has the new type already, while a `removed` block says that it had the old."""
        for module, old_name in context.once(_forgotten).get(self.old, ()):
            names = (f"{old_name}_migrated", old_name)
            heirs = (module.find("resource", self.new, name) for name in names)
            if heir := next(filter(None, heirs), None):
                # A copy, since the declaration itself may be another rule's to convert.
                yield Reimport(replace(heir), old_name, self, context)

    def stored_id(self, instance: "Instance") -> str | None:
        """None if a sensitive value hides a part."""
        pieces = _PLACEHOLDER.split(self.import_id)
        for position in range(1, len(pieces), 2):
            values = (instance.attributes.get(name) for name in pieces[position].split("|"))
            pieces[position] = next(filter(None, values), None)
        return "".join(pieces) if all(isinstance(each, str) for each in pieces) else None

    def id_pieces(self, members: Sequence[Member]) -> list[str | Term] | None:
        """None if a part is no argument of the resource."""
        pieces: list[str | Term] = []
        for position, piece in enumerate(_PLACEHOLDER.split(self.import_id)):
            value = _first_set(members, piece.split("|")) if position % 2 else piece
            if value is None:
                return None
            pieces.append(value)
        return pieces


class Reimport(VerbConversion):
    def __init__(
        self, declaration: Declaration, old_name: str, renamed: RenamedType, context: Context
    ) -> None:
        is_old = declaration.type == renamed.old
        verbs = [retype(renamed.old, renamed.new), *renamed.verbs] if is_old else []
        super().__init__(declaration, verbs, context.free_name)
        self._old_name, self._renamed, self._context = old_name, renamed, context
        self._old, self._new = f"{renamed.old}.{old_name}", f"{self.new_type}.{self.new_name}"

    def edit(self, draft: Draft) -> None:
        declaration, first = self.declaration, self.declaration.definitions[0]
        self.edit_body(draft)
        if self.is_renamed:
            self.summary = f"{self._old} is now {self._new}"
            for fault in Removals(self._context, draft).in_declaration(declaration):
                raise Refusal(fault)
            editor = draft.editor(first.file)
            editor.insert_after(first.parent, first.block, forget_block(declaration), spaced=True)
        else:
            self.summary = f"{self._new} is imported"
        *_, (_, _, members) = draft.layers(declaration)
        # Unless a person asks for it, an import that was deleted after its apply stays away.
        is_wanted = self.is_renamed or self._context.options.assume_root
        pieces = self._renamed.id_pieces(members) if is_wanted else None
        heir = Heir(self, self._predecessors, self._renamed.stored_id, pieces)
        imports = Imports(heir, draft, self._context)
        imports.write()
        if not fields_of(self._renamed.old, TESTED_RELEASE[self._context.options.target]):
            for route in imports.blocks:
                draft.report(declaration, self._state_commands(route, imports.anchor(route)))
        obstacle = imports.obstacle
        if self.is_renamed and any(map(self._is_stored_elsewhere, routes_to(declaration.module))):
            obstacle = "the state has it under an earlier address: apply that `moved` block first"
        if obstacle:
            self.without_import(obstacle, draft)
        elif not imports.is_in_any_root and self._is_in_no_state():
            message = f"no state has {self._old} or {self._new}, so the plan creates it"
            draft.report(declaration, NOT_IN_STATE.at(declaration.location, message))
        if declaration not in draft.changed:
            draft.withdraw(declaration, draft.findings.get(declaration, ()))

    def edit_body(self, draft: Draft) -> None:
        super().edit(draft)

    def without_import(self, obstacle: str, draft: Draft) -> None:
        context, where = self._context, self.declaration.location
        # Provider 1.x has both types, and would plan to create the new one.
        may_stay_on_1 = not (context.edits_versions or context.requires_2)
        if self.is_renamed and may_stay_on_1 and fields_of(self._renamed.old, TESTED_RELEASE[1]):
            advice = "give --pull-state, or let the run raise the provider constraint"
            raise Refusal(REMOVED_TYPE.at(where, f"{self._renamed.old} is gone: {advice}"))
        message = f"{self._new} needs an import of {self._renamed.import_id}, and {obstacle}"
        draft.report(self.declaration, IMPORT_NEEDED.at(where, message))

    def _predecessors(self, route: Route) -> list["Instance"]:
        return route.instances(self._renamed.old, self._old_name)

    def _is_in_no_state(self) -> bool:
        """Either it was never created, or the states are the wrong ones, or it was removed."""
        routes = list(routes_to(self.declaration.module))
        is_optional = any(each.may_be_absent for route in routes for each in route.calls)
        if (
            is_optional
            or self.declaration.may_be_absent
            or not any(r.top.source.states for r in routes)
        ):
            return False
        held = (self._predecessors(r) or r.instances(self.new_type, self.new_name) for r in routes)
        return not any(held)

    def _state_commands(self, route: Route, anchor: Definition) -> Finding:
        stored = dict.fromkeys(in_module_of(each, self._old) for each in self._predecessors(route))
        old = route.prefix + self._old
        message = f"{old} must leave the state, to be imported as {self.new_type}"
        command = shlex.join(["terraform", "state", "rm", *(stored or [old])])
        return replace(STATE_COMMANDS.at(anchor.location, message), commands=(command,))

    def _is_stored_elsewhere(self, route: Route) -> bool:
        """Whether a state has the old type only at an address that nothing declares."""
        if self._predecessors(route):
            return False
        for each in (each for state in route.top.source.states for each in state.instances):
            if (each.mode, each.type) == ("managed", self._renamed.old):
                module = module_of(each, route.top)
                if not (module and module.find("resource", each.type, each.name)):
                    return True
        return False


def _forgotten(context: Context) -> dict[str, list[tuple[Declarations, str]]]:
    """The module and name of what each `removed` block names, by its type."""
    found: dict[str, list[tuple[Declarations, str]]] = {}
    for module in (each for each in context.modules if not each.source.is_remote):
        for definition, _, address in state_addresses(module):
            if definition.block.name == "removed":
                found.setdefault(address.type, []).append((address.module, address.name))
    return found


def _first_set(members: Sequence[Member], names: Sequence[str]) -> Term | None:
    terms = [term for name in names if (term := find_term(members, name))]
    if len(terms) < 2:
        return terms[0] if terms else None
    either = code.call("coalesce", *(term.code for term in terms))
    return Term(either, computed_from(term.known for term in terms))
