"""Which breaks an argument runs into, by being written as it is or by being left out."""

from collections.abc import Callable

from ..findings import Kind
from ..hcl.syntax.nodes import Tuple
from ..terraform.dumps.schema import Category
from ..terraform.dumps.schema_field import SchemaField
from .arguments import Argument
from .findings import (
    ATTRIBUTE_TO_BLOCK,
    BLOCK_TO_ATTRIBUTE,
    FIELD_NOT_COMPUTED,
    FIELD_READ_ONLY,
    FIELD_REMOVED,
    FIELD_REQUIRED,
    ITEM_LIMITS,
    NESTING_CHANGED,
    NEWLY_DEPRECATED,
    OMITTED_BLOCK,
    ORDER_MATTERS,
    POSSIBLE_BREAK,
    TYPE_CHANGED,
)
from .fit import Fit, fit
from .judge import Break


def argument_hit(found: Break, argument: Argument) -> Kind | None:
    """The kind to report it under: its own, or a milder one if it may not apply."""
    if found.kind in _WHEN:
        return found.kind if _WHEN[found.kind](argument) else None
    old, new = found.pair.old, found.pair.new
    if not (old and new and argument.is_set):
        return None
    if found.kind is ITEM_LIMITS:
        return _as_kind(_within_limits(argument, new), found)
    if found.kind in (TYPE_CHANGED, NESTING_CHANGED):
        verdict = _fits(argument, old, new)
        if verdict is Fit.YES and _gains_order(argument, old, new):
            return ORDER_MATTERS
        return _as_kind(verdict, found)
    return None


def _is_planned(argument: Argument) -> bool:
    return argument.pair.category is Category.RESOURCE


def _was_filled_in(argument: Argument) -> bool:
    return _is_planned(argument) and not argument.is_set


_WHEN: dict[Kind, Callable[[Argument], bool]] = {
    FIELD_REMOVED: lambda argument: argument.is_written,
    FIELD_REQUIRED: lambda argument: not argument.is_set,
    FIELD_READ_ONLY: lambda argument: argument.is_set,
    FIELD_NOT_COMPUTED: _was_filled_in,
    BLOCK_TO_ATTRIBUTE: lambda argument: bool(argument.blocks),
    ATTRIBUTE_TO_BLOCK: lambda argument: argument.value is not None,
    OMITTED_BLOCK: _was_filled_in,
    NEWLY_DEPRECATED: lambda argument: argument.is_set,
}


def _as_kind(verdict: Fit, found: Break) -> Kind | None:
    return {Fit.NO: found.kind, Fit.MAYBE: POSSIBLE_BREAK}.get(verdict)


def _fits(argument: Argument, old: SchemaField, new: SchemaField) -> Fit:
    if argument.value:
        return fit(argument.value, old, new) if new.as_attribute else Fit.YES
    # Blocks look the same in every nesting but a map, where they have a label.
    if new.as_block and ("map" in old.collections) != ("map" in new.collections):
        labelled = len(argument.blocks[0].labels) > 0
        if argument.blocks[0].name == "dynamic":
            labelled = argument.blocks[0].body.attribute("labels") is not None
        return Fit.YES if labelled == ("map" in new.collections) else Fit.NO
    return Fit.YES


def _gains_order(argument: Argument, old: SchemaField, new: SchemaField) -> bool:
    if not (_is_planned(argument) and old.collections == ("set",) and new.collections == ("list",)):
        return False
    _, most = count_items(argument)
    return new.max_items != 1 and (most is None or most > 1)


def _within_limits(argument: Argument, new: SchemaField) -> Fit:
    if argument.value and not new.collections:
        return Fit.YES  # A collection in place of an object is a matter of nesting.
    least, most = count_items(argument)
    if new.max_items is not None and least > new.max_items:
        return Fit.NO
    if most is not None and most < new.min_items:
        return Fit.NO
    may_exceed = new.max_items is not None and (most is None or most > new.max_items)
    return Fit.MAYBE if may_exceed or least < new.min_items else Fit.YES


def count_items(argument: Argument) -> tuple[int, int | None]:
    """The least and the most that there can be."""
    if argument.value:
        node = argument.value.node
        return (len(node.items), len(node.items)) if isinstance(node, Tuple) else (0, None)
    static = sum(block.name != "dynamic" for block in argument.blocks)
    return static, static if static == len(argument.blocks) else None
