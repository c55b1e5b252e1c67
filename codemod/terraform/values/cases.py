"""The exact values that an expression takes in the environments that the run can see.

A case is one value, with the choices that lead to it: which caller or variable file gave a module
its inputs, and which round each loop is in. Cases combine only if their choices agree, so dev's
region is never paired with prod's size.
"""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.declarations import Declaration, Declarations
from ..config.literals import step_key
from ..config.scope import Reference, Scope, local_value, references
from .exact.access import any_element
from .exact.constraints import constrained
from .exact.errors import MAX_ROUNDS, EvaluationError, LimitExceeded, Rounds
from .exact.evaluate import Context, Frame
from .exact.files import Files
from .exact.passages import HostFile
from .exact.value import Value, number_of, object_of, string_of, unknown
from .inputs import Inputs, locals_first

_MAX_CASES = 10_000
_MAX_COUNT = 1024

_Choices = Mapping[tuple[Declarations, Hashable], Hashable]


class Case(NamedTuple):
    choices: _Choices
    value: Value


class Cases(Struct, frozen=True):
    all: Sequence[Case]
    is_complete: bool = True  # They cover every environment as it is today.
    is_fixed: bool = True  # No variable and no file has a part in them.
    limit: str | None = None  # One that the value is past, so that it is unknown.

    @property
    def values(self) -> list[Value]:
        return list(
            {(each.value, each.value.has_sensitive): each.value for each in self.all}.values()
        )


def _only(value: Value) -> Cases:
    return Cases([Case({}, value)])


_UNKNOWN = _only(unknown("unknown"))


class _TooMany(Exception):
    """Each case is of a sound size, but together they would take too long."""


