"""Gives a value its old shape again, for code that cannot be taught the new one.

`[acme_db.main, var.other]` becomes `[{ url = acme_db.main.links.url }, var.other]`.
"""

from collections.abc import Iterator
from contextlib import suppress

from ....hcl.edit import code
from ....hcl.edit.code import Code
from ....hcl.edit.loops import LoopVariables
from ..flow.kept import KEPT
from ..flow.traces import NULL, Selector, Trace, Traces, Wildcard, unique
from ..flow.views import (
    EVERYTHING,
    ChangedValue,
    Leaving,
    Names,
    Record,
    Unreadable,
    View,
    each,
    names_within,
)

_SAMPLE = code.variable("_")


def common_view(traces: Traces) -> View | None:
    """The view that can rebuild all of a value, if that is a resource or a collection of them."""
    held = [trace for trace in traces if trace.view is not NULL and not trace.is_derived]
    if not held or not all(trace.is_reshaped for trace in held):
        return None
    if any(trace.shadowed or trace.is_mocked for trace in held):
        return None
    path, *others = {trace.path for trace in held}
    if others or not {Wildcard.ITEM, Wildcard.KEY}.issuperset(path):
        return None
    if any(trace.is_empty and len(trace.path) == len(path) for trace in traces):
        return None
    views = {trace.view for trace in held}
    view, *rest = views if len(views) == 1 else {each.general or each for each in views}
    return None if rest else view


def rebuilt(value: Code, traces: Traces, view: View, names: Names) -> Code:
    path, source = next((t.path, t.source) for t in traces if t.source and t.is_reshaped)
    noun = source.type.rpartition("_")[2].removesuffix("s") or "item"
    may_be_null = {len(trace.path) for trace in traces if trace.view is NULL and not trace.is_empty}

    def at(depth: int, part: Code) -> Code:
        if depth == len(path):
            result = view.restored(part, names)
        elif path[depth] is Wildcard.ITEM:
            result = each(part, None, lambda element: at(depth + 1, element.code), name=noun)
        else:
            loop = LoopVariables(noun, "key")
            element = at(depth + 1, loop.value)
            result = part if element == loop.value else loop.to_map(part, loop.key, element)
        if depth in may_be_null and result != part:
            return code.conditional(code.binary(part, "==", code.NULL), code.NULL, result)
        return result

    result = at(0, value)
    if EVERYTHING not in names or view.leaving is not Leaving.WHOLE or result == value:
        return result
    return code.named(result, f"{source.name}_in_old_shape", KEPT)


def differs(view: View, names: Names) -> bool:
    """Whether any of these attributes is not what it was."""
    try:
        return view.restored(_SAMPLE, names) != _SAMPLE
    except Unreadable:
        return True


def still_changed(traces: Traces, names: Names) -> Traces:
    """The traces that a rebuild leaves: those of strings and numbers whose old value is lost.

    A resource that is rebuilt in full leaves none, since `incomplete-rebuild` names them.
    """
    return unique(
        Trace(view, trace.source, trace.path + path, is_carried=True, state=trace.state)
        for trace in traces
        if trace.source and not trace.is_derived and not (trace.is_whole and EVERYTHING in names)
        for path, view in _lost(trace.view, names)
    )


def _lost(view: View | None, names: Names) -> Iterator[tuple[tuple[Selector, ...], View]]:
    if isinstance(view, ChangedValue):
        yield from [((), view)] if view.exact is None else []
    elif isinstance(view, Record):
        for name in (name for name in view.reads if name in names or EVERYTHING in names):
            with suppress(Unreadable):
                found = _lost(view.attribute(_SAMPLE, name).view, names_within(names, name))
                yield from (((name, *path), each) for path, each in found)
    elif view:
        with suppress(Unreadable):
            found = _lost(view.item(_SAMPLE, code.number(0), 0).view, names)
            yield from (((Wildcard.ITEM, *path), each) for path, each in found)
