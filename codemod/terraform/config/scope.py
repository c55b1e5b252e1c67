"""What the names in an expression refer to."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax.literals import is_identifier
from ...hcl.syntax.nodes import (
    Attribute,
    Block,
    Body,
    Expression,
    For,
    ForDirective,
    Node,
    Step,
    Traversal,
    Variable,
)
from .declarations import Declaration, Declarations
from .literals import literal_string, step_key, unwrapped
from .module import SourceFile


class Binding(Struct, frozen=True, eq=False):
    """A loop variable. An iterator is an object that holds both the key and the value.

    The variables of a template are each a member of the object that it is given.
    """

    role: Literal["key", "value", "iterator", "member"]
    collection: Expression
    scope: "Scope"
    dynamic: Block | None = None


class Scope(Struct, frozen=True, eq=False):
    module: Declarations
    file: SourceFile
    owner: Declaration | None = None  # What `self`, `each` and `count` belong to.
    bindings: Mapping[str, Binding] = {}

    def inside_for(self, node: For | ForDirective) -> "Scope":
        bound = {node.value_name: Binding("value", node.collection, self)}
        if node.key_name:
            bound[node.key_name] = Binding("key", node.collection, self)
        return replace(self, bindings={**self.bindings, **bound})

    def inside_dynamic(self, block: Block) -> "Scope":
        for_each = block.body.attribute("for_each")
        if for_each is None or not block.labels:
            return self
        bound = Binding("iterator", for_each.value, self, block)
        return replace(self, bindings={**self.bindings, iterator_name(block): bound})

    def attributes(self, body: Body) -> Iterator[tuple[Attribute, "Scope", tuple[str, ...]]]:
        """Every argument at any depth, with its scope and the names of the blocks around it."""
        for item in body.items:
            if isinstance(item, Attribute):
                yield item, self, ()
            elif item.name == "dynamic" and item.labels:
                if for_each := item.body.attribute("for_each"):
                    yield for_each, self, (item.labels[0].value, "dynamic")
                for content in item.body.blocks("content"):
                    for found, scope, path in self.inside_dynamic(item).attributes(content.body):
                        yield found, scope, (item.labels[0].value, *path)
            else:
                for found, scope, path in self.attributes(item.body):
                    yield found, scope, (item.name, *path)


class Reference(Struct, frozen=True):
    """The start of a traversal, such as `var.size`, and the steps that read into it."""

    kind: str  # "binding", "resource", "data", "self", or the first word: "var", "local", ...
    names: tuple[str, ...]
    head: Sequence[Step]
    rest: Sequence[Step]
    binding: Binding | None = None

    def declaration(self, scope: Scope) -> Declaration | None:
        if self.kind == "self":
            return scope.owner
        return scope.module.find("variable" if self.kind == "var" else self.kind, *self.names)


_NAMES_AFTER = {
    **dict.fromkeys(("var", "local", "module", "each", "count", "path", "terraform"), 1),
    **dict.fromkeys(("resource", "data", "ephemeral"), 2),
    "self": 0,
}


def resolve(node: Expression, scope: Scope) -> Reference | None:
    base, steps = (node.base, node.steps) if isinstance(node, Traversal) else (node, [])
    if not isinstance(base, Variable):
        return None
    binding = scope.bindings.get(base.name)
    if binding is not None:
        first = step_key(steps[0]) if steps and binding.role == "iterator" else None
        if first in ("key", "value"):
            return Reference("binding", (str(first),), steps[:1], steps[1:], binding)
        role = {"iterator": "pair", "member": base.name}.get(binding.role, binding.role)
        return Reference("binding", (role,), [], steps, binding)
    if scope.module.source.is_terragrunt and (dependency := _dependency(base, steps)):
        return dependency
    count = _NAMES_AFTER.get(base.name, 1)
    names = tuple(name for step in steps[:count] if isinstance(name := step_key(step), str))
    if len(names) < count:
        return None
    if base.name in _NAMES_AFTER or (base.name in ("output", "run") and scope.file.is_test):
        return Reference(base.name, names, steps[:count], steps[count:])
    return Reference("resource", (base.name, *names), steps[:count], steps[count:])


def _dependency(base: Variable, steps: Sequence[Step]) -> Reference | None:
    """`dependency.db`, also from another file, as in `include.root.dependency.db`."""
    keys = [base.name, *map(step_key, steps[:3])]
    start = 2 if base.name in ("include", "local") else 0
    if keys[start : start + 1] != ["dependency"]:
        return None
    names = tuple(name for name in keys[start + 1 : start + 2] if isinstance(name, str))
    return Reference("dependency", names, steps[: start + len(names)], steps[start + len(names) :])


def references(node: Expression, scope: Scope) -> Iterator[tuple[Expression, Reference]]:
    """Every reference in an expression, each resolved in the scope where it stands."""
    pending: list[tuple[Node, Scope]] = [(node, scope)]
    while pending:
        found, scope = pending.pop()
        if isinstance(found, Traversal | Variable) and (reference := resolve(found, scope)):
            yield found, reference
            pending += [(step, scope) for step in reference.rest]
        elif isinstance(found, For | ForDirective):
            inner = scope.inside_for(found)
            pending += [(c, scope if c is found.collection else inner) for c in found.children()]
        else:
            pending += [(child, scope) for child in found.children()]


def local_value(module: Declarations, name: str) -> tuple[Expression, Scope] | None:
    """The definition in force, which is the last: an override replaces what it overrides."""
    for file, attribute in reversed(module.locals.get(name, ())):
        return attribute.value, Scope(module, file)
    return None


def through_locals(node: Expression, scope: Scope) -> tuple[Expression, Scope]:
    """What an expression stands for, where it only names a local."""
    seen = set()
    while (node := unwrapped(node)) not in seen:
        seen.add(node)
        reference = resolve(node, scope)
        if reference and reference.kind == "local" and not reference.rest:
            node, scope = local_value(scope.module, reference.names[0]) or (node, scope)
    return node, scope


def field_name(item: Attribute | Block) -> str:
    """What an item sets. A dynamic block names that in its label."""
    if isinstance(item, Block) and item.name == "dynamic" and item.labels:
        return item.labels[0].value
    return item.name


def contents(block: Block) -> list[Block]:
    """The block that holds the arguments: itself, unless it is dynamic."""
    return block.body.blocks("content") if block.name == "dynamic" else [block]


def iterator_name(dynamic: Block) -> str:
    iterator = dynamic.body.attribute("iterator")
    if iterator is None:
        return dynamic.labels[0].value
    name = iterator.value.name if isinstance(iterator.value, Variable) else None
    name = name or literal_string(iterator.value) or ""
    return name if is_identifier(name) else dynamic.labels[0].value
