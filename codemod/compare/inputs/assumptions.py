"""Gives made-up values to symbols, the same ones on both sides.

`var.disk` and `var.disk == 0 ? null : var.disk` are different symbols, so comparing symbols alone
would say nothing about a guard. A symbol that reaches `disk_size_gb` on the old side therefore gets
the samples for that argument, and both sides are evaluated with each of them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from ...terraform.values.exact.access import attribute, index
from ...terraform.values.exact.convert import convert, set_of
from ...terraform.values.exact.errors import EvaluationError
from ...terraform.values.exact.show import shown
from ...terraform.values.exact.types import MAPPINGS, NUMBER, PRIMITIVES, SEQUENCES
from ...terraform.values.exact.value import (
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
from .samples import Samples, Shape, Variation
from .symbols import is_among, is_reference, spelled, words_in

ATLAS = "Atlas's "  # Starts the name of a symbol for a value that only Atlas knows.
_TYPED_BY_A_PERSON = ("var.", "terraform.")
MOST_LISTED = 24


class Trial(Struct, frozen=True):
    variation: Variation = Variation.DEFAULTS
    turn: int = 0  # From 1: which of the values that the code lists for a symbol it takes.
    only: frozenset[Symbol] | None = None  # If given, the others keep their usual value.


class _Choice(Struct, frozen=True):
    shape: Shape
    usual: object
    variants: dict[Variation, object]


class Assumptions:
    """Those of one environment."""

    def __init__(self) -> None:
        self._choices: dict[Symbol, _Choice] = {}
        self._listed: dict[Symbol, list[Value]] = {}
        self._offered = {Variation.DEFAULTS}
        self._turns: Counter[tuple[object, ...]] = Counter()
        self.symbols_met = 0
        self.partly_tried = ""  # An input for which the code lists more values than are tried.
        self.start(Trial())

    def start(self, trial: Trial, *, learns: bool = True) -> None:
        self.trial, self.learns = trial, learns
        self.used: dict[Symbol, Value] = {}
        self.varied: dict[Symbol, Value] = {}  # Those that do not have their usual value.
        self.has_learnt = False  # What was evaluated earlier may still hold the symbol.
        self._deferred: list[tuple[Value, Samples | None]] = []

    def trials(self) -> Iterator[Trial]:
        """Those that would make a difference. Each may show the need for more."""
        done: set[Trial] = set()
        while True:
            wanted = list(map(Trial, sorted(self._offered)))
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
        listed += [each for each in values[: MOST_LISTED + 1] if each not in listed]
        if listed[MOST_LISTED:]:
            del listed[MOST_LISTED:]
            self.partly_tried = spelled(symbol.data)

    def restrict(self, symbol: Value, values: Sequence[Value]) -> None:
        """To the values that a `validation` admits, or the keys of a table."""
        self.list_values(symbol, values)
        if values and symbol.data not in self._choices:
            self._choices[symbol.data] = _Choice(Shape.SCALAR, values[0], {})
            self.has_learnt = True

    def takes_listed(self, symbol: Value) -> bool:
        is_chosen = self.trial.only is None or symbol.data in self.trial.only
        return is_chosen and 0 < self.trial.turn <= len(self._listed.get(symbol.data, ()))

    def substitute(self, value: Value) -> Value:
        symbol: Symbol = value.data
        self.symbols_met += 1
        if symbol.operation in ("try", "can") and symbol.operands[0].is_known:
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
        self.choose(value, wanted)
        return self.substitute(value)

    def learn(self) -> bool:
        """Whether the old side has to be evaluated again, with more values."""
        if not self._deferred:
            return False
        from .tracing import Tracer

        count, deferred, self._deferred = len(self._choices), self._deferred, []
        tracer = Tracer(self)
        for value, wanted in deferred:
            if wanted:
                tracer.trace(value, wanted)
            else:
                tracer.unfold(value)
        return len(self._choices) > count

    def explore(self, value: Value) -> None:
        """For a value of a reader that could not be compared as a symbol."""
        self._deferred.append((value, None))

    def inputs(self, code: str) -> str:
        """Those that tell this trial from the others, or else those that the code names."""
        names = words_in(code)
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

    def choose(self, value: Value, wanted: Samples) -> None:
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
