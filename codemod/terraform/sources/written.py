"""Follows an expression back to where its value is written.

    module "db" { size = local.sizes.prod }    locals { sizes = { prod = "M30" } }

From `var.size` in that module, the steps are `local.sizes.prod`, then the object with the path
`prod`, and then "M30".
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax.nodes import (
    Block,
    Call,
    Conditional,
    Expression,
    For,
    ForDirective,
    Index,
    Keyword,
    Node,
    Object,
    Step,
    Tuple,
)
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_integer, literal_string, step_key, unwrapped
from ..config.scope import Reference, Scope, local_value, resolve
from .configuration import Instance

ReadPath = tuple[str | int | None, ...]  # None stands for any item.
_SAME_ITEMS = ("concat", "distinct", "merge", "reverse", "setunion", "tolist", "tomap", "toset")


class Name(Struct, frozen=True):
    """A variable or a local, and the part of it that is meant."""

    value: Declaration | tuple[Declarations, str]
    path: ReadPath


class Written(Struct, frozen=True):
    node: Expression
    scope: Scope
    path: ReadPath = ()  # To the part of it that is meant.
    reader: "Written | None" = None  # The step before, which takes its value from this.

    @property
    def steps(self) -> Iterator["Written"]:
        """From this one to the expression that the search began with."""
        step: Written | None = self
        while step:
            yield step
            step = step.reader

    @property
    def names(self) -> Iterator[Name]:
        """The variables and locals that the value passes through, the nearest first."""
        for step in self.steps:
            if step.reader and (read := resolve(unwrapped(step.reader.node), step.reader.scope)):
                if read.kind == "local":
                    yield Name((step.reader.scope.module, read.names[0]), step.path)
                elif read.kind == "var" and (variable := read.declaration(step.reader.scope)):
                    yield Name(variable, step.path)


# Where a value comes from: nowhere if it is null, and None if it cannot be followed further.
StepBack = Callable[[Written], list[Written] | None]


def follow(start: Written, step: StepBack) -> Iterator[Written]:
    """Each expression at which the search ends. One with a path does not spell that part out."""
    pending, seen = [start], set()
    while pending:
        at = pending.pop()
        is_cycle = any(each.node is at.node for each in (at.reader.steps if at.reader else ()))
        if is_cycle or (at.node, at.path) in seen:
            continue
        seen.add((at.node, at.path))
        if (earlier := step(at)) is None:
            yield at
        pending += (replace(each, reader=at) for each in reversed(earlier or ()))


def step_back(at: Written, instance: Instance | None = None) -> list[Written] | None:
    """Without an instance, the only name that is followed is a whole local."""
    node, scope, path = unwrapped(at.node), at.scope, at.path
    if reference := resolve(node, scope):
        if not instance:
            is_local = reference.kind == "local" and not reference.rest
            found = local_value(scope.module, reference.names[0]) if is_local else None
            return [Written(*found, path)] if found else None
        is_key = reference.kind in ("binding", "each") and reference.names != ("value",)
        named = [] if is_key else definitions(instance, reference, scope)
        return [replace(each, path=each.path + path) for each in named] or None
    match node:
        case Keyword(value=None):
            return []
        case Conditional():
            return [Written(node.then, scope, path), Written(node.otherwise, scope, path)]
        case Call(name="coalesce" | "coalescelist" | "try", expands=False):
            return [Written(argument, scope, path) for argument in node.arguments]
        case Call(name="lookup", arguments=[value, key, *default]) if instance:
            found_in = Written(value, scope, (literal_string(key), *path))
            return [found_in, *(Written(each, scope, path) for each in default)]
        case Call(name=function, expands=False) if path and function in _SAME_ITEMS:
            return [Written(argument, scope, path) for argument in node.arguments]
        case For(grouping=False) if path:
            return [Written(node.value, scope.inside_for(node), path[1:])]
        case Tuple(items=items) if path:
            chosen = (item for index, item in enumerate(items) if path[0] in (None, index))
            return [Written(item, scope, path[1:]) for item in chosen]
        case Object(items=entries) if path:
            keyed = (each for each in entries if path[0] in (None, literal_string(each.key)))
            return [Written(entry.value, scope, path[1:]) for entry in keyed]
    return None


def definitions(instance: Instance, reference: Reference, scope: Scope) -> list[Written]:
    """What a local, a variable, `each.value` or a loop's variable stands for."""
    path = tuple(_key(instance, step, scope) for step in reference.rest)
    module, owner = scope.module, scope.owner
    match reference:
        case Reference(kind="local", names=(name,)) if found := local_value(module, name):
            return [Written(*found, path)]
        case Reference(kind="var", names=(name,)):
            call, variable = instance.caller(module), reference.declaration(scope)
            if call and (given := call.argument(name)):
                return [Written(given[1], Scope(call.module, given[0], call), path)]
            if variable is None:
                return []
            places = [variable.argument("default")] if call else instance.inputs.written(variable)
            return [Written(node, Scope(module, file), path) for file, node in filter(None, places)]
        case Reference(kind="each") if owner and (repeated := owner.argument("for_each")):
            file, node = repeated
            return [Written(node, Scope(module, file), (instance.keys.get(owner), *path))]
        case Reference(kind="binding") if binding := reference.binding:
            return [Written(binding.collection, binding.scope, (None, *path))]
    return []


