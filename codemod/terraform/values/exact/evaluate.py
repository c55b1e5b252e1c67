"""Evaluates an expression."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct
from msgspec.structs import replace

from ....hcl.syntax import nodes
from ....hcl.syntax.nodes import Expression, Node
from . import operators
from .access import any_element, attribute, index
from .convert import list_of
from .errors import (
    EvaluationError,
    Inexact,
    LimitExceeded,
    MissingFile,
    NoValue,
    Rounds,
    check_length,
)
from .files import Files
from .numbers import parse_number
from .operators import required, result_type
from .passages import HostFile, Insertion, Origin, Passage, Snippet
from .templates import Layout, layout_of, plain_layout
from .types import BOOL, NUMBER, PRIMITIVES, STRING, UNDECIDED, Type
from .value import (
    NULL,
    TRUE,
    Value,
    bool_of,
    number_of,
    object_of,
    string_of,
    tuple_of,
    unknown,
)

if TYPE_CHECKING:
    from .functions.table import Function

_Loop = nodes.For | nodes.ForDirective
_Part = Snippet | Insertion


class Context(Struct, frozen=True):
    """What is the same for all the expressions of one configuration."""

    files: Files
    folder: str = "."  # Where relative paths start.
    functions: Mapping[str, "Function"] = {}  # Beside Terraform's, or in their place.
    keeps_origins: bool = False  # Whether values remember where they are written.
    # Is shown each symbol that an expression or a step gives, and may put a value in its place.
    substitute: Callable[[Value], Value] = lambda symbol: symbol
    # Is asked whenever an operand fails that Terraform skips only since 1.12, as in `false && x`.
    may_skip_error: Callable[[], bool] | None = None
    rounds: Rounds | None = None  # Without one, each expression counts its own.


class Frame(Struct, frozen=True):
    """The place where an expression stands."""

    file: HostFile
    names: Callable[[str], Value]  # Gives `var`, `local` and so on, or raises EvaluationError.
    context: Context

    def evaluate(self, node: Expression) -> Value:
        """Raises EvaluationError or LimitExceeded."""
        try:
            return _Evaluation(self).value(node)
        except RecursionError:
            raise LimitExceeded("values depend on each other too deeply") from None

    def binding(self, bound: Mapping[str, Value]) -> "Frame":
        outer = self.names
        return replace(self, names=lambda name: bound[name] if name in bound else outer(name))


class _Evaluation:
    def __init__(self, frame: Frame) -> None:
        self._rounds = frame.context.rounds or Rounds()
        self._frame, self._context = frame, frame.context
        self._bound: dict[str, Value] = {}
        self._unknown_loops = 0  # How many stand around the expression in hand.
        self._attempts = 0  # Likewise for `try` and `can`.
        self._doubts = 0  # Counts the operations on symbols, any of which may yet fail.

    def value(self, node: Expression) -> Value:
        try:
            found = _BY_NODE[type(node)](self, node)
            return found if found.is_known else self._context.substitute(found)
        except NoValue as error:
            error.passage = error.passage or self._passage(node)
            raise

    def _variable(self, node: nodes.Variable) -> Value:
        name = node.name
        return self._bound[name] if name in self._bound else self._frame.names(name)

    def _keyword(self, node: nodes.Keyword) -> Value:
        return self._written(node, NULL if node.value is None else bool_of(node.value))

    # Errors

    def _typed(self, type: Type, work: Callable[..., Value], node: Expression) -> Value:
        try:
            return work(node)
        except EvaluationError as error:
            error.remains = unknown("error", type=type)
            raise

    def _despite_errors(self, node: Expression, errors: list[EvaluationError]) -> Value:
        try:
            return self.value(node)
        except EvaluationError as error:
            errors.append(error)
            return error.remains or unknown("error")

    def _strictly(self, node: Expression) -> Value:
        """For an expression whose type says nothing about that of the one around it."""
        try:
            return self.value(node)
        except EvaluationError as error:
            error.remains = None
            raise

    def _doubting(self, value: Value) -> Value:
        value = self._substituted(value)
        self._doubts += not value.is_known
        return value

    def _substituted(self, value: Value) -> Value:
        return value if value.is_known else self._context.substitute(value)

    def _condition(self, node: Expression) -> Value:
        return required(self._strictly(node), BOOL)

    # Origins

    def _passage(self, node: Node) -> Passage:
        return Passage(self._frame.file, node.start, node.end)

    def _written(self, node: Node, value: Value, contents: Sequence[Value] = ()) -> Value:
        """Marks a value as a literal, if all its contents are literals inside it."""
        if not self._context.keeps_origins:
            return value
        for place in (each.literal for each in contents):
            if not (
                place and place.file is self._frame.file and node.start <= place.start < node.end
            ):
                return value
        return value.written_at(Origin(self._passage(node), value.parts))

    # Collections

    def _tuple(self, node: nodes.Tuple) -> Value:
        errors: list[EvaluationError] = []
        items = [self._despite_errors(item, errors) for item in node.items]
        return _unless(errors, self._written(node, tuple_of(items), items))

    def _object(self, node: nodes.Object) -> Value:
        errors: list[EvaluationError] = []
        keys = [self._key(item.key) for item in node.items]
        values = [self._despite_errors(item.value, errors) for item in node.items]
        members, is_known, sensitive = {}, True, False
        for key, value in zip(keys, values, strict=True):
            members[key.data] = value
            is_known, sensitive = is_known and key.is_known, sensitive or key.sensitive
        if is_known:
            result = self._written(node, object_of(members), keys + values)
        else:
            result = self._doubting(_with_unknown_keys(list(zip(keys, values, strict=True))))
        return _unless(errors, result.marked(sensitive))

    def _key(self, node: Expression) -> Value:
        if isinstance(node, nodes.BareKey):
            return self._written(node, _text(node.name))
        return required(self._strictly(node), STRING)

    def _steps(self, value: Value, steps: Sequence[nodes.Step]) -> Value:
        for position, step in enumerate(steps):
            if isinstance(step, nodes.GetAttr):
                is_sure, value = step.name in value.members, attribute(value, step.name)
            elif isinstance(step, nodes.Splat):
                rest = steps[position + 1 :]
                reach = _reach(step, rest)
                return self._steps(self._splat(value, rest[:reach]), rest[reach:])
            else:
                key = self._strictly(step.key)
                is_sure = key.is_known and (value.is_known or key.string in value.members)
                value = index(value, key)
            value = self._substituted(value) if is_sure else self._doubting(value)
        return value

    def _splat(self, source: Value, steps: Sequence[nodes.Step]) -> Value:
        is_sequence = source.kind in ("list", "set", "tuple")
        if source.is_null and is_sequence:
            raise EvaluationError("a splat needs a list, and this one is null")
        if not source.is_known and (is_sequence or source.may_be_null):
            each = self._steps(any_element(source, self._unknown_loops)[1], steps)
            return self._doubting(unknown("[*]", source, each, may_be_null=False))
        items = source.items if is_sequence else [] if source.is_null else [source]
        self._rounds.add(len(items))
        results = [self._steps(item, steps) for item in items]
        if source.kind not in ("list", "set"):
            return tuple_of(results).marked(source.sensitive)
        example = results or [self._steps(any_element(source, self._unknown_loops)[1], steps)]
        return list_of(results, UNDECIDED if results else example[0].type).marked(source.sensitive)

    # Loops

    def _each_round(self, node: _Loop, collection: Value) -> "closing[Generator[None, None, None]]":
        """Binds the loop's variables for each element, or once to symbols for any element."""

        def rounds() -> Generator[None, None, None]:
            is_unknown = not collection.is_known and collection.kind not in PRIMITIVES
            depth, outer = self._unknown_loops, self._bound
            pairs = [any_element(collection, depth)] if is_unknown else collection.pairs()
            self._rounds.add(len(pairs))
            self._unknown_loops += is_unknown
            try:
                for key, value in pairs:
                    self._bound = {**outer, node.key_name or "": key, node.value_name: value}
                    yield
            finally:
                self._unknown_loops, self._bound = depth, outer

        return closing(rounds())

    def _for(self, node: nodes.For) -> Value:
        collection = self._strictly(node.collection)
        errors: list[EvaluationError] = []
        rows: list[tuple[Value, Value, Value]] = []  # The filter, key and value of each round.
        sensitive = collection.sensitive
        with self._each_round(node, collection) as rounds:
            for _ in rounds:
                test = self._condition(node.condition) if node.condition else TRUE
                sensitive |= test.sensitive
                if test.data is not False:
                    key = self._key(node.key) if node.key else NULL
                    is_sure = test.is_known and collection.is_known
                    value = self._despite_errors(node.value, errors if is_sure else [])
                    sensitive |= key.sensitive
                    rows.append((test, key, value))
        if not collection.is_known or not all(t.is_known and k.is_known for t, k, _ in rows):
            source = NULL if collection.is_known else collection
            name = "for..." if node.grouping else "for"
            result = unknown(name, source, *map(tuple_of, rows), may_be_null=False)
            return _unless(errors, self._doubting(result))
        if node.key is None:
            return _unless(errors, tuple_of(row[2] for row in rows).marked(sensitive))
        return _unless(errors, _keyed(rows, node.grouping, errors).marked(sensitive))

    # Operators

    def _unary(self, node: nodes.Unary) -> Value:
        return self._doubting(operators.unary(node.operator, self.value(node.operand)))

    def _operation(self, node: nodes.Operation) -> Value:
        if node.operators[0] in ("&&", "||"):
            return self._short_circuit(node)
        total = self.value(node.operands[0])
        for sign, operand in zip(node.operators, node.operands[1:], strict=True):
            if sign == "!=":  # The caller may have a value for the equality.
                is_equal = self._substituted(operators.equal(total, self.value(operand)))
                total = operators.unary("!", is_equal)
            else:
                total = operators.binary(sign, total, self.value(operand))
            self._doubts += not total.is_known and sign not in ("==", "!=")
        return total

    def _short_circuit(self, node: nodes.Operation) -> Value:
        """Since Terraform 1.12, `false && x` has a value even if x fails."""
        sign = node.operators[0]
        total, errors = bool_of(sign == "&&"), list[EvaluationError]()
        for position, operand in enumerate(node.operands, 1):
            # After a symbol, it is not known whether Terraform gets this far.
            value = self._despite_errors(operand, errors if total.is_known else [])
            total = self._doubting(operators.binary(sign, total, _unless(errors, value)))
            if total.data is (sign == "||"):
                self._skip(sign, node.operands[position:])
                break
        return total

    def _skip(self, sign: str, operands: Sequence[Expression]) -> None:
        doubts, may_skip = self._doubts, self._context.may_skip_error
        if may_skip is None:
            return
        try:
            for operand in operands:
                required(self.value(operand), BOOL)
        except EvaluationError as error:
            if not may_skip():
                message = f"{error.message}, and `{sign}` skips that only since Terraform 1.12"
                raise EvaluationError(message) from None
        self._doubts = doubts

    def _conditional(self, node: nodes.Conditional) -> Value:
        errors: list[EvaluationError] = []
        try:
            test = self._doubting(self._condition(node.condition))
        except EvaluationError as error:
            errors, test = [error], unknown("error", type=BOOL)
        branches = []
        for branch, is_taken in ((node.then, True), (node.otherwise, False)):
            doubts = self._doubts
            branches.append(self._despite_errors(branch, errors if test.data is is_taken else []))
            self._doubts = doubts if test.data is (not is_taken) else self._doubts
        return _unless(errors, operators.chosen(test, *branches))

    # Functions

    def _call(self, node: nodes.Call) -> Value:
        name = node.name.removeprefix("core::")
        if name in ("try", "can"):
            return self._attempt(name, node.arguments)
        from .functions import call  # Many runs meet no function at all.

        arguments = [self._strictly(argument) for argument in node.arguments]
        if node.expands:
            last = arguments.pop()
            if not last.is_known:
                return self._doubting(unknown(f"{name}...", *arguments, last))
            if not last.is_sequence:
                raise EvaluationError(f"`...` needs a list, and this is {last.description}")
            arguments += [item.marked(last.sensitive) for item in last.items]
        try:
            result = call(name, arguments, replace(self._context, rounds=self._rounds))
        except MissingFile:
            if self._attempts:
                raise
            return unknown(name, *arguments, type=STRING)
        self._rounds.add(len(result.items) // 10)  # A function makes elements faster than a loop.
        return self._doubting(result)

    def _attempt(self, name: str, arguments: Sequence[Expression]) -> Value:
        doubtful: list[Value] = []  # The options that may yet fail, and then one that cannot.
        doubts = self._doubts
        self._attempts += 1
        try:
            for argument in arguments:
                errors: list[EvaluationError] = []
                value = self._despite_errors(argument, errors)
                is_sure, self._doubts = self._doubts == doubts, doubts
                if errors:
                    continue
                if is_sure and not doubtful:
                    return value if name == "try" else TRUE
                doubtful.append(value)
                if is_sure:
                    return unknown(name, *doubtful)
        finally:
            self._attempts -= 1
        if name == "can":
            found = unknown(name, *doubtful, type=BOOL, may_be_null=False)
            return found if doubtful else bool_of(False)
        if not doubtful:
            raise EvaluationError("no argument of `try` has a value")
        self._doubts += 1
        return doubtful[0] if len(doubtful) == 1 else unknown(name, *doubtful)

    # Templates

    def _string(self, node: nodes.Template) -> Value:
        only = node.parts[0] if len(node.parts) == 1 else None
        if isinstance(only, nodes.Text) and not (node.heredoc or self._context.keeps_origins):
            return _text(only.value)
        if isinstance(only, nodes.Interpolation):
            return self.value(only.value)
        return self._typed(STRING, self._template, node)

    def _template(self, node: nodes.Template) -> Value:
        is_plain = not node.heredoc and all(isinstance(part, nodes.Text) for part in node.parts)
        if is_plain and not self._context.keeps_origins:
            return _text("".join(p.value for p in node.parts if isinstance(p, nodes.Text)))
        file = self._frame.file
        layout = plain_layout(node, file) or self._context.files.once(layout_of, node, file)
        parts = tuple(self._parts(node.parts, layout))
        result = self._doubting(_joined(parts))
        if not self._context.keeps_origins:
            return result
        return result.written_at(Origin(self._passage(node) if is_plain else None, parts))

    def _parts(self, parts: Sequence[Node], layout: Layout) -> list[_Part]:
        found: list[_Part] = []
        for part in parts:
            if isinstance(part, nodes.Text):
                found += layout.snippets[part]
            elif isinstance(part, nodes.Interpolation):
                value = self.value(part.value)
                required(value, STRING)
                found.append(Insertion(value, self._passage(part), layout.quoting, layout.indent))
            else:
                assert isinstance(part, nodes.IfDirective | nodes.ForDirective)
                found += self._directive(part, layout)
        return found

    def _directive(
        self, node: nodes.IfDirective | nodes.ForDirective, layout: Layout
    ) -> list[_Part]:
        if isinstance(node, nodes.IfDirective):
            name, subject = "%{if}", self._condition(node.condition)
            taken = {True: [node.then], False: [node.otherwise]}
            bodies = taken.get(subject.data, [node.then, node.otherwise])
            results = [self._parts(body, layout) for body in bodies]
        else:
            name, subject = "%{for}", self._strictly(node.collection)
            with self._each_round(node, subject) as rounds:
                results = [self._parts(node.parts, layout) for _ in rounds]
        parts = [part for result in results for part in result]
        if subject.is_known and not subject.sensitive:
            return parts
        # What it may write stays among the parts, since that text may have to be rewritten.
        marker = (
            string_of("").marked()
            if subject.is_known
            else unknown(name, subject, *map(_joined, results))
        )
        nowhere = Passage(self._frame.file, node.start, node.start)
        return [Insertion(marker, nowhere, layout.quoting, layout.indent), *parts]


def _unless(errors: list[EvaluationError], value: Value) -> Value:
    if errors:
        errors[0].remains = value
        raise errors[0]
    return value


# Literals repeat, in a loop and in a long map, and a value never changes.
_text = lru_cache(maxsize=256)(string_of)


@lru_cache(maxsize=256)
def _number(text: str) -> Value:
    try:
        return number_of(parse_number(text))
    except Inexact:
        return unknown(text, type=NUMBER, may_be_null=False)


def _reach(splat: nodes.Splat, rest: Sequence[nodes.Step]) -> int:
    """How many of the steps after a splat apply to each element."""
    for position, step in enumerate(rest if splat.legacy else ()):
        if not isinstance(step, nodes.GetAttr) and not step.legacy:
            return position
    return len(rest)


def _with_unknown_keys(pairs: list[tuple[Value, Value]]) -> Value:
    """A later key wins, so only what follows the last unknown key is sure."""
    last = max(position for position, (key, _) in enumerate(pairs) if not key.is_known)
    whole = unknown("object", *map(tuple_of, pairs))
    members = {key.data: attribute(whole, key.data) for key, _ in pairs[:last] if key.is_known}
    members |= {key.data: value for key, value in pairs[last + 1 :]}
    return unknown("object", *map(tuple_of, pairs), members=members, may_be_null=False)


def _keyed(
    rows: list[tuple[Value, Value, Value]], grouping: bool, errors: list[EvaluationError]
) -> Value:
    groups: dict[str, list[Value]] = {}
    for _, key, value in rows:
        groups.setdefault(key.data, []).append(value)
    if not grouping and len(groups) < len(rows):
        errors.append(EvaluationError("two rounds of this loop give the same key"))
    return object_of({k: tuple_of(v) if grouping else v[0] for k, v in groups.items()})


def _joined(parts: Sequence[_Part]) -> Value:
    pieces: list[Value] = []  # The symbols, and the text between them.
    texts: list[str] = []
    length, sensitive = 0, False
    for part in parts:
        text = part.text if isinstance(part, Snippet) else part.value.string
        sensitive |= isinstance(part, Insertion) and part.value.sensitive
        if text is not None:
            texts.append(text)
            check_length(length := length + len(text))
        elif isinstance(part, Insertion):
            pieces += [string_of("".join(texts)), required(part.value, STRING)]
            texts = []
    last = string_of("".join(texts))
    result = unknown("template", *pieces, last, type=STRING, may_be_null=False) if pieces else last
    return result.marked(sensitive)


# A table, as `match` is slow to try one class after another.
_BY_NODE: dict[type[Node], Callable[[_Evaluation, Any], Value]] = {
    nodes.Traversal: lambda self, node: self._steps(self.value(node.base), node.steps),
    nodes.Variable: _Evaluation._variable,
    nodes.Template: _Evaluation._string,
    nodes.Number: lambda self, node: self._written(node, _number(node.text)),
    nodes.Keyword: _Evaluation._keyword,
    nodes.BareKey: _Evaluation._key,
    nodes.Parentheses: lambda self, node: self.value(node.inner),
    nodes.Call: _Evaluation._call,
    nodes.Conditional: _Evaluation._conditional,
    nodes.Unary: lambda self, node: self._typed(result_type(node.operator), self._unary, node),
    nodes.Operation: lambda self, node: self._typed(
        result_type(node.operators[0]), self._operation, node
    ),
    nodes.Tuple: _Evaluation._tuple,
    nodes.Object: _Evaluation._object,
    nodes.For: _Evaluation._for,
}
