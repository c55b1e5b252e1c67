"""The values in a plan or a state: paths into them, equality, and how a path is spelled."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import Enum
from typing import Any

# Attribute names, map keys and list indexes, from a resource down to one of its values.
ValuePath = tuple[str | int, ...]


class Pending(Enum):
    UNKNOWN = "(known after apply)"


def members(value: Any) -> list[tuple[str | int, Any]]:
    """What a list or an object holds, by index or name. Other values hold nothing."""
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []


def value_at(value: Any, path: ValuePath) -> Any:
    """None where the path leads nowhere."""
    for step in path:
        if isinstance(value, dict):
            value = value.get(step)
        elif isinstance(value, list) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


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


def at_every_index(value: Any, path: ValuePath, prefix: ValuePath = ()) -> Iterator[ValuePath]:
    """The path at every index of every list on the way."""
    if not path:
        yield prefix
    elif isinstance(path[0], str):
        yield from at_every_index(value_at(value, path[:1]), path[1:], (*prefix, path[0]))
    else:
        for index, item in members(value):
            yield from at_every_index(item, path[1:], (*prefix, index))


def without_indexes(path: ValuePath) -> tuple[str, ...]:
    return tuple(step for step in path if isinstance(step, str))


def spell_path(path: ValuePath) -> str:
    return "".join(map(_spell_step, path)).removeprefix(".")


def spell_paths(paths: Sequence[ValuePath]) -> str:
    """Many paths of one shape, in short: "the 6 paths `specs[0-2].{a,b}.size`"."""
    if len(paths) == 1 or len(set(map(len, paths))) > 1:
        return ", ".join(f"`{spell_path(path)}`" for path in paths)
    steps = [list(dict.fromkeys(column)) for column in zip(*paths, strict=True)]
    return f"the {len(paths)} paths `{''.join(map(_spell_steps, steps)).removeprefix('.')}`"


def _spell_steps(steps: list[Any]) -> str:
    if len(steps) == 1:
        return _spell_step(steps[0])
    if isinstance(steps[0], int):
        return f"[{min(steps)}-{max(steps)}]"
    return f".{{{','.join(steps)}}}"


def _spell_step(step: str | int) -> str:
    is_name = isinstance(step, str) and re.fullmatch(r"[A-Za-z_][\w-]*", step)
    return f".{step}" if is_name else f"[{json.dumps(step, ensure_ascii=False)}]"


def listed(texts: Sequence[str], most: int, separator: str = ", ") -> str:
    more = [f"and {len(texts) - most} more"] if len(texts) > most else []
    return separator.join([*texts[:most], *more])
