"""Writes the new code for one read, or refuses the conversion that it belongs to."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.edit.code import Code
from ....hcl.syntax.nodes import Expression, Node
from ...config.refusal import INVALID_INPUT, UNSUPPORTED_READ
from ...config.scope import Scope
from ..flow.traces import NULL, Site, Trace, Traces, unique, unlisted
from ..flow.views import Caveat, Leaving, NoSuchAttribute, OnlyIn, Unreadable, View
from .draft import Draft
from .rebuild import still_changed
from .remote_state import report_order

_DISAGREEING = Unreadable("this may be one of several values, which are not read alike afterwards")


class Value(Struct, frozen=True):
    code: Code
    traces: Traces

    @property
    def viewed(self) -> list[Trace]:
        """The traces of the value itself, and not of something inside it."""
        return [trace for trace in self.traces if not trace.path and trace.is_reshaped]

    def may_be_other_than(self, traces: Sequence[Trace]) -> bool:
        """Whether the value may be something that has none of these traces, and is not null."""
        return sum(t.view is not NULL and not t.is_derived for t in self.traces) > len(traces)


class ReadEdit:
    def __init__(self, draft: Draft, node: Expression, scope: Scope) -> None:
        self._draft, self._sites, self._node, self._file = draft, draft.sites, node, scope.file
        self._module = scope.module
        self._sources: list[Trace] = []

    def carry(self, value: Value, at: Node) -> Value:
        """Fit the code to the expression around it: by `View.carried`, or by a rebuild if due."""
        self._sources += value.traces
        fresh = [t for t in value.traces if t.source and not t.path and not t.is_carried]
        if not fresh:
            return value
        traces = [t for t in value.traces if not t.source or t.path or t.is_carried]
        is_mixed = value.may_be_other_than(fresh)
        is_list_or_map = all(trace.is_part and not trace.view.is_object for trace in fresh)
        if is_list_or_map and not is_mixed and self._node in self._draft.plain_values:
            return value
        # A whole resource gets its site later, where it meets other values.
        is_site = not is_mixed and not any(trace.is_whole or trace.is_mocked for trace in fresh)
        names = self._sites.open(at, fresh) if is_site else None
        results = [value.code] if is_mixed else []
        for trace in fresh:
            try:
                if names is not None:
                    results.append(trace.view.restored(value.code, names))
                    traces += still_changed((trace,), names)
                    continue
                carried = trace.view.carried(value.code)
            except Unreadable as problem:
                self._unreadable(trace, problem)
                continue
            results.append(carried.code)
            for now in stepped(replace(trace, site=Site(at)) if is_site else trace, carried.view):
                traces.append(unlisted(replace(now, is_carried=True), trace.view.was_set))
            if carried.view is None:
                self._sites.need([trace])
        return Value(self._agreed(fresh, results or [value.code]), unique(traces))

    def finish(self, value: Value) -> Traces:
        value = self.carry(value, self._node)
        self.write(value)
        return value.traces

    def write(self, value: Value) -> None:
        """Put the code in place of the expression, and collect the notes that it carries."""
        editor, notes = self._draft.editor(self._file), value.code.notes
        was = editor.quote(self._node)
        is_changed = value.code != was
        if not notes and not is_changed:
            return
        where = self._file.locate(self._node)
        self._sources += value.traces
        reshaped = [trace for trace in self._sources if trace.is_reshaped]
        for note in notes:
            if isinstance(note, Unreadable):
                self.refuse(reshaped, note)
            elif isinstance(note, OnlyIn) and note.module is not self._module:
                self.give_up(reshaped, Unreadable("only its own module can work this out"))
        for source in dict.fromkeys(trace.source for trace in self._sources if trace.source):
            for note in notes:
                if isinstance(note, Caveat):
                    self._draft.report(source, note.kind.at(where, note.message))
            if is_changed:
                self._draft.edit(source, self._file, where)
        if is_changed:
            report_order(self._draft, self._sources)
            editor.replace(self._node, new := value.code.without_notes() if notes else value.code)
            for view in {trace.view for trace in reshaped}:
                if (short := view.shortened(new, was)) is not new:
                    self._draft.shortened[self._node] = short

    def give_up(self, traces: Sequence[Trace], problem: Unreadable) -> None:
        """These cannot be read here. Have them rebuilt at their sites, or refuse if none."""
        self._sites.restore(traces)
        self.refuse([trace for trace in traces if not trace.site], problem)

    def refuse(self, traces: Sequence[Trace], problem: Unreadable) -> None:
        kind = INVALID_INPUT if isinstance(problem, NoSuchAttribute) else UNSUPPORTED_READ
        for source in (trace.source for trace in traces if trace.source):
            message = f"reading {source.address}: {problem}"
            self._draft.refuse(source, kind.at(self._file.locate(self._node), message))

    def _agreed(self, traces: Sequence[Trace], results: list[Code]) -> Code:
        if any(result != results[-1] for result in results):
            self.give_up(traces, _DISAGREEING)
        return max(results, key=lambda result: len(result.notes)) if results[1:] else results[0]

    def _unreadable(self, trace: Trace, problem: Unreadable) -> None:
        if trace.view.leaving is Leaving.RESTORE and not isinstance(problem, NoSuchAttribute):
            self.give_up([trace], problem)  # A part may be readable where it came from.
        else:
            self.refuse([trace], problem)


def stepped(trace: Trace, view: View | None) -> Traces:
    """What a trace has become after a step."""
    return (replace(trace, view=view, shadowed=frozenset(), is_carried=False),) if view else ()
