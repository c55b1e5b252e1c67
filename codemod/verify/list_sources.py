"""Finds the written list that a loop over zones or regions takes its order from."""

from collections.abc import Iterator
from typing import NamedTuple

from ..hcl.syntax.nodes import Block, Call, Conditional, Expression, For, Object, Tuple
from ..terraform.config.declarations import Declaration, Declarations
from ..terraform.config.literals import literal_string, unwrapped
from ..terraform.config.scope import Scope, resolve
from ..terraform.dumps.values import ValuePath
from .configuration import SourceSite
from .instances import PlannedInstance
from .origins import ReadPath, Written, definitions, scope_at

_KEEPING_ORDER = (
    "coalesce",
    "coalescelist",
    "compact",
    "concat",
    "distinct",
    "flatten",
    "merge",
    "tolist",
    "tomap",
    "try",
)


class Name(NamedTuple):
    """A variable or a local, and the part of it that is the list."""

    value: Declaration | tuple[Declarations, str]
    path: ReadPath


class ListSource(NamedTuple):
    node: Expression  # A tuple, or else what stands where one was looked for.
    scope: Scope
    name: Name | None  # The nearest by which other code can read it.


def list_sources(instance: PlannedInstance, path: ValuePath) -> list[ListSource]:
    site, trace = instance.tracer.site, instance.tracer.trace(path)
    values = [trace.value] if trace.value else []
    for block in (member for member in trace.members if isinstance(member, Block)):
        values += [each.value for each in block.body.attributes() if each.name == "for_each"]
    rest = tuple(None if isinstance(step, int) else step for step in trace.rest)
    starts = (Written(value, scope_at(site, trace.scope, value), rest) for value in values)
    return list(
        dict.fromkeys(found for start in starts for found in _follow(site, start, None, ()))
    )


def _follow(
    site: SourceSite, at: Written, name: Name | None, around: tuple[Expression, ...]
) -> Iterator[ListSource]:
    node, scope, path = unwrapped(at.node), at.scope, at.path
    if node in around:
        return
    earlier = _parts(node, scope, path)
    if reference := resolve(node, scope):
        found = definitions(site, reference, scope)
        earlier = [each._replace(path=each.path + path) for each in found]
        variable = reference.declaration(scope) if reference.kind == "var" else None
        if earlier and (variable or reference.kind == "local"):
            name = Name(variable or (scope.module, reference.names[0]), earlier[0].path)
        if variable and name and (kind := _unordered_type(variable, name.path)):
            yield ListSource(kind, scope, name)
            return
    if not path and (isinstance(node, Tuple) or not earlier):
        yield ListSource(node, scope, name)
    for each in earlier:
        yield from _follow(site, each, name, (*around, node))


def _parts(node: Expression, scope: Scope, path: ReadPath) -> list[Written]:
    """Those parts of an expression that the list at this path is taken from, in its order."""
    match node:
        case Conditional():
            return [Written(node.then, scope, path), Written(node.otherwise, scope, path)]
        case Call(name=function) if function in _KEEPING_ORDER:
            return [Written(argument, scope, path) for argument in node.arguments]
        case Call(name="lookup", arguments=[value, key, *_]):
            return [Written(value, scope, (literal_string(key), *path))]
        case For() if path:
            return [Written(node.value, scope.inside_for(node), path[1:])]
        case For(key=None):
            return [Written(node.collection, scope)]
        case Tuple(items=items) if path:
            chosen = (item for index, item in enumerate(items) if path[0] in (None, index))
            return [Written(item, scope, path[1:]) for item in chosen]
        case Tuple(items=items):  # Under `flatten`.
            return [Written(item, scope) for item in items if isinstance(item, For)]
        case Object(items=entries) if path:
            named = (each for each in entries if path[0] in (None, literal_string(each.key)))
            return [Written(entry.value, scope, path[1:]) for entry in named]
    return []


def _unordered_type(variable: Declaration, path: ReadPath) -> Call | None:
    """The `set(...)` or `map(...)` that its type has at this path."""
    declared = variable.argument("type")
    kind = declared[1] if declared else None
    while isinstance(kind, Call) and kind.arguments:
        inner = kind.arguments[0]
        if kind.name == "optional":
            kind = inner
        elif not path:
            return kind if kind.name in ("set", "map") else None
        elif isinstance(inner, Object):
            kind = next((e.value for e in inner.items if literal_string(e.key) == path[0]), None)
            path = path[1:]
        else:
            kind, path = inner, path[1:]
    return None
