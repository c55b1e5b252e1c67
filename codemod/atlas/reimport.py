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
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ..findings import Kind, Severity
from ..hcl.edit import code
from ..hcl.edit.code import Code, join, lines
from ..terraform.blocks.members import Member, find_term
from ..terraform.config.addresses import state_addresses
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.refusal import Refusal
from ..terraform.readers.rewrite.draft import Draft
from ..terraform.readers.rewrite.verb_conversion import Verb, VerbConversion
from ..terraform.values.known import computed_from
from ..terraform.values.terms import Term
from ..terraform.verbs import retype
from .cluster.handover import forget_block, imports_from_configuration
from .cluster.live import has_every_state
from .context import Context
from .provider_schema import TESTED_RELEASE, fields_of
from .rule import Convert
from .rules.removals import REMOVED_TYPE, Removals
from .states import Route, routes_to

if TYPE_CHECKING:
    from ..terraform.dumps.state import Instance

STATE_COMMANDS = Kind(
    "state-rm-needed",
    Severity.WARNING,
    "The resource has a new type that cannot take over its state. It is imported again, and the"
    " new provider refuses to plan while a state holds the old type.",
    "In each workspace, back up the state and run `terraform state rm` on the old address. Delete"
    " the `import` and `removed` blocks after the apply.",
    risks_plan=True,
)
IMPORT_NEEDED = Kind(
    "import-needed",
    Severity.ERROR,
    "The resource has a new type that cannot take over its state, and no import could be written"
    " for it. Without one, a plan fails or would create it a second time.",
    "Run `tf-migrate rewrite --pull-state` on each root that holds it, which writes the import. Or"
    " do it by hand: back up the state, `terraform state rm` the old address, and import the new.",
    risks_plan=True,
)

_BACKUP = "terraform state pull > before-tf-migrate.tfstate"
_PLACEHOLDER = re.compile(r"\{(.*?)\}")


