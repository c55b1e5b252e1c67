"""Mocks of outputs, such as `mock_outputs`, which must change shape with those outputs."""

from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.edit.code import Code
from ....hcl.syntax.nodes import Block, Expression, Object, Tuple
from ...config.addresses import address_of, call_of
from ...config.declarations import Declaration, Declarations
from ...config.literals import unwrapped
from ...config.module import SourceFile
from ..flow.mixing import is_nothing, members
from ..flow.places import module_under_test
from ..flow.traces import ELSEWHERE, Selector, Trace, Traces, may_be_same, unique
from .draft import Draft


class _Mock(Struct, frozen=True):
    file: SourceFile
    value: Expression
    path: tuple[Selector, ...] = ()  # Which part of the module call or data source it mocks.


class MockedOutputs:
    def __init__(self, draft: Draft, modules: Sequence[Declarations]) -> None:
        self._draft = draft
        self._in_tests: dict[Declaration | None, list[_Mock]] = {}
        for module in modules:
            for file in (file for file in module.source.files if file.is_test):
                for target, value in _overrides(file.document.body.blocks(), module):
                    self._in_tests.setdefault(target, []).append(_Mock(file, value))

    def follow(self, traces: Traces, holder: Declaration) -> Traces:
        """The traces of a module call or of remote state, once its mocks have the same shape."""
        mocks = list(self._in_tests.get(holder, ()))
        # The units of one stack may each have a `dependency` of this name.
        for each in holder.definitions if holder.producers else ():
            for found in filter(None, map(each.block.body.attribute, ("mock_outputs", "defaults"))):
                mocks.append(_Mock(each.file, found.value, ("outputs",)))
        if not mocks:
            return traces
        return unique(each for trace in traces for each in self._reshape(trace, traces, mocks))

    def _reshape(self, trace: Trace, traces: Traces, mocks: list[_Mock]) -> Traces:
        found = [
            (mock.file, node)
            for mock in mocks
            if (trace.is_whole or trace.is_part) and trace.path[: len(mock.path)] == mock.path
            for node in _at(mock.value, trace.path[len(mock.path) :])
        ]
        if not found or not trace.source:
            return (trace,)
        from .mock_literals import reshaped

        edits: list[tuple[SourceFile, Expression, Code]] = []
        for file, node in found:
            editor = self._draft.editor(file)
            shapes = {reshaped(t.view, node, editor) for t in traces if t.path == trace.path}
            if len(shapes) > 1 or (shape := shapes.pop()) is None:
                return (trace, Trace(ELSEWHERE, None, trace.path))
            edits += [(file, node, shape)] if shape != editor.quote(node) else []
        for file, node, shape in edits:
            self._draft.edit(trace.source, file, file.locate(node)).replace(node, shape)
        return (replace(trace, is_mocked=True),)


def _at(node: Expression, path: Sequence[Selector]) -> Iterator[Expression]:
    """What a literal holds at a path, or the expression that hides it."""
    node = unwrapped(node)
    if path and isinstance(node, Object | Tuple):
        for selector, member in members(node):
            yield from _at(member, path[1:]) if may_be_same(selector, path[0]) else ()
    elif not is_nothing(node):
        yield node


def _overrides(
    blocks: list[Block], module: Declarations
) -> Iterator[tuple[Declaration | None, Expression]]:
    for block in blocks:
        target = block.body.attribute("target")
        value = block.body.attribute("outputs") or block.body.attribute("values")
        if target and value and block.name == "override_module":
            yield call_of(target.value, module), value.value
        elif target and value and (address := address_of(target.value, module)):
            yield address.declaration, value.value
        tested = module_under_test(block, module) if block.name == "run" else module
        yield from _overrides(block.body.blocks(), tested)
