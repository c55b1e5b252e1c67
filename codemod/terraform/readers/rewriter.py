"""Finds every place in a group of modules that reads a converted resource, and sees it through."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...findings import Location
from ...hcl import code
from ...hcl.nodes import Attribute, Block, Expression, Item, Node, Traversal, Tuple
from ..config.addresses import address_of
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_string
from ..config.refusal import INVALID_INPUT, JSON_FILE, UNSUPPORTED_READ, VALUE_LEAVES
from ..config.scope import Scope, references
from .draft import Draft
from .flow import Flow, restore_all
from .renames import rename_reference
from .traces import Site, Traces, unlisted
from .views import Leaving, Traced

# These hold bare references, and must go on doing so.
_STATIC = frozenset(("depends_on", "expect_failures", "replace_triggered_by"))
_NOT_EXPRESSIONS = {
    ("resource", "lifecycle", "ignore_changes"),
    ("variable", "type"),
    ("resource", "provider"),
    ("data", "provider"),
    ("module", "providers"),
}
_HISTORY = {("moved", "from"), ("moved", "to"), ("removed", "from")}
_ADDRESSES = {("import", "to"), ("override_resource", "target"), ("override_data", "target")}
_NAMED_VALUE = re.compile(r"\b(local|var)\b(?:\.([\w-]+))?")
_JSON_REFERENCE = re.compile(r"(?<![\w.-])(?:resource\.)?(data\.)?([\w-]+)\.([\w-]+)")


class Readers:
    def __init__(self, draft: Draft, sites: dict[Node, Site]) -> None:
        self._draft, self._flow = draft, Flow(draft, sites)
        self._followed: set[Attribute] = set()
        types = {declaration.type for declaration in draft.conversions}
        self._origins = {*types, "module", "output", "terraform_data"}

    def rewrite(self, modules: Iterable[Declarations]) -> None:
        for module in modules:
            owners = {d.block: owner for owner in module.all() for d in owner.definitions}
            for file in module.source.files:
                for block in file.document.body.blocks():
                    scope = Scope(module, file, owners.get(block))
                    # Such files also take names from other blocks, or from another module.
                    is_partial = file.is_override or file.is_test
                    if is_partial or self._may_read(file.document.source(block), module):
                        self._block(block, scope, owners)
                        self._strays(block.body.items, scope)
                self._strays(file.document.body.attributes(), Scope(module, file))
            self._json_files(module)
        for node, scope, traces in self._flow.encoded:
            self._leave(traces, node, scope, "is encoded as text, which changes with it")

    def _may_read(self, source: str, module: Declarations) -> bool:
        """A quick look at the text, since most blocks have nothing to do with any conversion."""
        if any(name in source for name in self._origins):
            return True
        for keyword, name in _NAMED_VALUE.findall(source):
            variable = module.find("variable", name)
            if not name or (keyword == "local" and self._flow.local(module, name)):
                return True
            if keyword == "var" and variable and self._flow.variable(variable):
                return True
        return False

    def _block(self, block: Block, scope: Scope, owners: dict[Block, Declaration]) -> None:
        if block.name == "terraform":
            return
        body = block.body
        if block.name == "check":
            for data in body.blocks("data"):
                self._block(data, replace(scope, owner=owners.get(data)), owners)
            body = replace(body, items=[item for item in body.items if item.name != "data"])
        elif block.name == "run":
            scope = replace(scope, module=module_under_test(block, scope.module))
        for attribute, inner, path in scope.attributes(body):
            place = (block.name, *path, attribute.name)
            if place in _NOT_EXPRESSIONS:
                continue
            self._followed.add(attribute)
            if place in _HISTORY:
                continue
            if place[-2:] in _ADDRESSES:
                self._address(attribute.value, scope)
            elif attribute.name in _STATIC and isinstance(attribute.value, Tuple):
                for item in attribute.value.items:
                    self._static(item, inner)
            else:
                self._argument(attribute, inner, place)

    def _strays(self, items: Iterable[Item], scope: Scope) -> None:
        """References in places that take none, such as a `terraform` block."""
        for item in items:
            if isinstance(item, Block):
                self._strays(item.body.items, scope)
            elif item not in self._followed:
                for node, reference in references(item.value, scope):
                    found = reference.declaration(scope)
                    if found and found in self._draft.conversions:
                        message = f"{item.name} cannot refer to {found.address}"
                        self._draft.refuse(
                            found, INVALID_INPUT.at(scope.file.locate(node), message)
                        )

    def _argument(self, attribute: Attribute, scope: Scope, place: tuple[str, ...]) -> None:
        node, owner = attribute.value, scope.owner
        traces = self._flow.visit(node, scope)
        if not traces or place[0] == "locals":
            return
        callee = scope.module.called.get(owner.name) if owner and place[0] == "module" else None
        if callee and (variable := callee.find("variable", attribute.name)):
            self._flow.passed(attribute, scope, variable)
        elif place == ("output", "value"):
            restore_all(traces)
            if not scope.module.callers:
                self._leave(traces, node, scope, "is an output, and its readers were not scanned")
                self._arrive(traces, attribute, scope, place)
        else:
            if attribute.name not in ("count", "for_each"):
                self._leave(traces, node, scope, f"is handed to {attribute.name}")
            for trace in traces:
                if trace.site and isinstance(trace.view, Traced) and trace.view.exact:
                    trace.site.restore = True
            self._arrive(traces, attribute, scope, place)

    def _leave(self, traces: Traces, node: Node, scope: Scope, how: str) -> None:
        restore_all(traces)
        for trace in traces:
            if trace.source and trace.view.leaving is Leaving.WARN:
                message = f"the whole of {trace.source.address} {how}"
                self._draft.report(trace.source, VALUE_LEAVES.at(scope.file.locate(node), message))
            elif trace.source and (detail := unlisted(trace).view.detail):
                finding = detail.kind.at(scope.file.locate(node), detail.message)
                self._draft.report(trace.source, finding)

    def _arrive(
        self, traces: Traces, attribute: Attribute, scope: Scope, place: tuple[str, ...]
    ) -> None:
        """A changed value reaches an argument or an output."""
        for trace in traces:
            if trace.source is None or not isinstance(trace.view, Traced):
                continue
            where = scope.file.locate(attribute)
            owner_type = scope.owner.type if scope.owner else ""
            if attribute.name == "for_each" and trace.path:
                continue  # It arrives through the loop's variable, if at all.
            if name := trace.view.argument_name(owner_type, place[1:]):
                self._draft.edit(trace.source, scope.file, where).rename(attribute, name)
                self._draft.settled_arguments.add(where)
            elif caveat := trace.view.caveat_elsewhere():
                self._draft.report(trace.source, caveat.kind.at(where, caveat.message))

    def _address(self, node: Expression, scope: Scope) -> None:
        address = address_of(node, scope.module)
        found = address and address.declaration
        if address and found and (conversion := self._draft.conversions.get(found)):
            rename_reference(self._draft, conversion, node, address.parts, scope.file)

    def _static(self, node: Expression, scope: Scope) -> None:
        quoted = literal_string(node)
        if quoted is not None:  # The form from before Terraform 0.12, which is still accepted.
            for declaration, conversion in self._draft.conversions.items():
                is_named = declaration.module is scope.module and declaration.address == quoted
                if is_named and conversion.is_renamed:
                    editor = self._draft.edit(declaration, scope.file, scope.file.locate(node))
                    old = f"{declaration.type}.{declaration.name}"
                    new = quoted.replace(old, f"{conversion.new_type}.{conversion.new_name}")
                    editor.replace(node, code.string(new))
            return
        chain = self._flow.chain(node, scope)
        value = self._flow.read(node, scope, chain, guarded=False)
        if value is None or not isinstance(node, Traversal):
            return
        chain.write(value)
        address = address_of(node, scope.module)
        found = address and address.declaration
        if found and "(" in value.code.text and "(" not in scope.file.document.source(node):
            message = f"this attribute of {found.address} now needs an expression, not a reference"
            self._draft.refuse(found, UNSUPPORTED_READ.at(scope.file.locate(node), message))

    def _json_files(self, module: Declarations) -> None:
        for path, text in module.source.json_files.items():
            for found in _JSON_REFERENCE.finditer(text):
                is_data, first, second = found.groups()
                sources = [module.find("data" if is_data else "resource", first, second)]
                if first == "local":
                    sources = [trace.source for trace in self._flow.local(module, second)]
                elif first == "module" and second in module.called:
                    outputs = module.called[second].all("output")
                    traces = (t for output in outputs for t in self._flow.output(output))
                    sources = [t.source for t in traces if t.view.leaving is Leaving.WARN]
                for source in sources:
                    if source and source in self._draft.conversions:
                        where = Location(path, text.count("\n", 0, found.start()) + 1)
                        message = f"{path.name} reads {source.address}"
                        self._draft.refuse(source, JSON_FILE.at(where, message))


def module_under_test(run: Block, module: Declarations) -> Declarations:
    for block in run.body.blocks("module"):
        if source := block.body.attribute("source"):
            other = module.by_source.get(literal_string(source.value) or "")
            return other or Declarations(replace(module.source, files=[]))
    return module
