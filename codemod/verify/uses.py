"""Where a name is read, and whether the order of the list that it holds matters there."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..hcl.nodes import (
    Attribute,
    Block,
    Call,
    For,
    ForDirective,
    Index,
    Node,
    Splat,
    Step,
    Traversal,
)
from ..terraform.config.declarations import Declarations
from ..terraform.config.literals import step_key
from ..terraform.config.module import SourceFile
from ..terraform.config.scope import Reference, Scope, resolve

_BLIND_TO_ORDER = {"alltrue", "anytrue", "contains", "length", "max", "min", "sort", "sum", "toset"}
_BY_POSITION = {"chunklist", "element", "index", "slice", "zipmap"}


@dataclass(frozen=True, eq=False)
class Use:
    scope: Scope
    ancestors: tuple[Node, ...]  # From the top-level block down.
    node: Traversal
    step: Step  # The one that names it.

    @property
    def steps(self) -> Sequence[Step]:
        """Those that read into it."""
        return self.node.steps[self.node.steps.index(self.step) + 1 :]

    @property
    def reference(self) -> Reference | None:
        return resolve(self.node, self.scope)

    @property
    def place(self) -> str:
        return where(self.scope.file, self.node)


class Uses:
    """Goes by names alone, so it may find too much, but never too little."""

    def __init__(self, modules: list[Declarations]) -> None:
        self.modules = modules

    @cached_property
    def _uses(self) -> dict[str | int | None, list[Use]]:
        found: dict[str | int | None, list[Use]] = defaultdict(list)
        for module in self.modules:
            for file in module.source.files:
                for block in file.document.body.blocks():
                    owner = module.find(block.name, *(label.value for label in block.labels))
                    for use in _uses(Scope(module, file, owner), block):
                        found[step_key(use.step)].append(use)
        return found

    def of(self, name: str) -> list[Use]:
        return self._uses[name]

    def by_position(self, use: Use) -> Use | None:
        """Where the whole list, or one made from it, ends up being read by position."""
        if use.steps and not isinstance(use.steps[0], Splat):
            return None
        pending, seen = [use], set()
        while pending:
            use = pending.pop()
            flow = True if _is_indexed(use.steps) else _flow(use)
            if flow is True:
                return use
            if flow and flow not in seen:
                seen.add(flow)
                pending += self.of(flow)
        return None


def where(file: SourceFile, node: Node) -> str:
    return f"{file.path.name}:{file.locate(node).line}"


def _uses(scope: Scope, block: Block) -> Iterator[Use]:
    pending: list[tuple[Node, tuple[Node, ...], Scope]] = [(block, (), scope)]
    while pending:
        node, ancestors, scope = pending.pop()
        if isinstance(node, Attribute) and node.name == "ignore_changes":
            continue  # Paths, not references.
        if isinstance(node, Traversal):
            yield from (Use(scope, ancestors, node, step) for step in node.steps)
        inner, outside = scope, None
        if isinstance(node, For | ForDirective):
            inner, outside = scope.inside_for(node), node.collection
        elif isinstance(node, Block) and node.name == "dynamic":
            inner, outside = scope.inside_dynamic(node), None
        for child in reversed(node.children()):
            pending.append((child, (*ancestors, node), scope if child is outside else inner))


def _is_indexed(steps: Sequence[Step]) -> bool:
    """After `[*]` every step applies to each item. After `.*`, a bracket applies to the list."""
    for step in steps:
        if isinstance(step, Splat) and not step.legacy:
            return False
        is_inside = isinstance(step, Index) and step.legacy and isinstance(steps[0], Splat)
        if not is_inside and isinstance(step, Index) and not isinstance(step_key(step), str):
            return True
    return False


def _flow(use: Use) -> bool | str:
    """Whether the expressions around it pick by position, or else the name that it goes on as."""
    child: Node = use.node
    for parent in reversed(use.ancestors):
        match parent:
            case Call(name=name) if name in _BLIND_TO_ORDER | _BY_POSITION:
                return name in _BY_POSITION
            case Traversal() if _is_indexed(parent.steps):
                return True
            case For() | ForDirective() if child is parent.collection and parent.key_name:
                return True
            case For() if child is parent.collection and (parent.key or parent.condition):
                return False  # It picks by content.
            case Attribute(name=name):
                match use.ancestors[0]:
                    case Block(name="output", labels=[label]):
                        return label.value
                    case Block(name="locals" | "module"):
                        return name
                return False
        child = parent
    return False
