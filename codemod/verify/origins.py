"""Follows a name back to where its value is written, for one instance of a resource."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ..hcl.syntax.nodes import Block, Expression, For, ForDirective, Index, Node, Step
from ..terraform.config.literals import literal_integer, literal_string, step_key, unwrapped
from ..terraform.config.scope import Reference, Scope, local_value, resolve
from .configuration import SourceSite

ReadPath = tuple[str | int | None, ...]  # None stands for any item.


class Written(NamedTuple):
    node: Expression
    scope: Scope
    path: ReadPath = ()  # To the part of it that is meant.


def definitions(site: SourceSite, reference: Reference, scope: Scope) -> list[Written]:
    """What a local, a variable, `each.value` or a loop's variable stands for."""
    path = tuple(_key(site, step, scope) for step in reference.rest)
    module, owner = scope.module, scope.owner
    match reference:
        case Reference(kind="local", names=(name,)) if found := local_value(module, name):
            return [Written(*found, path)]
        case Reference(kind="var", names=(name,)):
            call, variable = site.caller(module), reference.declaration(scope)
            if call and (given := call.argument(name)):
                return [Written(given[1], Scope(call.module, given[0], call), path)]
            if variable is None:
                return []
            places = [variable.argument("default")] if call else site.inputs.written(variable)
            return [Written(node, Scope(module, file), path) for file, node in filter(None, places)]
        case Reference(kind="each") if owner and (repeated := owner.argument("for_each")):
            file, node = repeated
            return [Written(node, Scope(module, file), (site.keys.get(owner), *path))]
        case Reference(kind="binding") if binding := reference.binding:
            return [Written(binding.collection, binding.scope, (None, *path))]
    return []


def origin(site: SourceSite, scope: Scope, node: Expression) -> Written:
    """Through plain locals and module arguments, as far as a variable of the root module."""
    found, seen = Written(unwrapped(node), scope), set()
    while found.node not in seen and (reference := resolve(found.node, found.scope)):
        seen.add(found.node)
        is_named = reference.kind in ("local", "var") and not reference.rest
        if not is_named or root_input(site, found) is not None:
            break
        for earlier in definitions(site, reference, found.scope):
            found = Written(unwrapped(earlier.node), earlier.scope)
    return found


def root_input(site: SourceSite, written: Written) -> str | None:
    """The name of the root module's variable, if the expression is just that."""
    reference = resolve(written.node, written.scope)
    if reference and reference.kind == "var" and not reference.rest:
        return None if site.caller(written.scope.module) else reference.names[0]
    return None


def scalar(site: SourceSite, scope: Scope, node: Expression) -> str | None:
    """A name or a whole number as text, if it is plain to see."""
    found = origin(site, scope, node)
    given = site.inputs.values.get(root_input(site, found) or "")
    if isinstance(given, str | int):
        return str(given)
    number = literal_integer(found.node)
    return literal_string(found.node) or (None if number is None else str(number))


def scope_at(site: SourceSite, scope: Scope, node: Node) -> Scope:
    """With the loops that enclose a node of the resource, or of a local beside it."""
    scope = replace(scope, owner=site.resource)
    for around in _ancestors(scope.file.document.body, node):
        if isinstance(around, For | ForDirective) and not _holds(around.collection, node):
            scope = scope.inside_for(around)
        elif isinstance(around, Block) and around.name == "dynamic":
            is_inside = any(_holds(content, node) for content in around.body.blocks("content"))
            scope = scope.inside_dynamic(around) if is_inside else scope
    return scope


def _ancestors(root: Node, node: Node) -> Iterator[Node]:
    for child in root.children():
        if child is not node and _holds(child, node):
            yield child
            yield from _ancestors(child, node)


def _holds(outer: Node, inner: Node) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _key(site: SourceSite, step: Step, scope: Scope) -> str | int | None:
    if (key := step_key(step)) is not None or not isinstance(step, Index):
        return key
    reference = resolve(unwrapped(step.key), scope)
    if reference and (reference.kind, *reference.names) in (("each", "key"), ("count", "index")):
        return site.keys.get(scope.owner) if scope.owner else None
    return scalar(site, scope, step.key)
