"""Rewrites one chain of steps, such as `.rules[0].port`, through the views of what it reads."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...hcl import code
from ...hcl.code import Code, Precedence, Slot, join
from ...hcl.nodes import Expression, GetAttr, Index, Node, Splat, Step
from ..config.literals import step_key
from ..config.refusal import INVALID_INPUT, UNSUPPORTED_READ
from ..config.scope import Scope, covered_by
from .draft import Draft
from .traces import Trace, Traces, Wildcard, inside, is_list, selected, unique, unlisted
from .views import Caveat, Leaving, NoSuchAttribute, Reading, Single, Unreadable, View, each


class Value(NamedTuple):
    code: Code
    traces: Traces

    @property
    def viewed(self) -> list[Trace]:
        """The traces of the value itself, and not of something inside it."""
        return [trace for trace in self.traces if not trace.path and not trace.is_plain_value]


class Chain:
    """The work on one expression. `is_guarded` says that `try` or `can` catches its errors."""

    def __init__(self, draft: Draft, node: Expression, scope: Scope, guarded: bool = False) -> None:
        self._draft, self._sites, self._node, self._file = draft, draft.sites, node, scope.file
        self._is_guarded = guarded
        self._editor = draft.editor(scope.file)
        self._sources: list[Trace] = []

    def follow(self, value: Value, steps: Sequence[Step], start: int) -> Value:
        """Take the steps, which begin at the offset `start`."""
        position = 0
        while position < len(steps):
            step = steps[position]
            spelled = self._editor.quote_span(start, step.end)
            taken = 1
            if isinstance(step, Splat):
                covered = covered_by(step, steps[position + 1 :])
                taken += len(covered)
                after = next(iter(steps[position + taken :]), None)
                if isinstance(after, Index) and _is_rebuilt(value):
                    # `x.*.a[0]` is `x[0].a`, which needs no new list.
                    spelled = self._editor.quote_span(after.start, after.end)
                    value = self.follow(self._step(value, after, spelled, False), covered, step.end)
                    taken += 1
                else:
                    value = self._splat(value, step, spelled, covered)
                    if after and _ends_in_splat(value.code, spelled):
                        value = Value(Code(value.code.parts), value.traces)
            else:
                value = self._step(value, step, spelled, is_last=step is steps[-1])
            position += taken
            start = steps[position - 1].end
        return value

    def attribute(self, value: Value, name: str, spelled: Code | None = None) -> Value:
        def read(trace: Trace) -> Reading:
            if name in trace.shadowed:
                return Reading(value.code.attr(name))
            if trace.site:
                self._sites.read(trace.site, name)
            return trace.view.at(self._node).attribute(value.code, name)

        value = _generalised(value, name)
        return self._through(value, read, name, value.code.attr(name), spelled)

    def only(self, value: Value) -> Value | None:
        """The element of a list that is known to hold just one."""
        if len(value.traces) != 1 or not value.viewed:
            return None
        reading = value.traces[0].view.only(value.code)
        return reading and Value(reading.code, _now(value.traces[0], reading.view))

    def settle(self, value: Value, at: Node) -> Value:
        """Bring the value into a form that the expression around it can take over."""
        result, traces = value.code, []
        for trace in value.traces:
            self._sources.append(trace)
            if trace.path or trace.site or not trace.source:
                traces.append(trace)
                continue
            has_choice = trace.view.leaving in (Leaving.RESTORE, Leaving.TRACE)
            site = at if has_choice else None
            try:
                if site and site in self._sites.restored:
                    result = trace.view.restored(value.code, self._sites.restored[site])
                    continue
                result, view = trace.view.carried(value.code)
            except Unreadable as problem:
                self._refuse([trace], problem)
                continue
            traces += [unlisted(replace(each, site=site)) for each in _now(trace, view)]
        return Value(result, unique(traces))

    def finish(self, value: Value) -> Traces:
        value = self.settle(value, self._node)
        self.write(value)
        return value.traces

    def write(self, value: Value) -> None:
        """Put the code in place of the expression, and collect the notes that it carries."""
        notes = [p.owner for p in value.code.parts if isinstance(p, Slot) and p.role == "note"]
        parts = (p for p in value.code.parts if not (isinstance(p, Slot) and p.role == "note"))
        result = Code(tuple(parts), value.code.precedence)
        is_changed = result.text != self._editor.quote(self._node).text
        if not notes and not is_changed:
            return
        where = self._file.locate(self._node)
        for source in dict.fromkeys(trace.source for trace in self._sources if trace.source):
            for note in notes:
                self._draft.notes.setdefault(source, []).append((where, note))
                if isinstance(note, Caveat):
                    self._draft.report(source, note.kind.at(where, note.message))
            if is_changed:
                self._draft.edit(source, self._file, where)
        if is_changed:
            self._editor.replace(self._node, result)

    def restore(self, value: Value, view: View, names: Sequence[str]) -> Code:
        self._sources += value.traces
        try:
            return view.restored(value.code, names)
        except Unreadable as problem:
            self._refuse(value.traces, problem)
            return value.code

    def _step(self, value: Value, step: GetAttr | Index, spelled: Code, is_last: bool) -> Value:
        key = step_key(step)
        if isinstance(key, str):
            return self.attribute(value, key, spelled)
        assert isinstance(step, Index)
        index = self._editor.quote(step.key)

        def read(trace: Trace) -> Reading:
            view = trace.view
            if is_last and self._is_guarded and isinstance(view, Single) and view.optional:
                # The old read failed when there was no element, and `try` relied on that.
                return Reading(code.call("element", value.code.splat(), index), view.element)
            return view.item(value.code, index, key)

        return self._through(value, read, key, value.code.index(index), spelled)

    def _through(
        self,
        value: Value,
        read: Callable[[Trace], Reading],
        key: str | int | None,
        plain: Code,
        spelled: Code | None,
    ) -> Value:
        """One step. Where it comes out as the `plain` one, it keeps the user's spelling."""
        traces = list(selected(value.traces, key))
        results = [plain] if not value.viewed else []
        for trace in value.viewed:
            self._sources.append(trace)
            try:
                reading = read(trace)
            except Unreadable as problem:
                if not (self._is_guarded and isinstance(problem, NoSuchAttribute)):
                    self._refuse([trace], problem)
                reading = Reading(plain)
            results.append(reading.code)
            traces += _now(trace, reading.view)
        result = self._agreed(value, results)
        if spelled and result.parts[: len(plain.parts)] == plain.parts:
            more = result.parts[len(plain.parts) :]
            base = value.code.at_least(Precedence.TERM)
            result = join(base, spelled, *more, precedence=result.precedence)
        return Value(result, unique(traces))

    def _splat(self, value: Value, step: Splat, spelled: Code, covered: Sequence[Step]) -> Value:
        found: list[Trace] = []

        def mapper(traces: Callable[[View | None], Traces]) -> Callable[[Reading], Code]:
            def read(element: Reading) -> Code:
                inner = self.follow(Value(element.code, traces(element.view)), covered, step.end)
                settled = self.settle(inner, step)
                found.extend(settled.traces)
                return settled.code

            return read

        results = []
        for trace in value.viewed:
            self._sources.append(trace)
            read = mapper(partial(_now, trace, site=trace.site))
            results.append(trace.view.mapped(value.code, read))
        if not results:
            is_lone = not any(is_list(trace) for trace in value.traces)
            elements = value.traces if is_lone else selected(value.traces, None)
            results.append(each(value.code, None, mapper(lambda _: elements), lone=is_lone))
        result = _respelled(self._agreed(value, results), value.code, step, spelled)
        return Value(result, unique(inside(Wildcard.ITEM, found)))

    def _agreed(self, value: Value, results: list[Code]) -> Code:
        if len({result.text for result in results}) > 1:
            reason = "this may be one of several values, which are not read alike afterwards"
            restorable = [trace for trace in value.viewed if trace.site]
            self._refuse(restorable or value.viewed, Unreadable(reason))
        return results[0]

    def _refuse(self, traces: Sequence[Trace], problem: Unreadable) -> None:
        kind = INVALID_INPUT if isinstance(problem, NoSuchAttribute) else UNSUPPORTED_READ
        for trace in traces:
            if trace.site and kind is UNSUPPORTED_READ:
                self._sites.restore(trace.site)  # It may be readable where the value came from.
            elif trace.source:
                message = f"reading {trace.source.address}: {problem}"
                self._draft.refuse(trace.source, kind.at(self._file.locate(self._node), message))


