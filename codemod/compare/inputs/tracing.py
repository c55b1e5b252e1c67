"""Finds the symbols that need samples, when a value is computed from them.

`var.big ? 80 : var.disk` gets no sample of its own. `var.big` gets those of a flag, and the next
evaluation then brings `var.disk` to the argument.
"""

from collections.abc import Sequence
from typing import Protocol

from msgspec.structs import replace

from ...terraform.values.exact.types import SEQUENCES
from ...terraform.values.exact.value import Symbol, Value, number_of, string_of
from . import samples
from .samples import Samples, Shape, Variation
from .symbols import is_reference, unconverted

# What these give is their first unknown operand, as far as samples go.
_PASSING = {"try", "coalesce", "default", "tonumber", "tostring", "tobool", "max", "min", "+", "*"}
_ON_COLLECTIONS = {
    *("try", "default", "defaults", "coalesce", "coalescelist", "concat", "flatten", "compact"),
    *("tolist", "toset", "distinct", "reverse", "sort", "[*]", "keys", "values", "merge", "tomap"),
}
_ON_MAPS = ("keys", "values", "merge", "tomap")
_ON_LISTS = ("toset", "concat", "flatten", "distinct")
_LOOPS = ("for", "for...")


class Chooser(Protocol):
    def choose(self, value: Value, wanted: Samples) -> None: ...

    def list_values(self, symbol: Value, values: Sequence[Value]) -> None: ...

    def restrict(self, symbol: Value, values: Sequence[Value]) -> None: ...


