"""The functions that need no context. Any that is not listed gives an unknown value."""

import json
import os
import re
from collections.abc import Callable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from .resolved import UNKNOWN, Missing, NotResolved, Resolved, from_plain, merged

Function = Callable[..., Resolved]


def on_plain(function: Callable[..., Any]) -> Function:
    """For a function that needs all of its arguments."""
    return lambda *arguments: from_plain(function(*(each.plain() for each in arguments)))


def on_strings(function: Callable[..., Any]) -> Function:
    return lambda *arguments: from_plain(function(*map(_string, arguments)))


def to_json(value: Resolved) -> str:
    def number(exact: Decimal) -> int | float:
        return int(exact) if exact == int(exact) else float(exact)

    return json.dumps(
        value.plain(), default=number, sort_keys=True, separators=(",", ":"), ensure_ascii=False
    )


def from_json(text: str) -> Resolved:
    return from_plain(json.loads(text.removeprefix("\ufeff"), parse_float=Decimal))


def _string(value: Resolved) -> str:
    if value.string is None:
        raise NotResolved
    return value.string


def _list(value: Resolved) -> list[Resolved]:
    if not isinstance(value.data, list):
        raise NotResolved
    return value.data


def _keys(value: Resolved) -> list[str]:
    if not isinstance(value.data, Mapping) or value.is_partial:
        raise NotResolved
    return sorted(value.data)


def _lookup(table: Resolved, key: Resolved, *default: Resolved) -> Resolved:
    name = _string(key)
    if name in table.members or name in _keys(table):
        return table.members[name]
    if not default:
        raise Missing
    return default[0]


def _flatten(value: Resolved) -> Iterator[Resolved]:
    for item in _list(value):
        yield from _flatten(item) if isinstance(item.data, list) or not item.is_known else [item]


def _format(text: Resolved, *arguments: Resolved) -> Resolved:
    rest = list(arguments)

    def filled(verb: re.Match[str]) -> str:
        if verb[1] not in ("%", "s", "d", "v"):
            raise NotResolved
        return "%" if verb[1] == "%" else _string(rest.pop(0))

    return Resolved(re.sub("%(.)", filled, _string(text)))


def _matches(pattern: str, text: str) -> list[Any]:
    compiled = re.compile(re.sub(r"\(\?<(?=\w)", "(?P<", _without_classes(pattern)))
    found = compiled.finditer(text)
    return [each.groupdict() or each.groups() or each[0] for each in found]


def _without_classes(pattern: str) -> str:
    if "[:" in pattern:  # Python would read `[[:alpha:]]` as something else.
        raise NotResolved
    return pattern


def _regex(pattern: str, text: str) -> Any:
    for found in _matches(pattern, text):
        return found
    raise Missing


def _replace(text: str, old: str, new: str) -> str:
    if len(old) < 2 or not old[0] == old[-1] == "/":
        return text.replace(old, new)
    template = re.sub(r"\$\{?(\w+)\}?", r"\\g<\1>", new.replace("\\", "\\\\"))
    return re.sub(_without_classes(old[1:-1]), template, text)


def _substr(text: str, offset: str, length: str) -> str:
    return text[int(offset) :][: int(length) if int(length) >= 0 else None]


def _yaml(text: Resolved) -> Resolved:
    from .yaml import read_yaml

    return read_yaml(text) if text.string is not None else UNKNOWN


FUNCTIONS: dict[str, Function] = {
    "basename": on_strings(lambda path: os.path.basename(path.rstrip("/")) or "/"),
    "coalesce": lambda *values: next((v for v in values if v.data not in (None, "")), UNKNOWN),
    "compact": on_plain(lambda items: [item for item in items if item not in (None, "")]),
    "concat": lambda *lists: Resolved([item for each in lists for item in _list(each)]),
    "contains": on_plain(lambda items, item: item in items),
    "dirname": on_strings(lambda path: os.path.normpath(os.path.dirname(path))),
    "distinct": on_plain(lambda items: [v for n, v in enumerate(items) if v not in items[:n]]),
    "element": lambda items, index: _list(items)[int(index.plain()) % len(_list(items))],
    "endswith": on_strings(str.endswith),
    "flatten": lambda value: Resolved(list(_flatten(value))),
    "format": _format,
    "index": on_plain(list.index),
    "join": lambda glue, items: Resolved(_string(glue).join(map(_string, _list(items)))),
    "jsondecode": on_strings(from_json),
    "jsonencode": lambda value: Resolved(to_json(value)),
    "keys": lambda table: from_plain(_keys(table)),
    "length": lambda value: from_plain(len(value.data) if not value.is_partial else UNKNOWN),
    "lookup": _lookup,
    "lower": on_strings(str.lower),
    "max": on_plain(lambda *numbers: max(map(Decimal, numbers))),
    "merge": merged,
    "min": on_plain(lambda *numbers: min(map(Decimal, numbers))),
    "regex": on_strings(_regex),
    "regexall": on_strings(_matches),
    "replace": on_strings(_replace),
    "reverse": lambda items: Resolved(_list(items)[::-1]),
    "slice": lambda items, start, end: Resolved(_list(items)[int(start.data) : int(end.data)]),
    "sort": lambda items: from_plain(sorted(map(_string, _list(items)))),
    "split": on_strings(lambda glue, text: text.split(glue)),
    "startswith": on_strings(str.startswith),
    "strcontains": on_strings(lambda text, part: part in text),
    "substr": on_strings(_substr),
    "tobool": on_strings({"true": True, "false": False}.__getitem__),
    "tolist": lambda items: Resolved(_list(items)),
    "tomap": lambda table: table,
    "tonumber": on_strings(Decimal),
    "toset": lambda items: Resolved(from_plain(sorted(set(items.plain()))).data, is_set=True),
    "tostring": on_strings(str),
    "trim": on_strings(str.strip),
    "trimprefix": on_strings(str.removeprefix),
    "trimspace": on_strings(str.strip),
    "trimsuffix": on_strings(str.removesuffix),
    "upper": on_strings(str.upper),
    "values": lambda table: Resolved([table.get(name) for name in _keys(table)]),
    "yamldecode": _yaml,
    "zipmap": lambda keys, values: Resolved(
        dict(zip(map(_string, _list(keys)), _list(values), strict=True))
    ),
}