def origin(instance: Instance, scope: Scope, node: Expression) -> Written:
    """Through plain locals and module arguments, as far as a variable of the root module."""
    found, seen = Written(unwrapped(node), scope), set()
    while found.node not in seen and (reference := resolve(found.node, found.scope)):
        seen.add(found.node)
        is_named = reference.kind in ("local", "var") and not reference.rest
        if not is_named or root_input(instance, found) is not None:
            break
        for earlier in definitions(instance, reference, found.scope):
            found = Written(unwrapped(earlier.node), earlier.scope)
    return found


def root_input(instance: Instance, written: Written) -> str | None:
    """The name of the root module's variable, if the expression is just that."""
    reference = resolve(written.node, written.scope)
    if reference and reference.kind == "var" and not reference.rest:
        return None if instance.caller(written.scope.module) else reference.names[0]
    return None


def scalar(instance: Instance, scope: Scope, node: Expression) -> str | None:
    """A name or a whole number as text, if it is plain to see."""
    found = origin(instance, scope, node)
    given = instance.inputs.values.get(root_input(instance, found) or "")
    if isinstance(given, str | int):
        return str(given)
    number = literal_integer(found.node)
    return literal_string(found.node) or (None if number is None else str(number))


def scope_at(instance: Instance, scope: Scope, node: Node) -> Scope:
    """With the loops that enclose a node of the resource, or of a local beside it."""
    scope = replace(scope, owner=instance.resource)
    for around in _ancestors(scope.file.document.body, node):
        if isinstance(around, For | ForDirective) and not _holds(around.collection, node):
            scope = scope.inside_for(around)
        elif isinstance(around, Block) and around.name == "dynamic":
            is_inside = any(_holds(content, node) for content in around.body.blocks("content"))
            scope = scope.inside_dynamic(around) if is_inside else scope
    return scope


def _ancestors(root: Node, node: Node) -> Iterator[Node]:
    children = root.children()
    after = bisect_right(children, node.start, key=lambda child: child.start)
    for child in children[max(after - 1, 0) : after]:
        if child is not node and _holds(child, node):
            yield child
            yield from _ancestors(child, node)


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _key(instance: Instance, step: Step, scope: Scope) -> str | int | None:
    if (key := step_key(step)) is not None or not isinstance(step, Index):
        return key
    reference = resolve(unwrapped(step.key), scope)
    if reference and (reference.kind, *reference.names) in (("each", "key"), ("count", "index")):
        return instance.keys.get(scope.owner) if scope.owner else None
    return scalar(instance, scope, step.key)