class Tracer:
    def __init__(self, chooser: Chooser) -> None:
        self._chooser = chooser
        self._traced: set[Symbol] = set()
        self._unfolded: set[Symbol] = set()

    def trace(self, value: Value, wanted: Samples) -> None:
        """Where the operation is not plain, the value as a whole gets the samples."""
        if value.is_known:
            for part in () if value.is_wholly_known else value.items or value.members.values():
                self.trace(part, _by_type(part))
        elif value.data not in self._traced:
            self._traced.add(value.data)
            is_passed_on = not is_reference(value) and (
                self._in_condition(value, wanted)
                or self._in_collection(value, wanted)
                or self._in_scalar(value, wanted)
            )
            if not is_passed_on:
                self._chooser.choose(value, wanted)

    def unfold(self, value: Value) -> None:
        """For a value that a cluster is only part of: what decides which part is read."""
        if value.is_known or is_reference(value) or value.data in self._unfolded:
            return
        self._unfolded.add(value.data)
        operation, operands = value.data.operation, value.data.operands
        first = operands[0]
        if operation in ("[]", "element") and first.is_sequence:
            positions = list(map(number_of, range(len(first.items))))
            self._chooser.restrict(unconverted(operands[1]), positions)
        elif operation == "if" or (operation in ("[]", "lookup") and first.is_mapping):
            self.trace(value, samples.TEXT)
        elif operation in (*_ON_COLLECTIONS, *_LOOPS, "setproduct", "lookup"):
            shape = Shape.MAP if operation in (*_ON_MAPS, "lookup") else Shape.LIST
            parts = {"flatten": first.items, "lookup": [first], "[*]": [first]}
            for each in filter(is_reference, parts.get(operation, operands)):
                self.trace(each, replace(samples.ELEMENTS, shape=shape))
        for each in operands:
            self.unfold(each)

    def _in_condition(self, value: Value, wanted: Samples) -> bool:
        operation, operands = value.data.operation, value.data.operands
        pending = [each for each in operands if not each.is_known]
        is_switch = Variation.ABSENT in wanted.variants
        if operation == "if":
            self._chain(value, _condition_for(wanted))
        elif operation in ("!", "&&", "||"):
            for each in pending:
                self.trace(each, _condition_for(wanted))
        elif operation == "can":  # A false one would not agree with the samples for its operand.
            self._chooser.choose(value, samples.TRUE)
        elif operation == "==" and pending and operands[1].is_wholly_known:
            self._equality(value, unconverted(pending[0]), operands[1])
        elif operation in ("<", "<=", ">", ">=") and pending:
            self.trace(pending[0], samples.COUNT if is_switch else samples.COMPARED_NUMBER)
        elif operation == "length" and pending and pending[0].kind != "string":
            instances = replace(samples.INSTANCES, shape=Shape.LIST)
            self.trace(pending[0], instances if is_switch else samples.ELEMENTS)
        else:
            return False
        return True

    def _chain(self, value: Value, condition: Samples) -> None:
        """`x == "a" ? ... : x == "b" ? ...` is followed to its end at once."""
        while not value.is_known and value.data.operation == "if":
            test, _, value = value.data.operands
            self.trace(test, condition)
            if test.data.operation != "==":
                break

    def _equality(self, test: Value, subject: Value, constant: Value) -> None:
        """`x == c` is usually false, which leaves x free for the argument that it reaches."""
        if is_reference(subject):
            self._chooser.list_values(subject, [constant])
        self._chooser.choose(test, samples.FALSE if is_reference(subject) else samples.FLAG)

    def _in_collection(self, value: Value, wanted: Samples) -> bool:
        operation, operands = value.data.operation, value.data.operands
        pending = [each for each in operands if not each.is_known]
        is_collection = wanted.shape in (Shape.LIST, Shape.MAP)
        if operation in ("[]", "lookup") and operands[0].is_mapping and not operands[1].is_known:
            table, key, *fallback = operands
            names = [*table.members, *("other" for _ in fallback)]
            self._chooser.restrict(unconverted(key), list(map(string_of, names)))
        elif operation in _LOOPS:
            self._loop(operands, wanted if is_collection else samples.ELEMENTS)
        elif operation == "range" and pending:
            self.trace(pending[-1], samples.BY_ARGUMENT["num_shards"])
        elif is_collection and (operation in _ON_COLLECTIONS or operation.startswith("to ")):
            shape = Shape.MAP if operation in _ON_MAPS else wanted.shape
            shape = Shape.LIST if operation in _ON_LISTS else shape
            inner = pending[:1] if operation == "[*]" else pending
            if operation == "flatten" and not inner:
                inner = [each for each in operands[0].items if not each.is_known]
            for each in inner or operands:
                self.trace(each, replace(wanted, shape=shape))
        else:
            return False
        return True

    def _loop(self, operands: Sequence[Value], elements: Samples) -> None:
        source, *rounds = operands
        if not source.is_known:
            self.trace(source, replace(elements, shape=Shape.LIST))
            return
        for test, key, _ in (each.items for each in rounds):
            self.trace(test, _condition_for(elements))
            self._pieces(key)

    def _pieces(self, value: Value) -> None:
        if value.is_known or is_reference(value):
            self.trace(value, _by_type(value))
        elif value.data not in self._traced:
            self._traced.add(value.data)
            for each in value.data.operands:
                self._pieces(each)

    def _in_scalar(self, value: Value, wanted: Samples) -> bool:
        operation = value.data.operation
        pending = [each for each in value.data.operands if not each.is_known]
        if not pending:
            return False
        if operation in _PASSING or operation.startswith("to "):
            self.trace(pending[0], wanted)
        elif operation == "template" and wanted.shape is Shape.TEXT:
            for each in pending:
                self.trace(each, samples.TEXT)
        elif pending[0].data.operation in ("if", *_LOOPS, "defaults", "toset"):
            self.trace(pending[0], samples.ELEMENTS)
        elif _picks_from_table(pending[0]):
            self.trace(pending[0], wanted)
        else:
            return False
        return True


def _picks_from_table(value: Value) -> bool:
    """As `local.settings[var.environment].size` does."""
    while not value.is_known and value.data.operands:
        operation, (value, *others) = value.data.operation, value.data.operands
        if operation in ("[]", "lookup") and value.is_mapping:
            return not others[0].is_known
        if not operation.startswith((".", "[]")):
            break
    return False


def _condition_for(wanted: Samples) -> Samples:
    return samples.SWITCH if Variation.ABSENT in wanted.variants else samples.FLAG


def _by_type(value: Value) -> Samples:
    """For a symbol that is needed before it reaches an argument. Its name may say which."""
    if value.is_known:
        return samples.TEXT
    name = unconverted(value).data.operation.rpartition(".")[2]
    name = {"region": "region_name", "shards": "num_shards"}.get(name, name)
    if value.kind in (*SEQUENCES, "map"):
        return samples.ELEMENTS
    by_kind = {"bool": samples.FLAG, "number": samples.NUMBER}.get(value.kind, samples.TEXT)
    return samples.BY_ARGUMENT.get(name, by_kind)
