"""Gives made-up values to symbols, the same ones on both sides.

`var.disk` and `var.disk == 0 ? null : var.disk` are different symbols, so comparing symbols alone
would say nothing about a guard. A symbol that reaches `disk_size_gb` on the old side therefore gets
the samples for that argument, and both sides are evaluated with each of them.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from ..terraform.values.exact.access import attribute, index
from ..terraform.values.exact.convert import convert, set_of
from ..terraform.values.exact.errors import EvaluationError
from ..terraform.values.exact.show import shown
from ..terraform.values.exact.types import MAPPINGS, NUMBER, PRIMITIVES, SEQUENCES
from ..terraform.values.exact.value import (
    NULL,
    TRUE,
    Symbol,
    Value,
    from_plain,
    number_of,
    object_of,
    string_of,
    tuple_of,
    unknown,
)
from . import samples
from .samples import Samples, Shape, Variation

ATLAS = "Atlas's "  # Starts the name of a symbol for a value that only Atlas knows.
_TYPED_BY_A_PERSON = ("var.", "terraform.")
_MOST_LISTED = 12
# What these give is their first unknown operand, as far as samples go.
_PASSING = {"try", "coalesce", "default", "tonumber", "tostring", "tobool", "max", "min", "+", "*"}
_ON_COLLECTIONS = {
    *("try", "default", "defaults", "coalesce", "coalescelist", "concat", "flatten", "compact"),
    *("tolist", "toset", "distinct", "reverse", "sort", "[*]", "keys", "values", "merge", "tomap"),
}
_ON_MAPS = ("keys", "values", "merge", "tomap")


class Trial(NamedTuple):
    variation: Variation = Variation.DEFAULTS
    turn: int = 0  # From 1: which of the values that the code lists for a symbol it takes.
    only: frozenset[Symbol] | None = None  # If given, the others keep their usual value.


class _Choice(NamedTuple):
    shape: Shape
    usual: object
    variants: dict[Variation, object]


class Assumptions:
    """Those of one environment."""

    def __init__(self) -> None:
        self._choices: dict[Symbol, _Choice] = {}
        self._listed: dict[Symbol, list[Value]] = {}
        self._offered: set[Variation] = set()
        self._turns: Counter[tuple[object, ...]] = Counter()
        self.start(Trial())

    def start(self, trial: Trial, *, learns: bool = True) -> None:
        self.trial, self.learns = trial, learns
        self.used: dict[Symbol, Value] = {}
        self.varied: dict[Symbol, Value] = {}  # Those that do not have their usual value.
        self.has_learnt = False  # What was evaluated earlier may still hold the symbol.
        self._deferred: list[tuple[Value, Samples]] = []

    def trials(self) -> Iterator[Trial]:
        """Those that would make a difference. Each may show the need for more."""
        done: set[Trial] = set()
        while True:
            variations = {Variation.DEFAULTS, *self._offered}
            wanted = [Trial(each) for each in Variation if each in variations]
            most = max(map(len, self._listed.values()), default=0)
            wanted += [Trial(turn=turn) for turn in range(1, most + 1)]
            trial = next((each for each in wanted if each not in done), None)
            if trial is None:
                return
            done.add(trial)
            yield trial

    def offer(self, variation: Variation) -> None:
        self._offered.add(variation)

    def list_values(self, symbol: Value, values: Sequence[Value]) -> None:
        listed = self._listed.setdefault(symbol.data, [])
        listed += [each for each in values[:_MOST_LISTED] if each not in listed]
        del listed[_MOST_LISTED:]

    def restrict(self, symbol: Value, values: Sequence[Value]) -> None:
        """To the values that a `validation` admits."""
        self.list_values(symbol, values)
        if values and symbol.data not in self._choices:
            self._choices[symbol.data] = _Choice(Shape.SCALAR, values[0], {})
            self.has_learnt = True

    def takes_listed(self, symbol: Value) -> bool:
        is_chosen = self.trial.only is None or symbol.data in self.trial.only
        return is_chosen and 0 < self.trial.turn <= len(self._listed.get(symbol.data, ()))

    def substitute(self, value: Value) -> Value:
        symbol: Symbol = value.data
        if symbol.operation in ("try", "can") and symbol.operands[0].is_wholly_known:
            return symbol.operands[0] if symbol.operation == "try" else TRUE
        if symbol not in self.used:
            found = self._value_of(value)
            if found is None:
                return value
            self.used[symbol] = found
        return self.used[symbol].marked(value.sensitive)

    def filled(self, value: Value) -> Value:
        """A variable's value, with every attribute that its type gives it."""
        value = value if value.is_known else self.substitute(value)
        if value.kind == "object" and not value.is_known:
            value = object_of({name: attribute(value, name) for name in value.type.names})
        if value.is_mapping:
            return object_of({name: self.filled(each) for name, each in value.members.items()})
        return tuple_of(map(self.filled, value.items)) if value.is_sequence else value

    def settled(self, value: Value, wanted: Samples) -> Value:
        """A sample in place of a symbol. One that is computed from others waits for `learn`."""
        value = value if value.is_known else self.substitute(value)
        if value.is_known or not self.learns:
            return value
        if not is_reference(value):
            self._deferred.append((value, wanted))
            return value
        self._choose(value, wanted)
        return self.substitute(value)

    def learn(self) -> bool:
        """Whether the old side has to be evaluated again, with more values."""
        count, deferred, self._deferred = len(self._choices), self._deferred, []
        for value, wanted in deferred:
            self._trace(value, wanted)
        return len(self._choices) > count

    def unfold(self, value: Value) -> None:
        """For a value that a cluster is only part of: tries what decides which part is read."""
        if value.is_known or is_reference(value):
            return
        operation, operands = value.data.operation, value.data.operands
        if (
            operation in ("[]", "element")
            and operands[0].is_sequence
            and is_reference(_unconverted(operands[1]))
        ):
            self.restrict(
                _unconverted(operands[1]), list(map(number_of, range(len(operands[0].items))))
            )
        elif operation == "if" or (operation in ("[]", "lookup") and operands[0].is_mapping):
            self._deferred.append((value, samples.TEXT))
        elif operation in (*_ON_COLLECTIONS, "setproduct", "lookup") or operation.startswith("for"):
            shape = Shape.MAP if operation in (*_ON_MAPS, "lookup") else Shape.LIST
            parts = (
                operands[0].items
                if operation == "flatten"
                else operands[:1] if operation in ("lookup", "[*]") else operands
            )
            self._deferred += [
                (each, samples.ELEMENTS._replace(shape=shape))
                for each in parts
                if is_reference(each)
            ]
        for each in operands:
            self.unfold(each)

    def inputs(self, code: str) -> str:
        """Those that tell this trial from the others, or else those that the code names."""
        names = set(re.findall(r"[\w.-]+", code))
        named = (each for each in self.used if is_among(each, names) and not self.is_text(each))
        pairs = [f"{spelled(each)} = {_summary(self.used[each])}" for each in self.varied or named]
        more = [f"{len(pairs) - 4} more"] if len(pairs) > 4 else []
        return ", ".join([*pairs[:4], *more])

    def is_text(self, symbol: Symbol) -> bool:
        return symbol in self._choices and self._choices[symbol].shape is Shape.TEXT

    def _value_of(self, value: Value) -> Value | None:
        symbol, trial = value.data, self.trial
        if self.takes_listed(value):
            self.varied[symbol] = self._listed[symbol][trial.turn - 1]
            return self.varied[symbol]
        choice = self._choices.get(symbol)
        if choice is None:
            return None
        if trial.variation in choice.variants and (trial.only is None or symbol in trial.only):
            self.varied[symbol] = _made(value, choice.shape, choice.variants[trial.variation])
            return self.varied[symbol]
        return _made(value, choice.shape, choice.usual)

    def _choose(self, value: Value, wanted: Samples) -> None:
        if value.data in self._choices:
            return
        variants, usual = dict(wanted.variants), None
        if not is_reference(value):
            variants.pop(Variation.NULL, None)
        if not is_reference(value) or spelled(value.data).startswith(_TYPED_BY_A_PERSON):
            variants.pop(Variation.ODD, None)
        if spelled(value.data).startswith(ATLAS):
            variants = {}
        if wanted.usual:
            usual = wanted.usual[self._turns[wanted.usual] % len(wanted.usual)]
            self._turns[wanted.usual] += 1
        elif wanted.shape is Shape.TEXT:
            usual = _stand_in(value.data, None if is_reference(value) else len(self._choices))
        self._choices[value.data] = _Choice(wanted.shape, usual, variants)
        self._offered.update(variants)
        self.has_learnt = True

    def _trace(self, value: Value, wanted: Samples) -> None:
        """Chooses for the symbols that a value is computed from, where the operation is plain."""
        if value.is_known:
            for part in () if value.is_wholly_known else value.items or value.members.values():
                self._trace(part, _by_type(part))
            return
        operation, operands = value.data.operation, value.data.operands
        pending = [each for each in operands if not each.is_known]
        is_collection = wanted.shape in (Shape.LIST, Shape.MAP)
        is_switch = Variation.ABSENT in wanted.variants
        condition = samples.SWITCH if is_switch else samples.FLAG
        if is_reference(value):
            self._choose(value, wanted)
        elif operation in ("if", "!", "&&", "||"):
            for each in operands[:1] if operation == "if" else pending:
                self._trace(each, condition)
        elif operation == "can":  # A false one would not agree with the samples for its operand.
            self._choose(value, samples.TRUE)
        elif operation == "==" and pending and operands[1].is_wholly_known:
            self._either(value, _unconverted(pending[0]), operands[1])
        elif operation in ("<", "<=", ">", ">=") and pending:
            self._trace(pending[0], samples.COUNT if is_switch else samples.COMPARED_NUMBER)
        elif operation == "length" and pending and pending[0].kind != "string":
            elements = samples.INSTANCES._replace(shape=Shape.LIST)
            self._trace(pending[0], elements if is_switch else samples.ELEMENTS)
        elif operation in ("[]", "lookup") and operands[0].is_mapping and operands[0].members:
            self._by_key(value, wanted)
        elif operation in ("for", "for..."):
            self._loop(operands, wanted if is_collection else samples.ELEMENTS, condition)
        elif operation == "range" and pending:
            self._trace(pending[-1], samples.BY_ARGUMENT["num_shards"])
        elif is_collection and (operation in _ON_COLLECTIONS or operation.startswith("to ")):
            shape = Shape.MAP if operation in _ON_MAPS else wanted.shape
            shape = Shape.LIST if operation in ("toset", "concat", "flatten", "distinct") else shape
            inner = pending[:1] if operation == "[*]" else pending
            if operation == "flatten" and not inner:
                inner = [each for each in operands[0].items if not each.is_known]
            for each in inner or operands:
                self._trace(each, wanted._replace(shape=shape))
        elif pending and (operation in _PASSING or operation.startswith("to ")):
            self._trace(pending[0], wanted)
        elif operation == "template" and wanted.shape is Shape.TEXT:
            for each in pending:
                self._trace(each, samples.TEXT)
        elif pending and pending[0].data.operation in ("if", "for", "for...", "defaults", "toset"):
            self._trace(pending[0], samples.ELEMENTS)
        else:
            self._choose(value, wanted)

    def _either(self, test: Value, subject: Value, constant: Value) -> None:
        """`x == c` is usually false, which leaves x free for the argument that it reaches."""
        if is_reference(subject):
            self.list_values(subject, [constant])
        self._choose(test, samples.FALSE if is_reference(subject) else samples.FLAG)

    def _by_key(self, value: Value, wanted: Samples) -> None:
        table, key, *fallback = value.data.operands
        key = _unconverted(key)
        if key.is_known:
            self._choose(value, wanted)
            return
        self.restrict(
            key, [*map(string_of, table.members), *(string_of("other") for _ in fallback)]
        )

    def _loop(self, operands: Sequence[Value], elements: Samples, condition: Samples) -> None:
        source, *rounds = operands
        if not source.is_known:
            self._trace(source, elements._replace(shape=Shape.LIST))
            return
        for test, key, _ in (each.items for each in rounds):
            self._trace(test, condition)
            for piece in _references(key):
                self._trace(piece, _by_type(piece))


