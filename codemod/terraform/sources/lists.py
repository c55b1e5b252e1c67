"""Finds the collection that a loop takes its order from."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Struct

from ...hcl.syntax.nodes import Call, Expression, For, Object, Tuple
from ..config.declarations import Declaration
from ..config.literals import literal_string, step_key, unwrapped
from ..config.scope import resolve
from .configuration import Instance
from .written import ReadPath, Written, follow, step_back

_KEEPING_ORDER = ("compact", "concat", "distinct", "flatten", "merge", "tolist", "tomap")
_SORTING = ("keys", "values", "toset")


class Collection(Struct, frozen=True):
    """A list that is written out, or else what stands where one was looked for."""

    written: Written
    sorted_at: Written | None  # The step at which it is a map or a set, which Terraform sorts.

    @property
    def sorted_as(self) -> str | None:
        return _sorted_as(self.sorted_at) if self.sorted_at else None

    @property
    def items(self) -> list[Expression]:
        node = unwrapped(self.written.node)
        return (
            node.items
            if isinstance(node, Tuple) and not (self.sorted_at or self.written.path)
            else []
        )


def collections(instance: Instance, starts: Iterable[Written]) -> list[Collection]:
    ends = (end for start in starts for end in follow(start, partial(_step_back, instance)))
    found = (each for end in ends for each in _lists_on_the_way(end))
    return list({each.written.node: each for each in found}.values())


def _step_back(instance: Instance, at: Written) -> list[Written] | None:
    match unwrapped(at.node):
        case Call(name=function, arguments=arguments) if function in _KEEPING_ORDER + _SORTING:
            return [Written(argument, at.scope, at.path) for argument in arguments]
        case For(key=None, collection=collection) if not at.path:
            return [Written(collection, at.scope)]
        case Tuple(items=items) if not at.path:  # Under `flatten`.
            return [Written(item, at.scope) for item in items if isinstance(item, For)] or None
    return step_back(at, instance)


def _lists_on_the_way(end: Written) -> Iterator[Collection]:
    unordered = [step for step in end.steps if _sorted_as(step)]
    yield Collection(end, unordered[-1] if unordered else None)
    for step in end.reader.steps if end.reader and not unordered else ():
        if isinstance(unwrapped(step.node), Tuple) and not step.path:
            yield Collection(step, None)


def _sorted_as(step: Written) -> str | None:
    node = unwrapped(step.node)
    if not step.path and (isinstance(node, Object) or (isinstance(node, For) and node.key)):
        return "map"
    if not step.path and isinstance(node, Call) and node.name == "toset":
        return "set"
    reader = step.reader and unwrapped(step.reader.node)
    if not step.path and isinstance(reader, Call) and reader.name in ("keys", "values"):
        return "map"
    reference = resolve(node, step.scope)
    if reference and reference.kind == "var" and (variable := reference.declaration(step.scope)):
        return _unordered_type(variable, (*map(step_key, reference.rest), *step.path))
    return None


def _unordered_type(variable: Declaration, path: ReadPath) -> str | None:
    """Whether its type has a "set" or a "map" at this path."""
    declared = variable.argument("type")
    kind = declared[1] if declared else None
    while isinstance(kind, Call) and kind.arguments:
        inner = kind.arguments[0]
        if kind.name == "optional":
            kind = inner
        elif not path:
            return kind.name if kind.name in ("set", "map") else None
        elif isinstance(inner, Object):
            kind = next((e.value for e in inner.items if literal_string(e.key) == path[0]), None)
            path = path[1:]
        else:
            kind, path = inner, path[1:]
    return None
