"""Rewrites one chain of steps, such as `.rules[0].port`, through the views of what it reads."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from ....hcl.edit import code
from ....hcl.edit.code import Code, Form, Precedence
from ....hcl.edit.quote import covered
from ....hcl.syntax.nodes import Expression, GetAttr, Index, Splat, Step
from ...config.literals import step_key
from ...config.scope import Scope
from ..flow.traces import (
    NULL,
    OTHER,
    Site,
    Trace,
    Traces,
    Wildcard,
    changing,
    inside,
    lies_in_list,
    selected,
    unique,
)
from ..flow.views import NoSuchAttribute, Reading, Single, Unreadable, View, each
from .draft import Draft
from .read_edit import ReadEdit, Value, stepped


class Chain(ReadEdit):
    """`guarded` says that `try` or `can` catches its errors.

    `free_levels` is for how many levels of lists in its result the order makes no difference.
    """

    def __init__(
        self,
        draft: Draft,
        node: Expression,
        scope: Scope,
        guarded: bool = False,
        free_levels: int = 0,
    ) -> None:
        super().__init__(draft, node, scope)
        self._free_levels = free_levels
        self._is_guarded = guarded
        self._may_fail = False  # Whether the steps so far may find nothing.

    def follow(self, value: Value, steps: Sequence[Step], start: int) -> Value:
        """Take the steps, which begin at the offset `start`."""
        editor = self._draft.editor(self._file)
        while steps:
            step, steps = steps[0], steps[1:]
            spelled, start = editor.quote_span(start, step.end), step.end
            if not isinstance(step, Splat):
                value = self._step(value, step, spelled, is_last=not steps)
                continue
            for_each = covered(step, steps)
            steps, start = steps[len(for_each) :], [step, *for_each][-1].end
            if steps and isinstance(steps[0], Index) and _is_regrouped(value):
                # `x.*.a[0]` is `x[0].a`, which needs no new list.
                index, steps, start = steps[0], steps[1:], steps[0].end
                element = self._step(value, index, editor.quote_span(index.start, start), False)
                value = self.follow(element, for_each, step.end)
            else:
                value = value if steps else self._in_any_order(value)
                self._free_levels -= (used := self._free_levels if steps else 1)
                value = self._splat(value, step, spelled, for_each, goes_on=bool(steps))
                self._free_levels += used
        return value

    def finish(self, value: Value) -> Traces:
        return super().finish(self._in_any_order(value))

    def attribute(self, value: Value, name: str) -> Value:
        def read(trace: Trace) -> Reading:
            reading = trace.view.at(self._node).attribute(value.code, name)
            if any(value.code.attr(hidden) in reading.code.walk() for hidden in trace.shadowed):
                self.give_up(
                    [trace], Unreadable("merge() replaces the attribute that now holds it")
                )
            return reading

        value = _generalised(value, name)
        return self._through(value, read, name, value.code.attr(name))

    def only(self, value: Value) -> Value | None:
        """The element of a list that is known to hold just one."""
        if len(value.traces) != 1 or not value.viewed:
            return None
        reading = value.traces[0].view.only(value.code)
        return Value(reading.code, stepped(value.traces[0], reading.view)) if reading else None

    def length(self, value: Value) -> Value | None:
        if len(value.traces) != 1 or not value.viewed:
            return None
        if (length := value.traces[0].view.length(value.code)) is None:
            return None
        self._sources += value.traces
        self._sites.need(value.traces, {})
        return Value(self._failing_alike(value.code, Reading(length)), ())

    def _in_any_order(self, value: Value) -> Value:
        if self._free_levels <= 0:
            return value
        traces = (t if t.path else replace(t, view=t.view.in_any_order()) for t in value.traces)
        return Value(value.code, tuple(traces))

    def _step(self, value: Value, step: GetAttr | Index, spelled: Code, is_last: bool) -> Value:
        key = step_key(step)
        if isinstance(key, str):
            plain, result = value.code.attr(key), self.attribute(value, key)
        else:
            assert isinstance(step, Index)
            index = self._draft.editor(self._file).quote(step.key)
            plain = value.code.index(index)
            read = partial(self._item, value.code, index, key, is_last)
            result = self._through(value, read, key, plain)
        # Where it starts as the plain step would, it keeps the user's spelling.
        if (more := result.code.steps_after(plain)) is None:
            return result
        pieces = (value.code.at_least(Precedence.TERM), *spelled.pieces)
        written = Code(pieces, form=Form.INDEX) if isinstance(step, Index) else plain
        return Value(more.after(written.with_pieces(pieces)), result.traces)

    def _item(self, value: Code, index: Code, key: int | None, is_last: bool, at: Trace) -> Reading:
        view = at.view
        if self._is_guarded and isinstance(view, Single) and view.optional:
            value = view.maybe_absent(value)
            if is_last:  # The old read failed when there was no element, and `try` relied on that.
                return Reading(code.call("element", value.splat(), index), view.element)
        if key is None and view.is_object:  # Any attribute may be the one.
            self._sites.need([at])
        return view.item(value, index, key)

    def _through(
        self, value: Value, read: Callable[[Trace], Reading], key: str | int | None, plain: Code
    ) -> Value:
        """Take one step with `read`. `plain` is its code for a value that does not change."""
        viewed = [trace for trace in value.viewed if key not in trace.shadowed]
        is_mixed = value.may_be_other_than(viewed)
        traces = list(selected(value.traces, key))
        traces += [Trace(OTHER, None)] if len(viewed) < len(value.viewed) else []
        results = [plain] if is_mixed or not viewed else []
        self._may_fail |= any(trace.view is NULL and not trace.path for trace in value.traces)
        for trace in viewed:
            self._sources.append(trace)
            if trace.site and isinstance(key, str):
                trace = replace(trace, site=Site(trace.site.node, (*trace.site.names, key)))
            self._sites.need([trace], {})
            try:
                reading = read(trace)
            except Unreadable as problem:
                # Among several values, the attribute may be meant for another.
                is_expected = self._is_guarded or len(value.traces) > 1
                if not (is_expected and isinstance(problem, NoSuchAttribute)):
                    self._unreadable(trace, problem)
                reading = Reading(plain)
            results.append(self._failing_alike(value.code, reading))
            traces += stepped(trace, reading.view) or [Trace(OTHER, None)]
        is_sure = viewed and (key == 0 or isinstance(key, str))
        self._may_fail |= not is_sure and not all(t.path[:1] == (key,) for t in value.traces)
        return Value(self._agreed(viewed, results), changing(unique(traces)))

    def _failing_alike(self, base: Code, reading: Reading) -> Code:
        """`try(x[0].shards, 0)` must still give 0 without an `x[0]`, though `shards` is now 1."""
        if not (self._is_guarded and self._may_fail) or reading.view:
            return reading.code
        parts = list(reading.code.walk())
        catches = any(part.form is Form.CALL and part.name == "try" for part in parts)
        if not catches and any(part in parts for part in _roots(base)):
            return reading.code
        exists = code.binary(code.call("length", base), ">", code.number(0))
        return code.conditional(exists, reading.code, code.NULL)

    def _splat(
        self, value: Value, step: Splat, spelled: Code, for_each: Sequence[Step], goes_on: bool
    ) -> Value:
        found: list[Trace] = []

        def read(traces: Callable[[View | None], Traces], element: Reading) -> Code:
            inner = self.follow(Value(element.code, traces(element.view)), for_each, step.end)
            settled = self.carry(inner, step)
            found.extend(settled.traces or [Trace(OTHER, None)])
            return settled.code

        viewed, results = value.viewed, []
        for trace in viewed:
            self._sources.append(trace)
            results.append(trace.view.mapped(value.code, partial(read, partial(stepped, trace))))
        if not viewed or value.may_be_other_than(viewed):
            rest = [
                t for t in value.traces if (t.path or not t.is_reshaped) and not lies_in_list(t)
            ]
            lone = [trace for trace in rest if trace.path or trace.view is not NULL]
            elements = unique([*lone, *selected(filter(lies_in_list, value.traces), None)])
            is_lone = any(not trace.is_derived for trace in rest) or not any(
                map(lies_in_list, value.traces)
            )
            results.append(each(value.code, None, partial(read, lambda _: elements), lone=is_lone))
        results = [result.splat() if result == value.code else result for result in results]
        result = _respelled(self._agreed(viewed, results), value.code, step, spelled, goes_on)
        return Value(result, changing(unique(inside(Wildcard.ITEM, found))))


def _generalised(value: Value, name: str) -> Value:
    """If the value is one of several resources whose views disagree, use one that suits all."""
    views = {trace.view for trace in value.viewed}
    if len(views) < 2:
        return value
    with suppress(Unreadable):
        if len({view.attribute(value.code, name).code for view in views}) > 1:
            traces = (
                replace(trace, view=trace.view.general or trace.view) for trace in value.traces
            )
            return Value(value.code, tuple(traces))
    return value


def _roots(value: Code) -> list[Code]:
    """The variables that code starts from, such as the type in a reference to a resource."""
    return [part for part in value.walk() if part.form is Form.VARIABLE]


def _is_regrouped(value: Value) -> bool:
    return bool(value.viewed) and all(trace.view.is_regrouped for trace in value.viewed)


def _respelled(result: Code, values: Code, step: Splat, spelled: Code, goes_on: bool) -> Code:
    """Keep the user's own splat wherever it still says the same."""
    if result.form is not Form.SPLAT or result.operands[0] != values:
        return result
    base, *_, steps = result.pieces
    if step.legacy and any(n.form in (Form.INDEX, Form.SPLAT) for n in result.operands[1].walk()):
        return result
    # A bracket ends a legacy splat without parentheses.
    precedence = Precedence.TERM if goes_on else Precedence.SPLAT
    return Code((base, *spelled.pieces, steps), precedence, result.form, result.name)