def spelled(symbol: Symbol) -> str:
    """As in the code, if it is a reference."""
    operation, operands = symbol.operation, symbol.operands
    if not operands:
        return operation
    inner = [shown(each) if each.is_known else spelled(each.data) for each in operands[:2]]
    if operation.startswith("."):
        return inner[0] + operation
    if operation == "[]":
        return f"{inner[0]}[{inner[1]}]"
    return f"({inner[0]} == {inner[1]})" if operation == "==" else f"{operation}({inner[0]})"


def is_among(symbol: Symbol, references: set[str]) -> bool:
    """Whether one of the references may stand for it, also through a loop's variable."""
    name = spelled(symbol)
    last = "." + name.rpartition(".")[2]
    return any(
        each == name or each.endswith(last) or name.startswith(f"{each}[") for each in references
    )


def is_reference(value: Value) -> bool:
    """A name, or a part of what it names, such as `var.zones[0].shards`."""
    while not value.is_known:
        operation, operands = value.data.operation, value.data.operands
        if not operands:
            return True
        if not (operation.startswith(".") or (operation == "[]" and operands[1].is_known)):
            return False
        value = operands[0]
    return False


def _references(value: Value) -> Iterator[Value]:
    if is_reference(value):
        yield value
    elif not value.is_wholly_known:
        inside = (value.items or value.members.values()) if value.is_known else value.data.operands
        for each in inside:
            yield from _references(each)


