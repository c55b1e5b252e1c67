"""Whether a value that suited a field's old type suits the new one."""

import re
from enum import IntEnum

from ..hcl.syntax.nodes import Keyword, Number, Template, Text
from ..terraform.dumps.schema_field import SchemaField
from .values import Structure, WrittenValue

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")


class Fit(IntEnum):
    NO = 0
    MAYBE = 1
    YES = 2


def fit(value: WrittenValue, old: SchemaField, new: SchemaField) -> Fit:
    if new.type == "dynamic":
        return Fit.YES
    before, after = _shapes(old), _shapes(new)
    verdicts = [Fit.YES]
    for depth, wanted in enumerate(after):
        # Where the text does not show the shape, it is the one that the old version asked for.
        assumed = before[depth] if old.as_attribute and depth < len(before) else wanted
        for element in value.elements(depth):
            shape = element.structure or assumed
            if wanted and shape is not wanted:
                verdicts.append(Fit.NO if shape else Fit.MAYBE)
            elif wanted is Structure.PRIMITIVE and new.element not in ("string", old.element):
                verdicts.append(_converts(element, new.element))
    return min(verdicts)


def _shapes(field: SchemaField) -> list[Structure | None]:
    """From the outside in."""
    outer = [
        Structure.MAPPING if each == "map" else Structure.SEQUENCE for each in field.collections
    ]
    if field.element.startswith("tuple"):
        return [*outer, Structure.SEQUENCE]
    innermost = {"object": Structure.MAPPING, "dynamic": None}.get(
        field.element, Structure.PRIMITIVE
    )
    return [*outer, innermost]


def _converts(value: WrittenValue, wanted: str) -> Fit:
    match value.literal:
        case Number():
            converts = wanted == "number"
        case Keyword():
            converts = wanted == "bool"
        case Template(parts=[]):
            converts = False
        case Template(parts=[Text(value=text)]) if wanted == "bool":
            converts = text in ("true", "false", "1", "0")
        case Template(parts=[Text(value=text)]):
            converts = bool(_NUMBER.fullmatch(text))
        case _:
            return Fit.MAYBE
    return Fit.YES if converts else Fit.NO
