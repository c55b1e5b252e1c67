"""A unit's inputs as the tfvars file that would give its module the same values.

Terragrunt hands each input over as a TF_VAR_ variable, and so as text: a string as it is, and
anything else as JSON. Terraform parses that text only for a variable of a collection type or `any`.
"""

from collections.abc import Iterator, Mapping

from ..hcl.edit import code
from ..hcl.syntax.errors import HclSyntaxError
from ..hcl.syntax.nodes import Expression, Variable
from ..hcl.syntax.parser import parse_expression
from ..terraform.values.exact.errors import Inexact, LimitExceeded
from ..terraform.values.exact.functions.encodings import jsonencode
from ..terraform.values.exact.passages import Passage, Snippet
from ..terraform.values.exact.value import Value
from .resolved import member
from .stitched import StitchedText

_UNKNOWN = Snippet("unknown")
_MAX_VALUES = 20_000  # Locals that each name the one before twice stand for any number.


def inputs_text(
    inputs: Value, types: Mapping[str, Expression | None], home: Passage
) -> StitchedText:
    """`types` has the type constraint, if any, of each variable of the module."""
    snippets: list[Snippet] = []
    for name, constraint in types.items():
        if not (value := member(inputs, name)).is_null:  # A null is not passed at all.
            snippets += [Snippet(f"{name} = "), *_as_received(value, constraint), Snippet("\n")]
    return StitchedText(snippets, home)


def _as_received(value: Value, constraint: Expression | None) -> list[Snippet]:
    snippets = []
    for snippet in _written(value):
        snippets.append(snippet)
        if len(snippets) > _MAX_VALUES:
            return [_UNKNOWN]
    is_primitive = isinstance(constraint, Variable) and constraint.name != "any"
    try:
        if isinstance(value.data, str) and constraint and not is_primitive:
            parse_expression(value.data)
            return [Snippet(f"({value.data}\n)")]
        is_collection = value.is_sequence or value.is_mapping
        if (constraint is None and not isinstance(value.data, str)) or (
            is_primitive and is_collection
        ):
            return [Snippet(code.string(jsonencode(value).data).text, value.literal)]
    except (HclSyntaxError, Inexact, LimitExceeded):
        return [_UNKNOWN]
    return snippets


def _written(value: Value) -> Iterator[Snippet]:
    if value.literal:
        yield Snippet(value.literal.text, value.literal)
    elif not value.is_known:
        yield _UNKNOWN
    elif value.is_sequence:
        yield Snippet("[")
        for item in value.data:
            yield from _written(item)
            yield Snippet(", ")
        yield Snippet("]")
    elif value.is_mapping:
        yield Snippet("{\n")
        for name, each in value.data.items():
            yield Snippet(f"{code.key(name).text} = ")
            yield from _written(each)
            yield Snippet("\n")
        yield Snippet("}")
    elif isinstance(value.data, str):
        yield Snippet(code.string(value.data).text)
    else:
        yield Snippet(value.string or "null")