def _now(trace: Trace, view: View | None, site: Node | None = None) -> Traces:
    """What a trace has become after a step."""
    return (Trace(view, trace.source, site=site),) if view else ()


def _generalised(value: Value, name: str) -> Value:
    """For one of several resources, whose own ways of reading an attribute differ."""
    if len(value.traces) < 2:
        return value
    with suppress(Unreadable):
        readings = {trace.view.attribute(value.code, name).code.text for trace in value.viewed}
        if len(readings) > 1:
            traces = (replace(t, view=t.view.general or t.view) for t in value.traces)
            return Value(value.code, tuple(traces))
    return value


def _is_rebuilt(value: Value) -> bool:
    return bool(value.viewed) and all(trace.view.is_regrouped for trace in value.viewed)


def _ends_in_splat(result: Code, spelled: Code) -> bool:
    """Whether this is still a legacy splat, which a bracket ends without parentheses."""
    return result.precedence is Precedence.SPLAT and spelled.parts[-1] in result.parts


def _respelled(result: Code, values: Code, step: Splat, spelled: Code) -> Code:
    """Keep the user's own splat wherever it still says the same."""
    base = values.at_least(Precedence.TERM)
    if result.text == values.text:
        notes = result.parts[len(values.parts) :]
        return join(base, spelled, *notes, precedence=Precedence.SPLAT)
    size = len(base.parts)
    if result.parts[: size + 1] != (*base.parts, "[*]"):
        return result
    steps = join(*result.parts[size + 1 :])
    if step.legacy and "[" in steps.text:
        return result
    return join(base, spelled, steps, precedence=Precedence.SPLAT)