class CaseFinder:
    def __init__(self, inputs: Inputs) -> None:
        self.has_met_limit = False
        self._inputs = inputs
        self._found: dict[Hashable, Cases] = {}
        self._queued: set[Expression] = set()
        self._contexts: dict[Declarations, Context] = {}

    def cases(self, node: Expression, scope: Scope) -> Cases:
        """An environment in which the expression fails gives no case: it does not get there."""
        return self._once(node, partial(self._evaluated, node, scope))

    def frame(self, scope: Scope, names: Mapping[str, Value] = {}) -> Frame:
        """Any other name is unknown."""
        if scope.module not in self._contexts:
            self._contexts[scope.module] = _context(scope.module)
        file = HostFile(str(scope.file.path), scope.file.document.text)
        return Frame(file, unknown, self._contexts[scope.module]).binding(names)

    def _once(self, key: Hashable, work: Callable[[], Cases]) -> Cases:
        if key not in self._found:
            self._found[key] = _UNKNOWN  # Stands while a cycle is followed.
            try:
                with suppress(_TooMany, RecursionError):
                    self._found[key] = _merged(work())
            except LimitExceeded as error:
                self._found[key] = replace(_UNKNOWN, limit=error.message)
                self.has_met_limit = True
        return self._found[key]

    def _evaluated(self, node: Expression, scope: Scope) -> Cases:
        named = {}
        for found, reference in references(node, scope):
            path = _path_of(found, reference, scope)
            if path and path not in named:
                named[path] = self._referenced(reference, path, scope)
        inner = (self._found[each] for each in node.walk() if each in self._found)
        _pass_on_limits([*named.values(), *inner])
        work = 0
        results: dict[tuple[int, ...], Value | None] = {}
        cases = []
        for choices, values in _combinations(named.values()):
            key = tuple(map(id, values))
            if key not in results:
                results[key] = None
                frame, rounds = (
                    self.frame(scope, _nested(zip(named, values, strict=True))),
                    Rounds(),
                )
                with suppress(EvaluationError):
                    frame = replace(frame, context=replace(frame.context, rounds=rounds))
                    results[key] = frame.evaluate(node)
                if (work := work + rounds.count) > MAX_ROUNDS:
                    raise _TooMany
            if (result := results[key]) is not None:
                cases.append(Case(choices, result))
        reads = any(map(_reads_files, node.walk()))
        is_fixed = not reads and all(each.is_fixed for each in named.values())
        return Cases(cases, all(each.is_complete for each in named.values()), is_fixed)

    def _referenced(self, reference: Reference, path: tuple[str, ...], scope: Scope) -> Cases:
        module, binding, owner = scope.module, reference.binding, scope.owner
        if binding and binding.role != "member":
            rounds = self._rounds(binding.collection, binding.scope)
            return rounds if binding.role == "iterator" else _part(rounds, binding.role)
        match path:
            case "local", name if found := local_value(module, name):
                for each in locals_first(*found, self._queued):
                    self.cases(*each)
                return self.cases(*found)
            case "var", _ if variable := reference.declaration(scope):
                return self._once(variable, partial(self._variable, variable))
            case "module", _, name if call := reference.declaration(scope):
                return self._once((call, name), partial(self._output, call, name))
            case "each", "key" | "value" as role if owner and (
                written := owner.argument("for_each")
            ):
                return _part(self._rounds(written[1], Scope(module, written[0])), role)
            case "count", "index" if owner and (count := owner.argument("count")):
                return self._rounds(count[1], Scope(module, count[0]), _indexes)
            case "path", name if text := _path(module, name):
                return _only(string_of(text))
        return _only(unknown(".".join(path)))

    def _rounds(
        self, node: Expression, scope: Scope, of: Callable[[Value], list[Value]] | None = None
    ) -> Cases:
        def work() -> Cases:
            source, found = self.cases(node, scope), list[Case]()
            for choices, value in source.all:
                for position, each in enumerate((of or _pairs)(value)):
                    found.append(Case({**choices, (scope.module, node): position}, each))
                _check(found)
            return replace(source, all=found)

        return self._once((node, "rounds"), work)

    def _variable(self, variable: Declaration) -> Cases:
        module, sources = variable.module, self._inputs.sources(variable)
        default = variable.argument("default")
        fallback = self.cases(default[1], Scope(module, default[0])).all if default else []
        found, is_complete = list[Case](), self._inputs.are_all_seen(variable)
        for source in sources:
            given = self.cases(*source.written) if source.written else Cases(fallback)
            _pass_on_limits([given])
            own: _Choices = {(module, "inputs"): source.owner} if source.owner else {}
            found += [Case({**choices, **own}, value) for choices, value in given.all]
            is_complete &= given.is_complete
            _check(found)
        if not is_complete:
            suggested = self._inputs.suggestions(variable).get((), [])
            found += [*fallback, *(Case({}, value) for value in suggested)]
        receive = partial(self._received, variable, fallback[0].value if fallback else None)
        found = found or [Case({}, unknown(f"var.{variable.name}"))]
        return Cases(
            [Case(choices, receive(value)) for choices, value in found], is_complete, False
        )

    def _received(self, variable: Declaration, default: Value | None, value: Value) -> Value:
        if value.is_null and default and self._inputs.flag(variable, "nullable") is False:
            value = default
        if constraint := variable.argument("type"):
            try:
                frame = self.frame(Scope(variable.module, constraint[0]))
                value = constrained(value, constraint[1], frame)
            except EvaluationError:
                value = unknown(f"var.{variable.name}")
        return value.marked(bool(self._inputs.flag(variable, "sensitive")))

    def _output(self, call: Declaration, name: str) -> Cases:
        callee = call.module.called.get(call.name)
        output = callee and callee.find("output", name)
        if call.is_repeated or not (callee and output and (written := output.argument("value"))):
            return _UNKNOWN
        given = self.cases(written[1], Scope(callee, written[0], output))
        sensitive = bool(self._inputs.flag(output, "sensitive"))
        found = [
            Case({k: v for k, v in choices.items() if k[0] is not callee}, value.marked(sensitive))
            for choices, value in given.all
            if choices.get((callee, "inputs"), call) is call
        ]
        return replace(given, all=found, is_fixed=False)


def _reads_files(node: nodes.Node) -> bool:
    if not isinstance(node, nodes.Call):
        return False
    from .exact.functions import function_named

    function = function_named(node.name)
    return function is not None and function.reads_files


