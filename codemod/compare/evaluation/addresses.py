"""Where an instance is in the state, and where `moved`, `removed` and `import` take it."""

import json
from collections.abc import Callable, Iterator

from msgspec import Struct

from ...hcl.syntax.nodes import Expression, GetAttr, Index, Node, Traversal, Variable

Key = str | int | None


class Step(Struct, frozen=True):
    name: str  # "module.db" or "some_type.name"
    key: Key = None

    @property
    def type(self) -> str:
        return self.name.rpartition(".")[0]

    def __str__(self) -> str:
        if self.key is None:
            return self.name
        return f"{self.name}[{json.dumps(self.key, ensure_ascii=False)}]"


Address = tuple[Step, ...]


def spelled(address: Address) -> str:
    return ".".join(map(str, address))


def without_keys(address: Address) -> Address:
    return tuple(Step(step.name) for step in address)


def parse(node: Node, key_of: Callable[[Expression], Key]) -> Address:
    if not (isinstance(node, Traversal) and isinstance(node.base, Variable)):
        return ()
    steps: list[Step] = []
    words = [] if node.base.name == "resource" else [node.base.name]
    for step in node.steps:
        if isinstance(step, GetAttr):
            words.append(step.name)
        elif isinstance(step, Index) and steps:
            steps[-1] = Step(steps[-1].name, key_of(step.key))
        if len(words) == 2 + (words[:1] == ["data"]):
            steps.append(Step(".".join(words)))
            words = []
    return tuple(steps)


def name_in(node: Node) -> str:
    """That of the resource or call which a reference starts with."""
    return next((step.name for step in parse(node, lambda _: None)), "")


class Moves:
    def __init__(self) -> None:
        self._by_source: dict[Address, list[tuple[Key, Address]]] = {}
        self._sources: dict[Address, Address] = {}

    def add(self, source: Address, target: Address) -> bool:
        """False if another move shares one end with it, which Terraform refuses."""
        found = self._by_source.setdefault((*source[:-1], Step(source[-1].name)), [])
        is_split = any(key == source[-1].key and other != target for key, other in found)
        found.append((source[-1].key, target))
        return self._sources.setdefault(target, source) == source and not is_split

    def chain(self, address: Address) -> Iterator[Address]:
        """The address itself, and each to which it is then moved."""
        seen = set()
        following: Address | None = address
        while following and following not in seen:
            seen.add(following)
            yield following
            following = next(self._targets(following), None)

    def _targets(self, address: Address) -> Iterator[Address]:
        for position in reversed(range(len(address))):
            name, key = address[position].name, address[position].key
            for moved_key, target in self._by_source.get((*address[:position], Step(name)), ()):
                if moved_key is None and target[-1].key is None:  # It takes every instance along.
                    yield *target[:-1], Step(target[-1].name, key), *address[position + 1 :]
                elif moved_key == key:
                    yield *target, *address[position + 1 :]