def _unconverted(value: Value) -> Value:
    while not value.is_known and value.data.operation.startswith(("to ", "default")):
        value = value.data.operands[0]
    return value


def _by_type(value: Value) -> Samples:
    """For a symbol that is needed before it reaches an argument. Its name may say which."""
    if value.is_known:
        return samples.TEXT
    name = _unconverted(value).data.operation.rpartition(".")[2]
    name = {"region": "region_name", "shards": "num_shards"}.get(name, name)
    if value.kind in (*SEQUENCES, "map"):
        return samples.ELEMENTS
    by_kind = {"bool": samples.FLAG, "number": samples.NUMBER}.get(value.kind, samples.TEXT)
    return samples.BY_ARGUMENT.get(name, by_kind)


def _stand_in(symbol: Symbol, number: int | None) -> str:
    """Without a dash, which the old resource respells in the name of a region."""
    name = spelled(symbol).replace("-", "_")
    return f"<{name}>" if number is None else f"<{name} {number}>"


def _made(symbol: Value, shape: Shape, sample: object) -> Value:
    if shape in (Shape.LIST, Shape.MAP) and symbol.kind not in PRIMITIVES:
        assert isinstance(sample, int)
        if symbol.kind in MAPPINGS or (shape is Shape.MAP and symbol.kind not in SEQUENCES):
            names = symbol.type.names if symbol.kind == "object" else ("one", "two")[:sample]
            return object_of({name: attribute(symbol, name) for name in names})
        positions = map(number_of, range(sample))
        if symbol.kind == "set" and symbol.type.parts[0].kind == "object":
            return tuple_of(unknown("[]", symbol, n, type=symbol.type.parts[0]) for n in positions)
        if symbol.kind == "set" or symbol.data.operation.startswith(("set", "toset", "fileset")):
            is_numbers = symbol.type.parts[:1] == (NUMBER,)
            texts = (string_of(_stand_in(symbol.data, number)) for number in range(sample))
            return set_of(positions if is_numbers else texts)
        return tuple_of(index(symbol, position) for position in positions)
    if sample is None:
        return NULL
    for candidate in (sample, 1, True):
        with suppress(EvaluationError):
            return convert(from_plain(candidate), symbol.type)
    return from_plain(sample)


def _summary(value: Value) -> str:
    count = len(value.items or value.members)
    return shown(value) if value.is_wholly_known else f"{count} of them"
