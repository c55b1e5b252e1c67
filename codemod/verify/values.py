"""Comparing and spelling the values in a plan."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ..terraform.dumps.plan import ValuePath, members


def same(one: Any, other: Any) -> bool:
    """Equality as Terraform has it. To Python, `True` is also 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[name], other[name]) for name in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and bool(one == other)


def changed_paths(before: Any, after: Any, path: ValuePath = ()) -> Iterator[ValuePath]:
    """The deepest places where two values differ."""
    if same(before, after):
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for name in {**before, **after}:
            yield from changed_paths(before.get(name), after.get(name), (*path, name))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, (old, new) in enumerate(zip(before, after, strict=True)):
            yield from changed_paths(old, new, (*path, index))
    else:
        yield path


def leaves(value: Any, path: ValuePath = ()) -> Iterator[tuple[ValuePath, Any]]:
    if not isinstance(value, dict | list):
        yield path, value
    for step, member in members(value):
        yield from leaves(member, (*path, step))


def without_indexes(path: ValuePath) -> tuple[str, ...]:
    return tuple(step for step in path if isinstance(step, str))


def spell_path(path: ValuePath) -> str:
    return "".join(map(_spell_step, path)).removeprefix(".")


def _spell_step(step: str | int) -> str:
    is_name = isinstance(step, str) and re.fullmatch(r"[A-Za-z_][\w-]*", step)
    return f".{step}" if is_name else f"[{json.dumps(step, ensure_ascii=False)}]"