class RenamedType(NamedTuple):
    old: str
    new: str
    # Names of the old type stand in braces. Of several, as in {a|b}, the first that is set counts.
    import_id: str
    verbs: Sequence[Verb] = ()

    @property
    def conversions(self) -> dict[str, Convert]:
        return {self.old: self._convert, self.new: self._finish}

    def _convert(self, declaration: Declaration, context: Context) -> "Reimport":
        return Reimport(declaration, declaration.name, self, context)

    def _finish(self, declaration: Declaration, context: Context) -> "Reimport | None":
        """An earlier run gave it the new type, and a state shows that the import is still to do."""
        module = declaration.module
        if not any(each.source.states for each in context.modules):
            return None
        removed = (to for each, _, to in state_addresses(module) if each.block.name == "removed")
        for name in (to.name for to in removed if to.type == self.old and to.module is module):
            heir = module.find("resource", self.new, f"{name}_migrated")
            is_stored = any(route.instances(self.old, name) for route in routes_to(module))
            if is_stored and declaration is (heir or module.find("resource", self.new, name)):
                return Reimport(declaration, name, self, context)
        return None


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
        super().edit(draft)
        if self.is_renamed:
            self.summary = f"{self._old} is now {self._new}"
            for fault in Removals(self._context, draft).in_declaration(declaration):
                raise Refusal(fault)
            editor = draft.editor(first.file)
            editor.insert_after(first.parent, first.block, forget_block(declaration), spaced=True)
        else:
            self.summary = f"{self._new} is imported"
        causes = [self._hand_over(route, draft) for route in routes_to(declaration.module)]
        is_run_here = self._context.options.assume_root and not declaration.module.callers
        if self.is_renamed and declaration.module.has_unseen_callers and not is_run_here:
            causes.append("the roots that hold it were not all scanned")
        if cause := next(filter(None, causes), None):
            self._ask_for_import(cause, draft)
        if declaration not in draft.changed:
            draft.withdraw(declaration, draft.findings.get(declaration, ()))

    def _hand_over(self, route: Route, draft: Draft) -> str | None:
        """Write the import into one root, or say why that cannot be done."""
        root, states = route.top, route.top.source.states
        stored = route.instances(self._renamed.old, self._old_name)
        is_settled = len(states) == 1 and has_every_state(root)
        if not stored and self.is_renamed and self._is_stored_elsewhere(route):
            return "the state has it under an earlier address: apply that `moved` block first"
        if not stored and (not self.is_renamed or (states and has_every_state(root))):
            return None
        if root.source.is_called:
            return "it is in a module that others call, where no import may stand"
        imports = self._from_state(route, stored) if is_settled else None
        if imports is None and not route.calls:
            if root.has_unseen_callers and not self._context.options.assume_root:
                return "nothing shows that this is a root module, where its import must stand"
            imports = self._from_configuration(draft)
        if imports is None and len(states) > 1 and has_every_state(root):
            ids = dict.fromkeys(found.text for found in map(self._stored_id, stored) if found)
            cause = "no one block suits every state: import it by hand in each"
            return f"{cause} ({', '.join(ids)})" if ids else cause
        if imports is None:
            return "its id differs between workspaces" if states else "its id is only in the state"
        anchor = (route.calls[0] if route.calls else self.declaration).definitions[0]
        for block in imports:
            editor = draft.edit(self.declaration, anchor.file, anchor.location)
            editor.insert_after(anchor.parent, anchor.block, block, spaced=True)
        addresses = dict.fromkeys(_inside(each, self._old) for each in stored) or [self._old]
        calls = "".join(f"module.{call.name}." for call in route.calls)
        message = f"{calls}{self._old} must leave the state, to be imported as {self.new_type}"
        commands = _BACKUP, shlex.join(["terraform", "state", "rm", *addresses])
        finding = replace(STATE_COMMANDS.at(anchor.location, message), commands=commands)
        draft.report(self.declaration, finding)
        return None

    def _is_stored_elsewhere(self, route: Route) -> bool:
        """Whether a state holds the old type at an address that nothing declares."""
        for each in (each for state in route.top.source.states for each in state.instances):
            if (each.mode, each.type) == ("managed", self._renamed.old):
                module: Declarations | None = route.top
                for name in each.module_path:
                    module = module.called.get(name) if module else None
                if not (module and module.find("resource", each.type, each.name)):
                    return True
        return False

    def _from_state(self, route: Route, stored: Sequence["Instance"]) -> list[Code] | None:
        """None if a sensitive value hides an id."""
        done = {self._target(each) for each in route.instances(self.new_type, self.new_name)}
        written = {text.replace(self._old, self._new) for text in _import_targets(route.top)}
        is_looped = not route.calls and any(t.startswith(f"{self._new}[each.") for t in written)
        blocks = []
        for instance in stored:
            target = self._target(instance)
            if is_looped or target in written or target in done:
                continue
            if (identity := self._stored_id(instance)) is None:
                return None
            blocks.append(lines("import {", f"to = {target}", join("id = ", identity), "}"))
        return blocks

    def _target(self, instance: "Instance") -> str:
        key = instance.key
        index = "" if key is None else f"[{code.string(key).text if isinstance(key, str) else key}]"
        return _inside(instance, self._new) + index

    def _stored_id(self, instance: "Instance") -> Code | None:
        pieces = _PLACEHOLDER.split(self._renamed.import_id)
        for position in range(1, len(pieces), 2):
            values = (instance.attributes.get(name) for name in pieces[position].split("|"))
            pieces[position] = next(filter(None, values), None)
        return code.string("".join(pieces)) if all(isinstance(p, str) for p in pieces) else None

    def _from_configuration(self, draft: Draft) -> list[Code] | None:
        *_, (_, _, members) = draft.layers(self.declaration)
        pieces: list[str | Term] = []
        for position, piece in enumerate(_PLACEHOLDER.split(self._renamed.import_id)):
            value = _first_set(members, piece.split("|")) if position % 2 else piece
            if value is None:
                return None
            pieces.append(value)
        return imports_from_configuration(self, pieces, draft)

    def _ask_for_import(self, cause: str, draft: Draft) -> None:
        context, where = self._context, self.declaration.location
        # Provider 1.x has both types, and would plan to create the new one.
        may_stay_on_1 = not (context.edits_versions or context.requires_2)
        if self.is_renamed and may_stay_on_1 and fields_of(self._renamed.old, TESTED_RELEASE[1]):
            advice = "give --pull-state, or let the run raise the provider constraint"
            raise Refusal(REMOVED_TYPE.at(where, f"{self._renamed.old} is gone: {advice}"))
        message = f"{self._new} needs an import of {self._renamed.import_id}, and {cause}"
        draft.report(self.declaration, IMPORT_NEEDED.at(where, message))


def _import_targets(root: Declarations) -> Iterator[str]:
    for definition in root.definitions("import"):
        if to := definition.block.body.attribute("to"):
            yield definition.file.document.source(to.value)


def _inside(instance: "Instance", address: str) -> str:
    return f"{instance.module_address}.{address}" if instance.module_address else address


def _first_set(members: Sequence[Member], names: Sequence[str]) -> Term | None:
    terms = [term for name in names if (term := find_term(members, name))]
    if len(terms) < 2:
        return terms[0] if terms else None
    either = code.call("coalesce", *(term.code for term in terms))
    return Term(either, computed_from(term.known for term in terms))
