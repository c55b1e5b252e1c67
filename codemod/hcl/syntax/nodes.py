"""The syntax tree. A node holds a span of the source text, and never a copy of its layout.

A tree has no cycles, so the commonest nodes save the collector's header, with `gc=False`.
"""

from collections.abc import Iterator, Sequence

from msgspec import Struct


class Node(Struct, eq=False):
    """Covers `text[start:end]`, with no space or comment at either edge."""

    start: int
    end: int

    def children(self) -> Sequence["Node"]:
        return ()

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, in source order."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            yield node
            pending += node.children()[::-1]


class Comment(Node):
    """With its markers, and without the line ending."""

    text: str

    @property
    def ends_line(self) -> bool:
        return not self.text.startswith("/*")


class Expression(Node):
    pass


class Number(Expression, gc=False):
    text: str


class Keyword(Expression):
    """`true`, `false` or `null`."""

    value: bool | None


class Variable(Expression):
    name: str


class BareKey(Expression, gc=False):
    """An identifier that is a whole object key, and so names no variable."""

    name: str


class Text(Node, gc=False):
    """Literal template text, with escapes decoded. Strip markers and indents are not applied."""

    value: str


class Interpolation(Node):
    value: Expression

    def children(self) -> Sequence[Node]:
        return (self.value,)


class IfDirective(Node):
    condition: Expression
    then: list[Node]
    otherwise: list[Node]

    def children(self) -> Sequence[Node]:
        return (self.condition, *self.then, *self.otherwise)


class ForDirective(Node):
    key_name: str | None
    value_name: str
    collection: Expression
    parts: list[Node]

    def children(self) -> Sequence[Node]:
        return (self.collection, *self.parts)


class Template(Expression, gc=False):
    """A quoted string, or a heredoc without the line ending after its closing marker."""

    parts: list[Node]
    heredoc: bool

    def children(self) -> Sequence[Node]:
        return self.parts


class GetAttr(Node):
    """`.name`"""

    name: str


class Index(Node):
    """`[key]`, or the legacy `.0`."""

    key: Expression
    legacy: bool

    def children(self) -> Sequence[Node]:
        return (self.key,)


class Splat(Node):
    """`[*]` takes in every later step. The legacy `.*` stops at the first bracket."""

    legacy: bool


Step = GetAttr | Index | Splat


class Traversal(Expression):
    """A value and all the steps after it. The base is never itself a traversal."""

    base: Expression
    steps: list[Step]

    def children(self) -> Sequence[Node]:
        return (self.base, *self.steps)


class Call(Expression):
    name: str
    arguments: list[Expression]
    expands: bool

    def children(self) -> Sequence[Node]:
        return self.arguments


class Unary(Expression):
    operator: str
    operand: Expression

    def children(self) -> Sequence[Node]:
        return (self.operand,)


class Operation(Expression):
    """A whole chain of operators of one precedence, so that long chains stay shallow."""

    operands: list[Expression]
    operators: list[str]

    def children(self) -> Sequence[Node]:
        return self.operands


class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression

    def children(self) -> Sequence[Node]:
        return (self.condition, self.then, self.otherwise)


class Parentheses(Expression):
    inner: Expression

    def children(self) -> Sequence[Node]:
        return (self.inner,)


class Tuple(Expression):
    items: list[Expression]

    def children(self) -> Sequence[Node]:
        return self.items


class ObjectItem(Node, gc=False):
    key: Expression
    value: Expression

    def children(self) -> Sequence[Node]:
        return (self.key, self.value)


class Object(Expression):
    items: list[ObjectItem]

    def children(self) -> Sequence[Node]:
        return self.items


class For(Expression):
    """Makes an object if it has a `key`, and otherwise a tuple."""

    key_name: str | None
    value_name: str
    collection: Expression
    key: Expression | None
    value: Expression
    condition: Expression | None
    grouping: bool

    def children(self) -> Sequence[Node]:
        parts = (self.collection, self.key, self.value, self.condition)
        return [part for part in parts if part is not None]


class Attribute(Node):
    """The name stands at `start`."""

    name: str
    value: Expression

    def children(self) -> Sequence[Node]:
        return (self.value,)


class Label(Node):
    """The span includes any quotes; the value does not."""

    value: str


class Body(Node):
    """Spans from `{` to `}`, or the whole file."""

    items: list["Attribute | Block"]

    def children(self) -> Sequence[Node]:
        return self.items

    def attributes(self) -> list[Attribute]:
        return [item for item in self.items if isinstance(item, Attribute)]

    def attribute(self, name: str) -> Attribute | None:
        for item in self.items:
            if item.name == name and isinstance(item, Attribute):
                return item
        return None

    def blocks(self, *names: str) -> list["Block"]:
        """The blocks of these types, or of every type if none is given."""
        return [
            item
            for item in self.items
            if (not names or item.name in names) and isinstance(item, Block)
        ]


class Block(Node):
    """The name, which HCL calls the block's type, stands at `start`."""

    name: str
    labels: list[Label]
    body: Body

    def children(self) -> Sequence[Node]:
        return (self.body,)


Item = Attribute | Block
