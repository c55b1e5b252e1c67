"""Follows values from one expression to the next: through locals, modules and remote state."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from ....hcl.syntax.nodes import Block, Expression, Splat, Step
from ....hcl.syntax.tokens import IN_NAME
from ...config.declarations import Declaration, Declarations
from ...config.literals import step_key
from ...config.module import SourceFile
from ...config.scope import Binding, Reference, Scope, local_value, references
from .expressions import ExpressionFlow
from .mixing import Operand, one_of, side_by_side, unchanging
from .places import Assignment, module_under_test, places
from .traces import (
    ELSEWHERE,
    Trace,
    TraceIndex,
    Traces,
    Wildcard,
    changing,
    inside,
    selected,
    unique,
)

# A reference that is followed starts with one of these, `local`, `var` or a converted type.
_CARRIERS = ("module", "output", "run", "dependency", "self")
_CARRYING_TYPES = ("terraform_data", "terraform_remote_state", "tfe_outputs")
_NAMED_VALUE = rf"(local(?<!\wlocal)|var(?<!\wvar))\b(?:\.({IN_NAME}+))?"


class Flow(ExpressionFlow):
    def __init__(self, types: Iterable[str]) -> None:
        """`types` are those of the resources and data sources to follow."""
        super().__init__()
        self._words = {*types, *_CARRIERS, *_CARRYING_TYPES}
        self._index = TraceIndex()
        self._locals_met: set[Expression] = set()

    @abstractmethod
    def instance(
        self, declaration: Declaration, reference: Reference, node: Expression, scope: Scope
    ) -> Traces:
        """One instance of the resource or data source that a reference names."""

    def typed(self, traces: Traces, holder: Declaration) -> Traces:
        """What is left of a value in a variable or an output, which may have a `type`."""
        return traces

    def member(self, values: Operand, name: str) -> Traces:
        """What a template finds under one name in the values that it is given."""
        return selected(values.traces, name)

    def mocked(self, traces: Traces, holder: Declaration) -> Traces:
        """The traces of the outputs of a module or another root, which a test may mock."""
        return traces

    def has_traced_values(self, module: Declarations) -> bool:
        """Whether any of its locals or variables could have traces."""
        return bool(module.locals or module.callers or module.inputs)

    def places(self, module: Declarations) -> Iterator[Assignment]:
        """The arguments of a module, except in blocks whose text shows that they have no traces."""

        has_values = self.has_traced_values(module)

        def may_hold(file: SourceFile, block: Block) -> bool:
            # A header reads nothing. A resource reads itself only as `self`, which is a carrier.
            text = file.document.source(block.body if block.name == "resource" else block)
            if any(word in text for word in self._words):
                return True
            named = dict.fromkeys(re.findall(_NAMED_VALUE, text) if has_values else ())
            return any(not name or self._holds(module, keyword, name) for keyword, name in named)

        return places(module, may_hold)

    def referenced(self, reference: Reference, node: Expression, scope: Scope) -> Traces:
        traces = self._named(reference, node, scope)
        steps = takewhile(lambda step: not isinstance(step, Splat), reference.rest)
        return changing(self._index.narrowed(traces, map(step_key, steps))) if traces else ()

    def argument(self, owner: Declaration, name: str) -> Operand | None:
        """The value of an argument, from the last override that sets it."""
        found = owner.argument(name)
        return self.operand(found[1], Scope(owner.module, found[0], owner)) if found else None

    def output(self, output: Declaration) -> Traces:
        value = self.argument(output, "value")
        if value and value.traces and output.argument("type"):
            return self.once(
                output, value.node, value.scope, lambda: self.typed(value.traces, output)
            )
        return value.traces if value else ()

    def local(self, module: Declarations, name: str) -> Traces:
        """The locals that it names are visited first, so that a long chain needs no deep stack."""
        wanted = local_value(module, name)
        pending = [(wanted, False)] if wanted else []
        while pending:
            found, is_ready = pending.pop()
            if is_ready:
                self.visit(*found)
            elif found[0] not in self._locals_met:
                self._locals_met.add(found[0])
                names = (each.names[0] for _, each in references(*found) if each.kind == "local")
                named = filter(None, (local_value(module, each) for each in names))
                pending += [(found, True), *((each, False) for each in named)]
        return self.visit(*wanted) if wanted else ()

    def variable(self, variable: Declaration) -> Traces:
        if not (variable.module.callers or variable.module.inputs):
            return ()
        definition = variable.definitions[0]
        scope = Scope(variable.module, definition.file)
        return self.once(variable, definition.block, scope, lambda: self._given(variable))

    def _holds(self, module: Declarations, keyword: str, name: str) -> bool:
        if keyword == "local":
            return bool(self.local(module, name))
        variable = module.find("variable", name)
        return bool(variable and self.variable(variable))

    def _named(self, reference: Reference, node: Expression, scope: Scope) -> Traces:
        if reference.binding:
            return self._bound(reference.binding, *reference.names)
        declaration = reference.declaration(scope)
        # `places` skips a block without these words, so nothing else may be followed.
        words = {reference.kind, declaration.type if declaration else ""}
        if reference.kind not in ("local", "var", "each") and self._words.isdisjoint(words):
            return ()
        match reference.kind:
            case "resource" | "data" | "ephemeral" | "self" if declaration:
                traces = self.instance(declaration, reference, node, scope)
                traces = traces or self._handed_on(declaration)
                return traces if reference.kind == "self" else _repeated(declaration, traces)
            case "dependency" if declaration:
                return self._handed_on(declaration)
            case "dependency" if not reference.names:
                everything = scope.module.all("dependency")
                return unique(t for d in everything for t in inside(d.name, self._handed_on(d)))
            case "local":
                return self.local(scope.module, reference.names[0])
            case "var" if declaration:
                return self.variable(declaration)
            case "module" if declaration and (callee := scope.module.called.get(declaration.name)):
                steps = reference.rest[declaration.is_repeated :]
                return _repeated(
                    declaration, self.mocked(self._outputs(callee, steps), declaration)
                )
            case "output" if declaration:
                return self.output(declaration)
            case "run":
                for run in scope.file.document.body.blocks("run"):
                    if tuple(label.value for label in run.labels) == reference.names:
                        return self._outputs(module_under_test(run, scope.module), ())
            case "each" if scope.owner and (found := scope.owner.argument("for_each")):
                loop = Binding("iterator", found[1], Scope(scope.module, found[0], scope.owner))
                return self._bound(loop, *reference.names)
        return ()

    def _bound(self, binding: Binding, role: str) -> Traces:
        node, scope = binding.collection, binding.scope
        if binding.role == "member":  # A template, which is never edited.
            return (*self.member(self.operand(node, scope), role), Trace(ELSEWHERE, None))
        if role == "pair":
            roles = ("key", "value")
            return tuple(t for each in roles for t in inside(each, self._bound(binding, each)))

        def find() -> Traces:
            collection = self.looped(node, scope)
            return (
                self.keys(collection, node, scope) if role == "key" else selected(collection, None)
            )

        return self.once((node, role), node, scope, find)

    def _given(self, variable: Declaration) -> Traces:
        module, name = variable.module, variable.name
        arguments = [self.argument(call, name) for call in module.callers]
        given = [argument for argument in arguments if argument]
        units = [self.operand(each.value, Scope(each.module, each.file)) for each in module.inputs]
        inputs = selected(one_of(units, ELSEWHERE), name)
        if not changing(inputs) and not any(argument.traces for argument in given):
            return ()
        is_left_out = len(given) < len(arguments) or units or variable.argument("nullable")
        if is_left_out and (default := self.argument(variable, "default")):
            given.append(default)
        traces = one_of(given, ELSEWHERE) + inputs
        if changing(inputs):
            traces += tuple(
                t for each in given for t in unchanging(each.node, each.scope, ELSEWHERE)
            )
        is_tested = any(file.is_test for file in module.source.files)
        has_others = module.has_unseen_callers or module.source.has_unloaded_callers
        has_others |= bool(module.remote_callers)
        if has_others or module.source.is_remote or is_tested:
            traces += (Trace(ELSEWHERE, None),)
        return self.typed(unique(traces), variable)

    def _handed_on(self, declaration: Declaration) -> Traces:
        """`terraform_data` hands on its input, and remote state the outputs of another root."""
        definition = declaration.definitions[0]
        scope = Scope(declaration.module, definition.file)
        if declaration.producers:
            return self.once(declaration, definition.block, scope, lambda: self._state(declaration))
        held = self.argument(declaration, "input") if declaration.type == "terraform_data" else None
        return inside("input", held.traces) + inside("output", held.traces) if held else ()

    def _state(self, reader: Declaration) -> Traces:
        each = [self._outputs(producer, ()) for producer in reader.producers]
        traces = unique(replace(trace, state=reader) for outputs in each for trace in outputs)
        if traces and (reader.may_read_others or not all(each)):
            traces += (Trace(ELSEWHERE, None),)
        is_tfe = reader.type == "tfe_outputs"
        holders = ("values", "nonsensitive_values") if is_tfe else ("outputs",)
        return self.mocked(tuple(t for holder in holders for t in inside(holder, traces)), reader)

    def _outputs(self, module: Declarations, steps: Sequence[Step]) -> Traces:
        # Two modules may read each other's outputs. Following only the one read avoids a cycle.
        if steps and isinstance(name := step_key(steps[0]), str):
            return (
                inside(name, self.output(output)) if (output := module.find("output", name)) else ()
            )
        values = {
            output.name: replace(found, traces=self.output(output))
            for output in module.all("output")
            if (found := self.argument(output, "value"))
        }
        held = zip(values, side_by_side(list(values.values())), strict=True)
        return changing(tuple(trace for name, traces in held for trace in inside(name, traces)))


def _repeated(declaration: Declaration, traces: Traces) -> Traces:
    if not traces or not declaration.is_repeated:
        return traces
    return inside(Wildcard.ITEM if declaration.argument("count") else Wildcard.KEY, traces)
