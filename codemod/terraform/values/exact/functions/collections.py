"""Functions on lists, sets and maps."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial, reduce
from itertools import combinations, product, starmap
from math import prod

from .....hcl.edit.width import width
from ..access import attribute
from ..convert import convert, list_of, map_of, set_of
from ..errors import EvaluationError, Inexact, check_count
from ..numbers import is_whole
from ..operators import binary, equal, required
from ..types import ANY, BOOL, MAPPINGS, NUMBER, STRING, Type, list_type, set_type, unified
from ..value import (
    FALSE,
    NULL,
    TRUE,
    SequenceValue,
    Value,
    null_of,
    number_of,
    object_of,
    string_of,
    tuple_of,
    unknown,
)
from .table import Anything, SetValue, function, structural

_MAX_RANGE = 1024  # Terraform's own limit.


# Any collection


@structural
def length(value: Value) -> int:
    if value.kind not in ("string", "list", "set", "tuple", *MAPPINGS):
        raise EvaluationError(f"{value.description} has no length")
    return width(value.data) if value.kind == "string" else len(value.data)


@function
def coalesce(first: Anything, *others: Anything) -> Value:
    options = (first, *others)
    type = _common_type([option.type for option in options])
    sensitive = tuple_of(options).has_sensitive
    for position, option in enumerate(options):
        value = convert(option, type)
        if not value.is_known:
            rest = (convert(each, type) for each in options[position:] if not each.is_null)
            return unknown("coalesce", *rest, type=type, may_be_null=False).marked(sensitive)
        if value.data not in (None, ""):
            return value.marked(sensitive)
    raise EvaluationError("every argument of `coalesce` is null or empty")


# Lists


@structural
def alltrue(flags: Value) -> Value:
    return _folded("&&", TRUE, flags)


@structural
def anytrue(flags: Value) -> Value:
    return _folded("||", FALSE, flags)


@structural
def chunklist(items: Value, size: int) -> Value:
    whole = _as_list(items)
    if size < 0:
        raise EvaluationError("the size of a chunk cannot be negative")
    size = size or len(whole.items) or 1
    starts = range(0, len(whole.items), size)
    return list_of((_like(whole, whole.items[n : n + size]) for n in starts), whole.type)


@function
def coalescelist(first: Anything, *others: Anything) -> Value:
    options = (first, *others)
    if not all(option.is_known for option in options):
        raise Inexact
    if any(option.kind not in ("list", "tuple") for option in options):
        raise EvaluationError("`coalescelist` takes only lists")
    for option in options:
        if option.items:
            return option.marked(tuple_of(options).has_sensitive)
    raise EvaluationError("every argument of `coalescelist` is empty")


@function
def compact(items: Value) -> list[str]:
    return [item.data for item in convert(items, list_type(STRING)).items if item.data]


@structural
def concat(first: Value, *others: Value) -> Value:
    lists = (first, *others)
    check_count(sum(len(_ordered(each)) for each in lists))
    if all(each.kind == "list" for each in lists) and (type := unified(e.type for e in lists)):
        return list_of((item for each in lists for item in convert(each, type).items), *type.parts)
    return tuple_of(item for each in lists for item in each.items)


@structural
def contains(items: Value, wanted: Anything) -> Value:
    if wanted.type == ANY:
        raise Inexact  # Releases of Terraform differ on a bare null.
    found = (equal(item, wanted) for item in _elements(items))
    return reduce(partial(binary, "||"), found, FALSE).marked(wanted.has_sensitive)


@structural
def distinct(items: Value) -> Value:
    whole = _as_list(items)
    kept = list(dict.fromkeys(whole.items))
    if not all(each.is_known for each in kept):  # Terraform could not count them in a plan.
        raise Inexact
    if not whole.is_wholly_known and not all(starmap(_told_apart, combinations(kept, 2))):
        raise Inexact
    return _like(whole, kept).marked(whole.has_sensitive)


def _told_apart(one: Value, other: Value) -> bool:
    """Whether they differ whatever their unknown parts are."""
    shared = one.members.keys() & other.members.keys()
    inside = (_told_apart(one.members[name], other.members[name]) for name in shared)
    return equal(one, other).data is False or any(inside)


@structural
def element(items: Value, position: int) -> Value:
    if not _ordered(items):
        raise EvaluationError("`element` needs a list that is not empty")
    if position < 0:
        raise Inexact  # Releases of Terraform differ.
    return items.items[position % len(items.items)]


@structural
def flatten(items: Value) -> Value:
    sensitive = False

    def flat(value: Value) -> Iterator[Value]:
        nonlocal sensitive
        sensitive |= value.sensitive
        for item in _elements(value):
            if (
                not item.is_known
                and item.kind in ("list", "set", "tuple", "any")
                and not item.members
            ):
                raise Inexact
            yield from flat(item) if item.is_sequence else [item]

    check_count(items.size)
    return tuple_of(flat(items)).marked(sensitive)


@function
def index(items: Value, wanted: Value) -> int:
    for position, item in enumerate(_ordered(items)):
        if equal(item, wanted).data:
            return position
    raise EvaluationError("the list has no such element")


@function
def matchkeys(items: Value, keys: Value, wanted: Value) -> Value:
    items, keys, wanted = map(_as_list, (items, keys, wanted))
    type = _common_type([keys.type, wanted.type])
    if len(items.items) != len(keys.items):
        raise EvaluationError("the lists have different lengths")
    chosen = set(convert(wanted, type).items)
    pairs = zip(convert(keys, type).items, items.items, strict=True)
    return _like(items, [item for key, item in pairs if key in chosen])


@structural
def one(items: Value) -> Value:
    if len(_elements(items)) > 1:
        raise EvaluationError("`one` needs a list of at most one element")
    if items.items:
        return items.items[0]
    return NULL if items.kind == "tuple" else null_of(items.type.parts[0])


@function
def range_(first: Decimal, second: Decimal | None = None, step: Decimal | None = None) -> Value:
    start, limit = (Decimal(0), first) if second is None else (first, second)
    step = Decimal(-1 if limit < start else 1) if step is None else step
    if limit != start and (not step or (step < 0) != (limit < start)):
        raise EvaluationError("the step of this range does not lead to its end")
    if all(map(is_whole, (start, limit, step))) and step and abs(limit - start) <= _MAX_RANGE:
        whole = range(int(start), int(limit), int(step))
        return SequenceValue("list", tuple(map(number_of, whole)), list_type(NUMBER))
    numbers, number = list[Value](), number_of(start)
    while number.data > limit if step < 0 else number.data < limit:
        if len(numbers) == _MAX_RANGE:
            raise EvaluationError(f"`range` gives at most {_MAX_RANGE} numbers")
        numbers.append(number)
        number = binary("+", number, number_of(step))
        if not number.is_known:
            raise Inexact
    return list_of(numbers, NUMBER)


@structural
def reverse(items: Value) -> Value:
    return _like(items, _elements(items)[::-1])


@structural
def slice_(items: Value, start: int, end: int) -> Value:
    if not 0 <= start <= end <= len(_ordered(items)):
        raise EvaluationError("the slice does not lie inside the list")
    return _like(items, items.items[start:end])


@function
def sort(texts: list[str]) -> list[str]:
    return sorted(texts)


# Sets


@function
def setintersection(first: Value, *others: Value) -> SetValue:
    return _combined(set.intersection, first, *others)


@function
def setsubtract(first: Value, second: Value) -> SetValue:
    return _combined(set.difference, first, second)


@function
def setunion(first: Value, *others: Value) -> SetValue:
    return _combined(set.union, first, *others)


@structural
def setproduct(first: Value, second: Value, *others: Value) -> Value:
    given = (first, second, *others)
    lists = [_as_list(each) for each in given]
    check_count(prod(len(each.items) for each in lists) * (len(lists) + 1))
    rows = map(tuple_of, product(*(each.items for each in lists)))
    row = Type("tuple", tuple(each.type.parts[0] for each in lists))
    return set_of(rows, row) if any(e.kind == "set" for e in given) else list_of(rows, row)


# Maps


@structural
def keys(table: Value) -> Value:
    names = [key for key, _ in _pairs(table)]
    return list_of(names, STRING) if table.kind == "map" else tuple_of(names)


@structural
def values(table: Value) -> Value:
    items = [value for _, value in _pairs(table)]
    return list_of(items, *table.type.parts) if table.kind == "map" else tuple_of(items)


@structural
def lookup(table: Anything, key: str, default: Anything | None = None) -> Value:
    if default is not None and table.kind == "map":
        default = convert(default, table.type.parts[0])
    if key in table.members or default is None:
        return attribute(table, key)
    if not table.is_known:
        raise Inexact
    if not table.is_mapping:
        raise EvaluationError(f"`lookup` needs a map, and this is {table.description}")
    return default.marked(table.sensitive)


@structural
def merge(*tables: Anything) -> Value:
    if any(table.kind not in (*MAPPINGS, "any") for table in tables):
        raise EvaluationError("`merge` takes only maps")
    members: dict[str, Value] = {}
    for table in tables:
        if not table.is_known:  # It may replace any earlier member.
            members = {k: unknown("lookup", table, string_of(k), v) for k, v in members.items()}
        members |= table.members
    if not all(table.is_known for table in tables):
        return unknown("merge", *tables, members=members, may_be_null=False)
    is_map = tables and all(t.kind == "map" and t.type == tables[0].type for t in tables)
    result = map_of(members, *tables[0].type.parts) if is_map else object_of(members)
    return result.marked(any(table.sensitive for table in tables))


@function
def transpose(table: Value) -> Value:
    found: dict[str, list[Value]] = {}
    for key, items in convert(table, Type("map", (list_type(STRING),))).pairs():
        for item in _elements(items):
            found.setdefault(required(item, STRING).data, []).append(key)
    return map_of({name: tuple_of(keys) for name, keys in found.items()}, list_type(STRING))


@structural
def zipmap(names: Value, items: Value) -> Value:
    names = convert(names, list_type(STRING))
    if len(names.items) != len(_ordered(items)):
        raise EvaluationError("the lists have different lengths")
    if not names.is_wholly_known:
        raise Inexact
    members = {required(k, STRING).data: v for k, v in zip(names.items, items.items, strict=True)}
    result = map_of(members, *items.type.parts) if items.kind == "list" else object_of(members)
    return result.marked(names.has_sensitive)


def _elements(value: Value) -> tuple[Value, ...]:
    if not value.is_sequence:
        raise EvaluationError(f"a list or a set is required, and this is {value.description}")
    return value.items


def _ordered(value: Value) -> tuple[Value, ...]:
    if value.kind not in ("list", "tuple"):
        raise EvaluationError(f"a list is required, and this is {value.description}")
    return value.items


def _pairs(value: Value) -> list[tuple[Value, Value]]:
    if not value.is_mapping:
        raise EvaluationError(f"a map is required, and this is {value.description}")
    return value.pairs()


def _as_list(value: Value) -> Value:
    return convert(value, list_type(ANY))


def _like(model: Value, items: Sequence[Value]) -> Value:
    """Some of the model's elements: a tuple if it is one, and otherwise a list."""
    if model.kind == "tuple":
        return tuple_of(items)
    return SequenceValue("list", tuple(items), list_type(model.type.parts[0]))


def _common_type(types: Sequence[Type]) -> Type:
    if type := unified(types):
        return type
    raise EvaluationError("the arguments have no common type")


def _folded(sign: str, start: Value, flags: Value) -> Value:
    items = convert(flags, list_type(BOOL)).items
    return reduce(partial(binary, sign), (FALSE if i.is_null else i for i in items), start)


def _combined(operation: Callable[..., set[Value]], *arguments: Value) -> Value:
    sets = [convert(each, set_type(ANY)) for each in arguments]
    typed = [each.type.parts[0] for each in sets if each.items or each.type.parts[0] != ANY]
    if ANY in typed:
        raise Inexact
    element = _common_type(typed or [ANY])
    return set_of(operation(*(set(convert(s, set_type(element)).items) for s in sets)), element)
