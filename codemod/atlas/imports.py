"""Writes the `import` blocks through which a resource takes over objects that exist already.

Only a root module may hold them, so a resource in a child module gets one in each root:

    import {
      to = module.db.some_type.this
      id = "${var.project_id}-orders"
    }
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from ..findings import Kind, Severity
from ..hcl.edit import code
from ..hcl.edit.code import Code, Form, join, lines
from ..hcl.edit.loops import LoopVariables
from ..hcl.syntax.nodes import GetAttr, Traversal, Variable
from ..result import EntryKind
from ..terraform.config.declarations import Declaration, Declarations, Definition
from ..terraform.readers.rewrite.draft import Conversion, Draft
from ..terraform.values.terms import Term
from .cluster.handover import imports_from_configuration
from .cluster.live import has_every_state, with_callers
from .context import Context
from .mocks import warn_of_mocked_import
from .states import Route, routes_to

if TYPE_CHECKING:
    from ..terraform.dumps.state import Instance

IMPORT_NEEDED = Kind(
    "import-needed",
    Severity.ERROR,
    "The resource stands for an object that exists already, and a root has no import for it."
    " Without one, a plan fails or would create the object a second time.",
    "Run `tf-migrate rewrite --pull-state` on a folder that holds its roots, which writes the"
    " imports. If every root has imported it or never had it, delete the `removed` block or the"
    " comment that asks for the import.",
    risks_plan=True,
)


class Heir(Struct, frozen=True):
    """A resource that is to be imported."""

    conversion: Conversion  # Gives the new address. Its declaration gives the place and `count`.
    predecessors: Callable[[Route], list["Instance"]]  # What holds its objects in a root's states.
    stored_id: Callable[["Instance"], str | None]  # The id to import, from a predecessor.
    id_pieces: Sequence[str | Term] | None = None  # The id in the module's own terms.

    @property
    def address(self) -> str:
        return f"{self.conversion.new_type}.{self.conversion.new_name}"


class Imports:
    """The imports of one resource, worked out for each root that runs it."""

    def __init__(self, heir: Heir, draft: Draft, context: Context) -> None:
        self._heir, self._draft, self._context = heir, draft, context
        self._declaration = heir.conversion.declaration
        self.blocks: dict[Route, list[Code]] = {}  # Empty where the root has its imports already.
        obstacles = [self._prepare(route) for route in routes_to(self._declaration.module)]
        if self._has_unseen_roots:
            obstacles.append("the roots that run it were not all scanned")
        self.obstacle = next(filter(None, obstacles), None)  # Why some root gets none.

    def write(self) -> None:
        for route, blocks in self.blocks.items():
            anchor = self.anchor(route)
            for block in blocks:
                editor = self._draft.edit(self._declaration, anchor.file, anchor.location)
                editor.insert_after(anchor.parent, anchor.block, block, spaced=True)
            if blocks:
                warn_of_mocked_import(self._draft, self._heir.conversion, route, self._context)

    @property
    def is_in_any_root(self) -> bool:
        routes = routes_to(self._declaration.module)
        return bool(self.blocks) or any(any(self._existing_imports(each)) for each in routes)

    def anchor(self, route: Route) -> Definition:
        """The block of the root after which the imports stand."""
        return (route.calls[0] if route.calls else self._declaration).definitions[0]

    @cached_property
    def _has_unseen_roots(self) -> bool:
        def is_library(module: Declarations) -> bool:
            is_run_here = self._context.options.assume_root and not module.callers
            return module.has_unseen_callers and not (is_run_here or _is_example(module))

        return any(map(is_library, with_callers(self._declaration.module)))

    def _prepare(self, route: Route) -> str | None:
        root, stored = route.top, self._heir.predecessors(route)
        knows_all = bool(root.source.states) and has_every_state(root)
        if _is_example(root) or (not stored and (knows_all or self._is_imported_already(route))):
            return None
        if root.source.is_called:
            return "it is in a module that others call, where no import may stand"
        blocks = self._from_states(route) if knows_all else None
        if blocks is None and self._is_imported_already(route):
            blocks = []
        if blocks is None and self._heir.id_pieces and not self._has_unseen_roots:
            blocks = self._from_code(route, self._heir.id_pieces)
        if blocks is None:
            return self._why_not(route, stored, knows_all)
        self.blocks[route] = blocks
        return None

    def _why_not(self, route: Route, stored: Sequence["Instance"], knows_all: bool) -> str:
        root = route.top
        if knows_all and len(root.source.states) > 1:
            ids = dict.fromkeys(filter(None, map(self._heir.stored_id, stored)))
            listed = f" ({', '.join(code.string(each).text for each in ids)})" if ids else ""
            return f"no one block suits every state: import it by hand in each{listed}"
        if knows_all:
            return "the state does not show its id: import it by hand"
        if root.source.states:
            return "the states of its other workspaces or variable files were not given"
        if root.has_unseen_callers and not self._context.options.assume_root:
            return "no root module that runs it was seen: if this is one, pass --assume-root"
        return "no state was given to take its id from"

    def _from_states(self, route: Route) -> list[Code] | None:
        """None if an id cannot be read, or differs between states that no code can tell apart."""
        heir, states = self._heir, route.top.source.states
        written = dict(self._existing_imports(route))
        if any(written.values()):
            return []
        ids: dict[str, dict[int, str | None]] = {}  # By target, and by the number of the state.
        needed = set()
        for number, each in enumerate(replace(route, state=state) for state in states):
            imported = each.instances(heir.conversion.new_type, heir.conversion.new_name)
            settled = {*written, *map(self._target, imported)}
            for stored in heir.predecessors(each):
                ids.setdefault(self._target(stored), {})[number] = heir.stored_id(stored)
                needed |= {self._target(stored)} - settled
        workspaces = [state.workspace for state in states if state.workspace]
        has_names = len(set(workspaces)) == len(states) and not route.top.source.units
        blocks = []
        for target, by_state in ((key, value) for key, value in ids.items() if key in needed):
            known = {number: code.string(text) for number, text in by_state.items() if text}
            if len(known) == len(states) and len(set(known.values())) == 1:
                blocks.append(_import_block(target, known[0]))
            elif len(known) == len(by_state) and has_names:
                blocks.append(_by_workspace(target, {workspaces[n]: known[n] for n in known}))
            else:
                return None
        return blocks

    def _from_code(self, route: Route, pieces: Sequence[str | Term]) -> list[Code] | None:
        if not route.calls:
            return imports_from_configuration(self._heir.conversion, pieces, self._draft)
        is_secret = any(isinstance(each, Term) and each.known.sensitive for each in pieces)
        if is_secret or any(each.may_be_absent for each in (self._declaration, *route.calls)):
            return None
        if any(self._existing_imports(route)):
            return []
        parts = [each if isinstance(each, str) else each.code for each in pieces]
        for call in reversed(route.calls):
            lifted = [p if isinstance(p, str) else _in_caller(p, call, self._draft) for p in parts]
            parts = [each for each in lifted if each is not None]
            if len(parts) < len(lifted):
                return None
        return [_import_block(route.prefix + self._heir.address, code.string(*parts))]

    def _is_imported_already(self, route: Route) -> bool:
        return not self._heir.conversion.is_renamed and any(self._existing_imports(route))

    def _existing_imports(self, route: Route) -> Iterator[tuple[str, bool]]:
        """The target of each, and whether it has `for_each`. The readers retype an old target."""
        new, old = self._heir.address, self._declaration.address
        is_retyped = self._draft.conversions.get(self._declaration) is self._heir.conversion
        wanted = {route.prefix + address for address in ([new, old] if is_retyped else [new])}
        for found in route.top.definitions("import"):
            to = found.block.body.attribute("to")
            if to and isinstance(to.value, Traversal) and isinstance(to.value.base, Variable):
                names = (step.name for step in to.value.steps if isinstance(step, GetAttr))
                if ".".join([to.value.base.name, *names]) in wanted:
                    target = found.file.document.source(to.value).replace(old, new)
                    yield target, bool(found.block.body.attribute("for_each"))

    def _target(self, instance: "Instance") -> str:
        key = instance.key
        index = "" if key is None else f"[{code.string(key).text if isinstance(key, str) else key}]"
        return in_module_of(instance, self._heir.address) + index


def in_module_of(instance: "Instance", address: str) -> str:
    return f"{instance.module_address}.{address}" if instance.module_address else address


def _is_example(module: Declarations) -> bool:
    """It has no state, and an import would keep anyone from trying it."""
    return bool(module.source.entry and module.source.entry.kind is EntryKind.EXAMPLE)


def _import_block(target: str, identity: Code) -> Code:
    return lines("import {", f"to = {target}", join("id = ", identity), "}")


def _by_workspace(target: str, ids: Mapping[str, Code]) -> Code:
    """A workspace that is not listed imports nothing."""
    entry = LoopVariables("id", "workspace")
    is_selected = code.binary(entry.key, "==", code.variable("terraform").attr("workspace"))
    selected = entry.to_map(code.object_of(ids), entry.key, entry.value, is_selected)
    return lines(
        "import {", join("for_each = ", selected), f"to = {target}", "id = each.value", "}"
    )


def _in_caller(value: Code, call: Declaration, draft: Draft) -> Code | None:
    """The value as the calling module would spell it. None if it reads more than variables."""
    callee = call.module.called[call.name]
    arguments: dict[Code, Code] = {}
    for variable in callee.all("variable"):
        given = call.argument(variable.name)
        # Such a variable takes its default for a null argument.
        is_unsure = given and variable.argument("nullable") and variable.argument("default")
        if (found := given or variable.argument("default")) and not is_unsure:
            argument = draft.editor(found[0]).quote(found[1])
            if not argument.comments and not argument.is_multiline:
                arguments[code.variable("var").attr(variable.name)] = argument
    rest = value.rewritten(lambda node: code.NULL if node in arguments else None)
    if any(node.form in (Form.VARIABLE, Form.TEXT) for node in rest.walk()):
        return None
    return value.rewritten(arguments.get)
