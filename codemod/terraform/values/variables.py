"""What is known about an input variable: its type, with the values that it is given."""

import re
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ...hcl.syntax.tokens import IN_NAME
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_string, unwrapped
from ..config.scope import Scope
from .inputs import Inputs
from .known import Contents, Known, constant, converted, either, holding

# A search is ten times faster if it starts with a literal, and not with \b.
_NULL_TEST = rf"var(?<!\wvar)\.({IN_NAME}+)\s*[!=]=\s*null"


class Variables:
    def __init__(self, evaluate: Callable[[Expression, Scope], Known], inputs: Inputs) -> None:
        self._evaluate, self._inputs = evaluate, inputs
        self._tested_for_null: dict[Declarations, set[str]] = {}
        self._operands: dict[Declarations, set[str]] = {}

    def value_of(self, variable: Declaration) -> Known:
        module, all_shown = variable.module, self._inputs.are_all_seen(variable)
        written = [source.written for source in self._inputs.sources(variable) if source.written]
        if default := variable.argument("default"):
            written.append((default[1], Scope(module, default[0])))
        examples = [self._evaluate(*each) for each in written]
        for path, values in self._inputs.suggestions(variable).items():
            examples += [_holding_at(path, constant(value.data)) for value in values]
        constraint = variable.argument("type")
        value = _untyped(either(examples), all_shown) if examples else Known()
        if constraint:
            value = self._typed(constraint[1], Scope(module, constraint[0]), value)
        if module.has_unseen_callers:
            value = _with_null_elements(value)
        if not (default or value.all_shown) or self._is_tested_for_null(variable):
            value = replace(value, nullable=True)
        if module.has_unseen_callers and not value.nullable:
            value = replace(value, nullable=variable.name not in self._never_null(module))
        if self._inputs.flag(variable, "nullable") is False:
            value = value.without(None)
        sensitive = value.sensitive or bool(self._inputs.flag(variable, "sensitive"))
        return replace(value, late=True, sensitive=sensitive)

    def _typed(self, constraint: Expression, scope: Scope, given: Known) -> Known:
        """What a type makes of the values given. An object drops what its type does not name."""
        match constraint:
            case nodes.Variable(name="string" | "number" | "bool"):
                return converted(given, constraint.name)
            case nodes.Call(name="list" | "set" | "map", arguments=[inner]):
                element = given.each()
                contents = holding(self._typed(inner, scope, element))
                keys = given.keys | given.members.names
                return replace(given, kind=constraint.name, members=contents, keys=keys)
            case nodes.Call(name="object", arguments=[nodes.Object(items=items)]):
                types = {literal_string(item.key) or "": item.value for item in items}
                contents = Contents(
                    types,
                    lambda name: self._attribute(types[name], scope, given, name),
                    lambda: either(contents.values()) if types else Known(),
                )
                lengths = frozenset([len(types)])
                return replace(given, kind="object", members=contents, lengths=lengths)
        return given

    def _attribute(self, constraint: Expression, scope: Scope, whole: Known, name: str) -> Known:
        found = whole.members.find(name)
        given = (
            replace(found, nullable=False)
            if found
            else Known(all_shown=whole.all_shown, opaque=whole.opaque)
        )
        match constraint:
            case nodes.Call(name="optional", arguments=[inner, *default]):
                fallback = self._evaluate(default[0], scope) if default else constant(None)
                value = either([given.without(None), _untyped(fallback, whole.all_shown)])
                return self._typed(inner, scope, value)
        return self._typed(constraint, scope, replace(given, nullable=not given.all_shown))

    def _never_null(self, module: Declarations) -> set[str]:
        """The variables for which null already makes the module fail."""
        if module not in self._operands:
            found = (name for node in _always_evaluated(module) for name in _operands(node))
            self._operands[module] = set(found)
        return self._operands[module]

    def _is_tested_for_null(self, variable: Declaration) -> bool:
        module = variable.module
        if module not in self._tested_for_null:
            texts = [*(file.document.text for file in module.source.files), *module.source.unparsed]
            found = (re.findall(_NULL_TEST, text) for text in texts)
            self._tested_for_null[module] = {name for names in found for name in names}
        return variable.name in self._tested_for_null[module]


def _always_evaluated(module: Declarations) -> Iterator[Expression]:
    yield from (definitions[-1][1].value for definitions in module.locals.values())
    for each in module.all("resource", "data", "module"):
        if count := each.argument("count"):
            yield count[1]
        elif not each.is_repeated and len(each.definitions) == 1:
            body = each.definitions[0].block.body
            if not any(block.body.attribute("enabled") for block in body.blocks("lifecycle")):
                yield from (attribute.value for attribute in body.attributes())


def _operands(node: Expression, is_operand: bool = False) -> Iterator[str]:
    """The variables that an expression surely calculates with, or takes as a condition."""
    match unwrapped(node):
        case nodes.Traversal(base=nodes.Variable(name="var"), steps=[nodes.GetAttr(name=name)]):
            yield from [name] if is_operand else []
        case nodes.Conditional(condition=inner) | nodes.Unary(operand=inner):
            yield from _operands(inner, True)
        case nodes.Operation(operators=[sign, *_], operands=operands):
            for operand in operands if sign not in ("==", "!=", "&&", "||") else ():
                yield from _operands(operand, True)


def _holding_at(path: tuple[str | None, ...], part: Known) -> Known:
    """An example that shows one part of a value. None in the path is any element."""
    if not path:
        return part
    inner = _holding_at(path[1:], part)
    if (name := path[0]) is None:
        return Known(open=False, members=holding(inner))
    return Known(open=False, kind="object", members=Contents([name], lambda _: inner))


def _with_null_elements(value: Known) -> Known:
    """A caller elsewhere may pass null in a list or a map, as it may for the whole variable."""

    def member(name: str) -> Known | None:
        found = value.members.find(name)
        return found and _with_null_elements(found)

    def element() -> Known:
        found = _with_null_elements(value.each())
        return found if value.kind in ("object", "set") else replace(found, nullable=True)

    if value.kind in ("string", "number", "bool") or not value.open:
        return value
    return replace(value, members=Contents(value.members.names, member, element))


def _untyped(example: Known, all_shown: bool) -> Known:
    """An example as evidence: at every depth, a later value may differ from it in any way."""

    def member(name: str) -> Known | None:
        found = example.find(name)
        return found and replace(_untyped(found, all_shown), nullable=True)

    def element() -> Known:
        return _untyped(example.each(), all_shown)

    all_shown &= example.is_complete
    contents = Contents(example.members, member, element if example.members.has_elements else None)
    return replace(example, open=True, kind=None, members=contents, late=False, all_shown=all_shown)
