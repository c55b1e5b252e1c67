"""Finds every place in a group of modules that reads a converted resource, and sees it through."""

import re
from collections.abc import Iterable

from ...findings import Location
from ...hcl import code
from ...hcl.nodes import Attribute, Expression, Node, Traversal, Tuple
from ..config.addresses import address_of
from ..config.declarations import Declarations
from ..config.literals import literal_string
from ..config.refusal import INVALID_INPUT, JSON_FILE, UNSUPPORTED_READ, VALUE_LEAVES
from ..config.scope import Scope, references
from .chains import Chain
from .draft import Draft
from .places import Place, Role, places
from .places import module_under_test as module_under_test
from .renames import rename_reference
from .rewriting import RewritingFlow
from .traces import Traces, unlisted
from .views import Leaving, Traced

_JSON_REFERENCE = re.compile(r"(?<![\w.-])(?:resource\.)?(data\.)?([\w-]+)\.([\w-]+)")


class Readers:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._flow = draft, RewritingFlow(draft)

    def rewrite(self, modules: Iterable[Declarations]) -> None:
        for module in modules:
            for place in places(module):
                node, scope = place.attribute.value, place.scope
                if place.role is Role.VALUE:
                    self._argument(place)
                elif place.role is Role.ADDRESS:
                    self._address(node, scope)
                elif place.role is Role.REFERENCES:
                    for item in node.items if isinstance(node, Tuple) else ():
                        self._static(item, scope)
                else:
                    self._stray(place.attribute, scope)
            self._json_files(module)
        for encoding, scope, traces in self._flow.encoded:
            self._leave(traces, encoding, scope, "is encoded as text, which changes with it")

    def _stray(self, attribute: Attribute, scope: Scope) -> None:
        for node, reference in references(attribute.value, scope):
            found = reference.declaration(scope)
            if found and found in self._draft.conversions:
                message = f"{attribute.name} cannot refer to {found.address}"
                self._draft.refuse(found, INVALID_INPUT.at(scope.file.locate(node), message))

    def _argument(self, where: Place) -> None:
        attribute, scope, place, _ = where
        node = attribute.value
        traces = self._flow.visit(node, scope)
        if not traces or place[0] == "locals":
            return
        if variable := where.variable:
            self._flow.received(node, scope, variable)
        elif place == ("output", "value"):
            self._draft.sites.restore_all(traces)
            if not scope.module.callers:
                self._leave(traces, node, scope, "is an output, and its readers were not scanned")
                self._arrive(traces, attribute, scope, place)
        else:
            if attribute.name not in ("count", "for_each"):
                self._leave(traces, node, scope, f"is handed to {attribute.name}")
            for trace in traces:
                if trace.site and isinstance(trace.view, Traced) and trace.view.exact:
                    self._draft.sites.restore(trace.site)
            self._arrive(traces, attribute, scope, place)

    def _leave(self, traces: Traces, node: Node, scope: Scope, how: str) -> None:
        self._draft.sites.restore_all(traces)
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
        chain = Chain(self._draft, node, scope)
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
