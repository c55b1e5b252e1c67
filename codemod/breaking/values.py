"""Finds the expressions that give a value or its items, looking through locals and functions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from ..findings import Location
from ..hcl.syntax import nodes
from ..hcl.syntax.nodes import Call, Expression, For, Node, Object, Tuple
from ..terraform.config.literals import unwrapped
from ..terraform.config.scope import Scope, through_locals
from ..terraform.values.evaluate import Evaluator
from ..terraform.values.known import Known


class Structure(Enum):
    PRIMITIVE = auto()
    SEQUENCE = auto()
    MAPPING = auto()


_SAME_ITEMS = ("concat", "distinct", "merge", "reverse", "setunion", "tolist", "tomap", "toset")
_OF_KINDS: dict[str | None, Structure] = {
    **dict.fromkeys(("string", "number", "bool"), Structure.PRIMITIVE),
    **dict.fromkeys(("list", "set", "tuple", "range"), Structure.SEQUENCE),
    **dict.fromkeys(("map", "mapping", "object"), Structure.MAPPING),
}
_OF_FUNCTIONS = {
    **dict.fromkeys(("format", "join", "jsonencode", "yamlencode"), Structure.PRIMITIVE),
    **dict.fromkeys(("flatten", "keys", "split"), Structure.SEQUENCE),
    "zipmap": Structure.MAPPING,
}


@dataclass(frozen=True)
class WrittenValue:
    node: Expression
    scope: Scope
    evaluator: Evaluator
    is_part: bool = False  # Stands for an item of the node, which does not spell its items out.

    @property
    def literal(self) -> Expression | None:
        return None if self.is_part else unwrapped(self.node)

    @property
    def known(self) -> Known:
        return Known() if self.is_part else self.evaluator.known(self.node, self.scope)

    @property
    def structure(self) -> Structure | None:
        match self.literal:
            case nodes.Template() | nodes.Operation():
                return Structure.PRIMITIVE
            case Call(name=name) if name in _OF_FUNCTIONS:
                return _OF_FUNCTIONS[name]
        return _OF_KINDS.get(self.known.kind)

    def locate(self, part: Node | None = None) -> Location:
        return self.scope.file.locate(part or self.node)

    def at(self, node: Expression, scope: Scope | None = None) -> "WrittenValue":
        return WrittenValue(node, scope or self.scope, self.evaluator)

    def elements(self, depth: int = 0) -> Iterator["WrittenValue"]:
        """Each expression, other than null, that may lie inside this many collections."""
        return self._elements(depth, frozenset())

    def _elements(self, depth: int, around: frozenset[Expression]) -> Iterator["WrittenValue"]:
        """`around` has the expressions that are being looked through, which ends a cycle."""
        if self.is_part:
            yield self
        elif self.node not in around:
            for value, levels in self._steps(depth):
                if levels is None:
                    yield value
                else:
                    yield from value._elements(levels, around | {self.node})

    def _steps(self, depth: int) -> Sequence[tuple["WrittenValue", int | None]]:
        """Where to look next, and how many collections deep. None marks an answer."""
        if (alternatives := self._alternatives()) is not None:
            return [(value, depth) for value in alternatives]
        if depth == 0:
            return [(self, None)]
        match self.literal:
            case Tuple(items=items):
                return [(self.at(item), depth - 1) for item in items]
            case Object(items=entries):
                return [(self.at(entry.value), depth - 1) for entry in entries]
            case For(grouping=False) as loop:
                return [(self.at(loop.value, self.scope.inside_for(loop)), depth - 1)]
            case Call(name=name, arguments=arguments, expands=False) if name in _SAME_ITEMS:
                return [(self.at(argument), depth) for argument in arguments]
        return [(replace(self, is_part=True), None)]

    def _alternatives(self) -> list["WrittenValue"] | None:
        """The expressions that this one only chooses between or names."""
        match node := unwrapped(self.node):
            case nodes.Keyword(value=None):
                return []
            case nodes.Conditional():
                return [self.at(node.then), self.at(node.otherwise)]
            case Call(name="coalesce" | "try", expands=False):
                return [self.at(argument) for argument in node.arguments]
        found, scope = through_locals(node, self.scope)
        return None if found is node else [self.at(found, scope)]
