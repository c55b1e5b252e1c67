"""What a query finds: each step into a value, and each place where it is followed no further."""

from enum import Enum, auto

from msgspec import Struct

from ....findings import Location
from ....hcl.syntax.nodes import Expression, Node
from ...config.declarations import Declaration
from ...config.scope import Scope


class How(Enum):
    NAME = auto()  # x.a, x["a"], lookup(x, "a")
    INDEX = auto()  # x[0], x[i], lookup(x, key)
    POSITION = auto()  # A function that needs a list, such as element.
    SPLAT = auto()
    LOOP = auto()  # A loop, or a function that takes any collection.
    FLATTEN = auto()  # Through any number of lists, or none.


class Into(Enum):
    ARGUMENT = auto()
    OUTPUT = auto()  # Of a module whose readers were not all scanned.
    FUNCTION = auto()
    EXPRESSION = auto()  # An operator or a template.
    POSITION = auto()  # A list that was made from its elements is read by position.


class Read(Struct, frozen=True, eq=False):
    """One step into a resource, such as `.name`. The `[0]` that picks an instance is not one."""

    declaration: Declaration
    before: "Read | None"
    access: How
    key: str | int | None  # None if it is computed, or for every element.
    node: Node  # The step, the call, or the collection of the loop.
    expression: Expression  # The whole traversal or call.
    scope: Scope
    is_guarded: bool  # By `try`, `can`, the default of `lookup`, or `optional` in a type.
    is_shared: bool  # The same step may apply to another value.

    @property
    def steps(self) -> tuple["Read", ...]:
        return (*(self.before.steps if self.before else ()), self)

    @property
    def path(self) -> tuple[str | int | None, ...]:
        return tuple(step.key for step in self.steps)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(key for key in self.path if isinstance(key, str))

    @property
    def is_last(self) -> bool:
        """Whether the expression ends here, and hands the value on."""
        return self.node.end == self.expression.end

    @property
    def location(self) -> Location:
        return self.scope.file.locate(self.expression)


class Escape(Struct, frozen=True):
    """Where a value, or a collection that holds it, is followed no further."""

    declaration: Declaration
    read: Read | None  # None for the whole resource.
    into: Into
    node: Node
    scope: Scope

    @property
    def path(self) -> tuple[str | int | None, ...]:
        return self.read.path if self.read else ()

    @property
    def location(self) -> Location:
        return self.scope.file.locate(self.node)
