"""The one way by which a value from the plan reaches a message."""

import json
from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from msgspec import Struct

from ..atlas.cluster.snapshot.model import TAGS
from ..terraform.dumps.plan import Plan, Transition
from ..terraform.dumps.values import (
    Pending,
    ValuePath,
    leaves,
    members,
    spell_path,
    value_at,
    without_indexes,
)
from ..unprinted import Unprinted
from .cluster.types import is_cluster

HIDDEN = "(sensitive value)"
_SHOWN_LENGTH = 80  # Of a string, list or object. Numbers are always whole.
_TELLING_LENGTH = 6  # A shorter secret turns up inside other strings by chance.


class Secrets(Unprinted, Struct, frozen=True):
    """What may not be printed of one resource or output.

    Terraform's own marks are not enough. A move across types drops those of the old value, a
    reordered list holds the same secret at another index, and a provider may copy one elsewhere.
    So a mark on either side hides every attribute of that name in the resource, and any marked
    string, number or map key is hidden throughout the plan.
    """

    texts: "_Texts"
    attributes: frozenset[tuple[str, ...]] = frozenset()

    @classmethod
    def of_plan(cls, plan: Plan) -> "Secrets":
        values = list(_marked_values(plan))
        texts = {text for value in values for _, leaf in leaves(value) if (text := _text(leaf))}
        keys = {key for value in values for key in _keys(value) if key}
        return cls(_Texts(texts | (keys - _attribute_names(plan))))

    def within(self, change: Transition) -> "Secrets":
        marks = change.sensitive_before | change.sensitive_after
        return Secrets(self.texts, frozenset(map(without_indexes, marks)))

    def public_part(self, path: ValuePath) -> ValuePath:
        """The keys and the length of a sensitive collection are secret too."""
        for length in range(len(path)):
            step = path[length]
            is_secret_key = isinstance(step, str) and self._tells(step)
            if without_indexes(path[:length]) in self.attributes or is_secret_key:
                return path[:length]
        return path

    def hides(self, path: ValuePath, value: Any) -> bool:
        if not (self.attributes or self.texts):
            return False
        name = without_indexes(path)[-1:]
        marked = any(attribute[-1:] == name for attribute in self.attributes)
        return marked or self.public_part(path) != path or self._tells(value)

    def hides_any(self, path: ValuePath, value: Any) -> bool:
        inner = (self.hides_any((*path, step), member) for step, member in members(value))
        return self.hides(path, value) or any(inner)

    def are_in(self, source: str) -> bool:
        return self._tells(source) or any(map(self._tells, source.split('"')))

    def show(self, path: ValuePath, value: Any) -> str:
        text = self._spell(path, value)
        is_long = len(text) > _SHOWN_LENGTH and isinstance(value, str | list | dict)
        return f"{text[:_SHOWN_LENGTH]}..." if is_long else text

    def show_change(self, path: ValuePath, before: Any, after: Any) -> str:
        """`path: before -> after`, as Terraform would write it."""
        values = f"{self.show(path, before)} -> {self.show(path, after)}"
        public = self.public_part(path)
        return f"`{spell_path(public)}`: {values}" if public else values

    def _spell(self, path: ValuePath, value: Any) -> str:
        if self.hides(path, value):
            return HIDDEN
        if isinstance(value, Pending):
            return value.value
        if isinstance(value, list):
            return f"[{', '.join(self._spell((*path, i), item) for i, item in enumerate(value))}]"
        if isinstance(value, dict):
            pairs = [
                f"{HIDDEN if self._tells(key) else key} = {self._spell((*path, key), member)}"
                for key, member in value.items()
            ]
            return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
        return str(value) if isinstance(value, Decimal) else json.dumps(value, ensure_ascii=False)

    def _tells(self, value: Any) -> bool:
        return self.texts.are_in(_text(value))


class _Texts:
    """Indexed by how they start, since a plan may have thousands, and as many values to check."""

    def __init__(self, texts: set[str]) -> None:
        self._all = texts
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for text in texts:
            if len(text) >= _TELLING_LENGTH:
                self._lengths[text[:_TELLING_LENGTH]].add(len(text))

    def __bool__(self) -> bool:
        return bool(self._all)

    def are_in(self, text: str) -> bool:
        starts = range(len(text) - _TELLING_LENGTH + 1) if self._lengths else ()
        return text in self._all or any(
            text[start : start + length] in self._all
            for start in starts
            for length in self._lengths.get(text[start : start + _TELLING_LENGTH], ())
        )


def _text(value: Any) -> str:
    """Terraform converts between numbers and their text, so either may give the other away."""
    return (
        str(value) if isinstance(value, str | int | Decimal) and not isinstance(value, bool) else ""
    )


def _keys(value: Any) -> Iterator[str]:
    for step, member in members(value):
        if isinstance(step, str):
            yield step
        yield from _keys(member)


def _attribute_names(plan: Plan) -> set[str]:
    """Names from the providers' schemas. They are no secret, though a sensitive object has them."""
    names: set[str] = set()
    for change in plan.resources:
        for name, value in (*members(change.before), *members(change.after)):
            names.add(str(name))
            if is_cluster(change) and name not in TAGS:
                names.update(_keys(value))
    return names


def _marked_values(plan: Plan) -> Iterator[Any]:
    yield from plan.sensitive_values
    # Not outputs: one that hands out a whole cluster as sensitive makes none of its settings so.
    for change in (*plan.resources, *plan.drift):
        for path in change.sensitive_before | change.sensitive_after:
            yield value_at(change.before, path)
            yield value_at(change.after, path)
