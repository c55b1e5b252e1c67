"""Finds every place in a group of modules that reads a converted resource, and rewrites it."""

from collections.abc import Iterable, Sequence

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form
from ....hcl.edit.edits import Editor
from ....hcl.edit.width import MAX_WIDTH
from ....hcl.syntax.document import Document
from ....hcl.syntax.nodes import Attribute, Expression, Traversal, Tuple
from ...blocks.ignore_changes import EVERYTHING, Path, ignored_paths, replace_ignored
from ...config.addresses import address_of
from ...config.declarations import Declaration, Declarations
from ...config.literals import literal_string
from ...config.refusal import INVALID_INPUT, UNSUPPORTED_READ
from ...config.scope import Scope, references
from ..flow.places import Assignment, Role, has_unseen_readers
from ..flow.traces import ELSEWHERE, OTHER, Traces, lies_in_set
from ..flow.views import ChangedValue, Unreadable
from .chains import Chain
from .draft import Draft
from .read_edit import ReadEdit, Value
from .remote_state import report_order
from .renames import rename_reference
from .rewriting import RewritingFlow
from .stack_readers import report_stack_readers


class Readers:
    def __init__(self, draft: Draft, modules: Sequence[Declarations]) -> None:
        self._draft, self._modules, self._flow = draft, modules, RewritingFlow(draft, modules)
        self._ignoring: set[Declaration] = set()

    def rewrite(self) -> None:
        inputs = {each.value for module in self._modules for each in module.inputs}
        dropped = {each for c in self._draft.conversions.values() for each in c.dropped}
        for module in self._modules:
            for variable in module.all("variable") if module.inputs else ():
                self._flow.variable(variable)  # Its type counts even if nothing reads it.
            for place in self._flow.places(module):
                if place.attribute in dropped:
                    continue
                node, scope = place.attribute.value, place.scope
                if place.role is Role.VALUE:
                    self._argument(place, is_followed=node in inputs)
                elif place.role is Role.REFERENCES:
                    for item in node.items if isinstance(node, Tuple) else ():
                        self._static(item, scope)
                else:
                    for key in place.keys:
                        self._flow.visit(key, scope)
                    if place.role is Role.ADDRESS:
                        self._address(node, scope)
                    else:
                        self._stray(place.attribute, scope)
        for module in self._modules if self._draft.shortened else ():
            self._shorten(self._flow.places(module))

    def _shorten(self, places: Iterable[Assignment]) -> None:
        """If an argument's new reference does not fit its line, it and its like share a local."""
        alike: dict[tuple[Code, ...], list[tuple[Editor, Expression, Code]]] = {}
        for place in places:
            node = place.attribute.value
            if place.role is Role.VALUE and (short := self._draft.shortened.get(node)):
                editor = self._draft.editor(place.scope.file)
                if _is_reference(new := editor.quote(node)) and new.text == short.text:
                    names = tuple(part for part in short.walk() if part.form is Form.NAMED)
                    alike.setdefault(names, []).append((editor, node, short))
        for reads in alike.values():
            if any(_overflows(editor.document, node, short) for editor, node, short in reads):
                for editor, node, short in reads:
                    editor.replace(node, short)

    def _stray(self, attribute: Attribute, scope: Scope) -> None:
        for node, reference in references(attribute.value, scope):
            found = reference.declaration(scope)
            if found and found in self._draft.conversions:
                message = f"{attribute.name} cannot refer to {found.address}"
                self._draft.refuse(found, INVALID_INPUT.at(scope.file.locate(node), message))

    def _argument(self, place: Assignment, is_followed: bool) -> None:
        node, scope, path, flow = place.attribute.value, place.scope, place.path, self._flow
        if path[0] == "locals":
            flow.visit(node, scope)
        elif not (traces := flow.operand(node, scope).traces) or is_followed:
            return
        elif variable := place.variable:
            flow.variable(variable)
        elif path == ("output", "value") and scope.owner:
            self._output(scope.owner, place)
        else:
            if path[-1] == "for_each":
                flow.looped(node, scope)
            else:
                flow.lose(traces, node, scope)
            self._keep_values(traces, place)
            self._arrive(traces, place)

    def _output(self, output: Declaration, place: Assignment) -> None:
        """It keeps its value, unless it is converted itself or all its readers change with it."""
        flow, conversions = self._flow, self._draft.conversions
        traces = flow.output(output)
        kept = () if output in conversions else traces
        # A plain output holds a part in its new shape only where it hands it on as it is.
        plain = self._draft.plain_values if output in conversions else ()
        flow.keep_parts(
            tuple(t for t in traces if t.is_part and t.site and t.site.node not in plain)
        )
        if not has_unseen_readers(output.module):
            return
        old = (t for t in kept if t.source and conversions[t.source].is_old_in(output.module))
        flow.lose(tuple(old), place.attribute.value, place.scope)
        self._draft.sites.need(traces)  # If a reader has it rebuilt, the others need all of it.
        self._keep_values(kept, place)
        if output in conversions:
            for source in (trace.source for trace in traces if trace.source):
                report_stack_readers(self._draft, output, source, "now has its new shape")
        self._arrive(traces, place)

    def _keep_values(self, traces: Traces, place: Assignment) -> None:
        """Have a changed value, such as an id, replaced by the old one where that can be built."""
        kept = [
            trace for trace in traces if isinstance(trace.view, ChangedValue) and trace.view.exact
        ]
        edit = ReadEdit(self._draft, place.attribute.value, place.scope)
        edit.give_up(kept, Unreadable("its value changes, and a mock gives the old one"))

    def _arrive(self, traces: Traces, place: Assignment) -> None:
        """A changed value reaches an argument or an output."""
        attribute, scope, path = place.attribute, place.scope, place.path
        for trace in traces:
            if trace.source is None or not isinstance(trace.view, ChangedValue):
                continue
            if path[-1] == "for_each" and (
                "dynamic" in path or (trace.path and not lies_in_set(trace))
            ):
                continue  # It names no instance, and arrives through the loop's variable if at all.
            where, caveat = scope.file.locate(attribute), trace.view.caveat_elsewhere()
            argument = scope.owner.type if scope.owner else "", path[1:]
            if scope.owner and (why := trace.view.why_ignored(*argument)):
                self._ignore(trace.source, scope.owner, path[1:], why)
            elif name := trace.view.argument_name(*argument):
                self._draft.edit(trace.source, scope.file, where).rename(attribute, name)
                self._draft.settled_arguments.add(where)
                report_order(self._draft, [trace])
                if caveat and any(each.view in (OTHER, ELSEWHERE) for each in traces):
                    message = (
                        f"{attribute.name} is now {name}, also for the other values it may get"
                    )
                    self._draft.report(trace.source, caveat.kind.at(where, message))
            elif caveat:
                self._draft.report(trace.source, caveat.kind.at(where, caveat.message))

    def _ignore(self, cause: Declaration, resource: Declaration, path: Path, why: str) -> None:
        # The list of an override replaces those before it.
        listing = (
            each for each in reversed(resource.definitions) if ignored_paths(each.block.body)
        )
        definition = next(listing, resource.definitions[0])
        paths = ignored_paths(definition.block.body)
        if resource not in self._ignoring and not {path, EVERYTHING}.intersection(paths):
            self._ignoring.add(resource)
            editor = self._draft.edit(cause, definition.file, definition.location)
            replace_ignored(editor, definition.block.body, {}, [path], why)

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
        if found and not _is_reference(value.code):
            message = f"this attribute of {found.address} now needs an expression, not a reference"
        elif found and self._holds_more(found, value):
            message = f"this part of {found.address} now holds more, and would trigger more often"
        else:
            return
        self._draft.refuse(found, UNSUPPORTED_READ.at(scope.file.locate(node), message))

    def _holds_more(self, resource: Declaration, value: Value) -> bool:
        """Whether this is a list of blocks into which the new type has moved other arguments."""
        conversion = self._draft.conversions.get(resource)
        is_regrouped = any(trace.view.is_regrouped for trace in value.traces)
        return conversion is not None and conversion.is_renamed and is_regrouped


def _overflows(document: Document, node: Expression, new: Code) -> bool:
    """Whether a line that fits would no longer. A comment beside it does not count."""
    text = document.text
    before = node.start - text.rfind("\n", 0, node.start) - 1
    room = MAX_WIDTH - before - (2 if text.startswith(" }", node.end) else 0)
    return node.end - node.start <= room < len(new.text)


def _is_reference(value: Code) -> bool:
    while (value := value.bare).form in (Form.ATTRIBUTE, Form.INDEX):
        value = value.operands[0]
    return value.form is Form.VARIABLE