def _path_of(node: Expression, reference: Reference, scope: Scope) -> tuple[str, ...]:
    """What a frame must hold for this reference. Empty for what it need not, or cannot."""
    base = node.base if isinstance(node, nodes.Traversal) else node
    assert isinstance(base, nodes.Variable)
    if reference.binding:
        return (base.name,) if scope.bindings.get(base.name) is reference.binding else ()
    if reference.kind == "module":
        output = step_key(reference.rest[0]) if reference.rest else None
        return ("module", *reference.names, output) if isinstance(output, str) else ()
    is_followed = reference.kind in ("local", "var", "each", "count", "path")
    return (reference.kind, *reference.names) if is_followed else ()


def _nested(named: Iterable[tuple[tuple[str, ...], Value]]) -> dict[str, Value]:
    values: dict[str, Value] = {}
    inner: dict[str, list[tuple[tuple[str, ...], Value]]] = {}
    for path, value in named:
        if len(path) == 1:
            values[path[0]] = value
        else:
            inner.setdefault(path[0], []).append((path[1:], value))
    return values | {name: unknown(name, members=_nested(rest)) for name, rest in inner.items()}


def _combinations(parts: Iterable[Cases]) -> list[tuple[_Choices, tuple[Value, ...]]]:
    rows: list[tuple[_Choices, tuple[Value, ...]]] = [({}, ())]
    for part in parts:
        # Looking cases up by the choices that all have made keeps this linear.
        every = [*(choices for choices, _ in rows), *(case.choices for case in part.all)]
        shared = [key for key in (every[0] if every else ()) if all(key in c for c in every)]
        index: dict[tuple[Hashable, ...], list[Case]] = {}
        for case in part.all:
            index.setdefault(tuple(case.choices[key] for key in shared), []).append(case)
        earlier, rows = rows, []
        for choices, values in earlier:
            for more, value in index.get(tuple(choices[key] for key in shared), ()):
                if all(choices.get(key, choice) == choice for key, choice in more.items()):
                    rows.append(({**choices, **more}, (*values, value)))
            _check(rows)
    return rows


def _check(cases: Sequence[object]) -> None:
    if len(cases) > _MAX_CASES:
        raise _TooMany


def _pass_on_limits(parts: Iterable[Cases]) -> None:
    for part in parts:
        if part.limit:
            raise LimitExceeded(part.limit)


def _merged(cases: Cases) -> Cases:
    """Equal values become one object, and a value that is always the same needs no choices."""
    first: dict[tuple[Value, bool], Value] = {}
    found = {}
    for choices, value in cases.all:
        value = first.setdefault((value, value.has_sensitive), value)
        found[frozenset(choices.items()), id(value)] = Case(choices, value)
    merged = [Case({}, *first.values())] if len(first) == 1 else list(found.values())
    return replace(cases, all=merged)


def _part(rounds: Cases, role: str) -> Cases:
    return replace(rounds, all=[Case(choices, pair.members[role]) for choices, pair in rounds.all])


def _pairs(collection: Value) -> list[Value]:
    if not collection.is_known:
        pairs = [any_element(collection, 0)]
    else:
        pairs = collection.pairs() if collection.is_sequence or collection.is_mapping else []
    sensitive = collection.sensitive
    return [object_of({"key": key, "value": value.marked(sensitive)}) for key, value in pairs]


def _indexes(count: Value) -> list[Value]:
    text = count.string or ""
    if not (text.isascii() and text.isdigit() and len(text) < 5 and int(text) <= _MAX_COUNT):
        return [unknown("count.index")]
    return list(map(number_of, range(int(text))))


def _root_folder(module: Declarations) -> Path | None:
    """Where Terraform runs, if that is one place."""
    reached = [module]
    for each in reached:  # Grows as it goes.
        reached += {call.module for call in each.callers}.difference(reached)
    roots = {each.source.folder for each in reached if not each.callers}
    return roots.pop() if len(roots) == 1 else None


def _path(module: Declarations, name: str) -> str | None:
    root, folder = _root_folder(module), module.source.folder
    if name == "module":
        return os.path.relpath(folder, root) if root else str(folder)
    if name == "root":
        return "." if root else None
    return str(root) if root and not module.source.units and not module.callers else None


def _context(module: Declarations) -> Context:
    source, root = module.source, _root_folder(module)
    # Terragrunt runs a copy of the module, with the unit's own files laid over it.
    is_copied = any(unit != source.folder for unit in source.units)
    files = Files(source.top, may_have_more=is_copied)
    return Context(files, str(root or os.sep))
