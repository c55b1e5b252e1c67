"""An expression in a resource, with what its text and the evaluator say about its shape."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from ..findings import Location
from ..hcl.syntax import nodes
from ..hcl.syntax.nodes import Call, Expression, Node
from ..terraform.config.literals import unwrapped
from ..terraform.config.scope import Scope
from ..terraform.sources.written import Written, follow, step_back
from ..terraform.values.evaluate import Evaluator
from ..terraform.values.known import Known


class Structure(Enum):
    PRIMITIVE = auto()
    SEQUENCE = auto()
    MAPPING = auto()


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


class WrittenValue(Struct, frozen=True):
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

    def at(self, node: Expression) -> "WrittenValue":
        return WrittenValue(node, self.scope, self.evaluator)

    def elements(self, depth: int = 0) -> Iterator["WrittenValue"]:
        """Each expression, other than null, that may lie inside this many collections."""
        if self.is_part:
            yield self
            return
        for end in follow(Written(self.node, self.scope, (None,) * depth), step_back):
            yield WrittenValue(end.node, end.scope, self.evaluator, is_part=bool(end.path))
