"""What is known about an input variable: its type, with the values that it is given."""

import re
from collections.abc import Callable
from dataclasses import replace

from ...hcl.syntax import nodes
from ...hcl.syntax.nodes import Expression
from ..config.declarations import Declaration, Declarations
from ..config.literals import literal_string
from ..config.scope import Scope
from .known import Contents, Known, constant, converted, either, holding

# A search is ten times faster if it starts with a literal, and not with \b.
_NULL_TEST = re.compile(r"var(?<!\wvar)\.([\w-]+)\s*[!=]=\s*null")


class Variables:
    def __init__(self, evaluate: Callable[[Expression, Scope], Known]) -> None:
        self._evaluate = evaluate
        self._tested_for_null: dict[Declarations, set[str]] = {}
        self._in_tfvars: dict[Declarations, dict[str, list[tuple[Expression, Scope]]]] = {}

    def value_of(self, variable: Declaration) -> Known:
        def setting(name: str) -> Known | None:
            found = variable.argument(name)
            return self._evaluate(found[1], Scope(variable.module, found[0])) if found else None

        module, default, given = variable.module, setting("default"), self._given(variable)
        # A root takes values from the command line and the environment, unless files hold them.
        has_source = bool(given or (default and module.callers))
        all_shown = has_source and not module.has_unseen_callers
        examples = [*given, *([default] if default else [])]
        constraint = variable.argument("type")
        value = _untyped(either(examples), all_shown) if examples else Known()
        if constraint:
            value = self._typed(constraint[1], Scope(module, constraint[0]), value)
        if self._is_tested_for_null(variable) or not (default or value.all_shown):
            value = replace(value, nullable=True)
        if (nullable := setting("nullable")) and nullable.truth is False:
            value = value.without(None)
        sensitive = setting("sensitive")
        return replace(
            value, late=True, sensitive=value.sensitive or bool(sensitive and sensitive.truth)
        )

    def _typed(self, constraint: Expression, scope: Scope, given: Known) -> Known:
        """What a type makes of the values given. An object drops what its type does not name."""
        match constraint:
            case nodes.Variable(name="string" | "number" | "bool"):
                return converted(given, constraint.name)
            case nodes.Call(name="list" | "set" | "map", arguments=[inner]):
                element = given.each() if given.element else Known(all_shown=given.all_shown)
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
        given = replace(found, nullable=False) if found else Known(all_shown=whole.all_shown)
        match constraint:
            case nodes.Call(name="optional", arguments=[inner, *default]):
                fallback = self._evaluate(default[0], scope) if default else constant(None)
                value = either([given.without(None), _untyped(fallback, whole.all_shown)])
                return self._typed(inner, scope, value)
        return self._typed(constraint, scope, replace(given, nullable=not given.all_shown))

    def _given(self, variable: Declaration) -> list[Known]:
        """The values that scanned callers, tfvars files and Terragrunt inputs give."""
        module = variable.module
        if module not in self._in_tfvars:
            by_name = self._in_tfvars[module] = {}
            for file in module.source.tfvars:
                for each in file.document.body.attributes():
                    by_name.setdefault(each.name, []).append((each.value, Scope(module, file)))
        written = [
            (found[1], Scope(call.module, found[0], call))
            for call in (*module.callers, *module.remote_callers)
            if (found := call.argument(variable.name))
        ]
        written += self._in_tfvars[module].get(variable.name, [])
        unreadable = [Known()] if module.source.unknown_tfvars else []
        return [*(self._evaluate(*each) for each in written), *unreadable]

    def _is_tested_for_null(self, variable: Declaration) -> bool:
        module = variable.module
        if module not in self._tested_for_null:
            texts = [*(file.document.text for file in module.source.files), *module.source.unparsed]
            self._tested_for_null[module] = {n for text in texts for n in _NULL_TEST.findall(text)}
        return variable.name in self._tested_for_null[module]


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
