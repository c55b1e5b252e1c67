"""What a variable receives, and which values its `validation` blocks admit."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ...hcl.syntax.nodes import Block, Expression
from ...terraform.config.declarations import Declaration
from ...terraform.config.module import SourceFile
from ...terraform.values.exact.constraints import constrained, type_of
from ...terraform.values.exact.errors import EvaluationError
from ...terraform.values.exact.evaluate import Frame
from ...terraform.values.exact.types import UNDECIDED
from ...terraform.values.exact.value import Value, object_of, unknown
from ..inputs.assumptions import Assumptions
from ..inputs.samples import Variation
from .arguments import Items, expression_of

Frames = Callable[[SourceFile], Frame]


class Variable:
    def __init__(self, declaration: Declaration, items: Items, frames: Frames) -> None:
        self._name, self._items, self._frames = declaration.name, items, frames

    def received(self, given: Value | None) -> Value | None:
        """None if it needs a value, and has none."""
        default = self._setting("default")
        is_nullable = (nullable := self._setting("nullable")) is None or nullable.data is not False
        if given is None or (given.is_null and not is_nullable):
            given = default
        if given is None:
            return None
        if constraint := expression_of(self._items, "type"):
            given = constrained(given, constraint[1], self._frames(constraint[0]))
        sensitive = self._setting("sensitive")
        return given.marked(bool(sensitive and sensitive.data is True))

    def unseen(self, name: str, assumptions: Assumptions, has_other_callers: bool) -> Value | None:
        """What a person may type, or None for the default."""
        constraint = expression_of(self._items, "type")
        symbol = unknown(name, type=type_of(constraint[1]) if constraint else UNDECIDED)
        if assumptions.learns and (admitted := list(self._admitted(symbol))):
            assumptions.restrict(symbol, admitted)
        if "default" in self._items and not assumptions.takes_listed(symbol):
            if has_other_callers:
                assumptions.offer(Variation.USUAL)
            if not has_other_callers or assumptions.trial.variation is Variation.DEFAULTS:
                return None
        return assumptions.filled(symbol)

    def conditions(self) -> Iterator[tuple[SourceFile, Expression]]:
        for file, block in self._items.get("validation", ()):
            if isinstance(block, Block) and (condition := block.body.attribute("condition")):
                yield file, condition.value

    def _setting(self, name: str) -> Value | None:
        found = expression_of(self._items, name)
        return self._frames(found[0]).evaluate(found[1]) if found else None

    def _admitted(self, symbol: Value) -> Iterator[Value]:
        for file, condition in self.conditions():
            frame = self._frames(file)
            frame = replace(frame, context=replace(frame.context, substitute=lambda each: each))
            try:
                test = frame.binding({"var": object_of({self._name: symbol})}).evaluate(condition)
            except EvaluationError:
                continue
            yield from _listed(test, symbol)


def _listed(test: Value, symbol: Value) -> Iterator[Value]:
    """The values in `contains([...], x)` and `x == ...`, if those are alternatives."""
    if test.is_known:
        return
    operation, operands = test.data.operation, test.data.operands
    if operation == "contains" and operands[1].data is symbol.data:
        yield from (each for each in operands[0].items if each.is_wholly_known)
    elif operation == "==" and operands[0].data is symbol.data and operands[1].string:
        yield operands[1]
    elif operation in ("||", "if"):
        for each in operands[operation == "if" :]:
            yield from _listed(each, symbol)
