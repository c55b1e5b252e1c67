"""Makes conditions shorter, as trees.

    on ? (on ? low : null) : null                      on ? low : null
    (free ? "TENANT" : cloud) != "TENANT"              !free && cloud != "TENANT"

Wherever the original has a value, the result has the same one. Older Terraform evaluates both sides
of `&&` and `||`, and fails on null there, so nothing moves into one of them unless it is sure to be
true or false. Newer Terraform may take a null there for false, so nothing moves out of one either.
Code with comments or line breaks is its author's layout, and stays.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce

from ...hcl.edit import code
from ...hcl.edit.code import FALSE, NULL, TRUE, Code, Form
from ..config.literals import as_bool, as_number
from .traits import cannot_fail, is_boolean

_Facts = Mapping[Code, bool]  # The tests whose outcome is settled at some place.
_MAX_NODES = 200  # The work grows faster than the code, and more would not fit a screen anyway.
_OTHER = {"==": "!=", "!=": "==", "&&": "||", "||": "&&"}


def simplified(value: Code, sound: Collection[Code] = ()) -> Code:
    """`sound` is code that is known to have a value, and not null."""
    return _Simplifier(sound).value(value, {}) if _is_manageable(value) else value


def simplified_test(test: Code, sound: Collection[Code] = ()) -> Code:
    """For a place that wants a bool, where "true" is as good as true."""
    return _Simplifier(sound).test(test, {}) if _is_manageable(test) else test


def negated(test: Code) -> Code:
    match test.bare if not _is_laid_out(test) else None:
        case Code(Form.LITERAL, bool(value)):
            return FALSE if value else TRUE
        case Code(Form.UNARY, "!", [operand]):
            return operand
        case Code(Form.OPERATION, "==" | "!=" as sign, [left, right]):
            return code.binary(left, _OTHER[sign], right)
        case Code(Form.OPERATION, "&&" | "||" as sign, operands) if all(map(is_boolean, operands)):
            return chained(_OTHER[sign], [negated(each) for each in operands])
    return code.negation(test)


def chained(sign: str, tests: Sequence[Code]) -> Code:
    if not tests:
        return TRUE if sign == "&&" else FALSE
    return reduce(lambda left, right: code.binary(left, sign, right), tests)


def links(sign: str, test: Code) -> list[Code]:
    """The tests that `&&`, or `||`, joins."""
    if (test.bare.form, test.bare.name) != (Form.OPERATION, sign) or _is_laid_out(test):
        return [test]
    return [link for operand in test.bare.operands for link in links(sign, operand)]


def choice(test: Code, then: Code, otherwise: Code) -> Code:
    """`test ? then : otherwise`, turned round if that saves a `!`."""
    match test.bare if not _is_laid_out(test) else None:
        case Code(Form.UNARY, "!", [operand]):
            return code.conditional(operand, otherwise, then)
    return code.conditional(test, then, otherwise)


class _Simplifier:
    def __init__(self, sound: Collection[Code]) -> None:
        self._sound = sound

    def value(self, node: Code, facts: _Facts) -> Code:
        if node.bare.form is not Form.CONDITIONAL:
            return node
        old_test, old_then, old_otherwise = node.bare.operands
        test = self.test(old_test, facts)
        then = self.value(old_then, _given(facts, test, True))
        otherwise = self.value(old_otherwise, _given(facts, test, False))
        # The branch that is not taken still converts the other, unless one of them is null.
        if then == otherwise or (test in (TRUE, FALSE) and NULL in (then, otherwise)):
            return otherwise if test == FALSE else then
        if test in (TRUE, FALSE):
            return node
        if merged := self._merged(test, then, otherwise, facts):
            return merged
        is_same = (test, then, otherwise) == (old_test, old_then, old_otherwise)
        return node if is_same else choice(test, then, otherwise)

    def test(self, node: Code, facts: _Facts) -> Code:
        if node in facts or negated(node) in facts:
            return TRUE if facts.get(node, not facts.get(negated(node))) else FALSE
        match node.bare:
            case Code(Form.UNARY, "!", [operand]):
                inner = self.test(operand, facts)
                return node if inner == operand and inner.form is not Form.UNARY else negated(inner)
            case Code(Form.OPERATION, "&&" | "||" as sign):
                return self._chain(sign, node, facts)
            case Code(Form.OPERATION, "==" | "!=" as sign, [left, right]):
                return self._comparison(sign, left, right, facts) or node
            case Code(Form.CONDITIONAL, _, [test, then, otherwise]):
                return self._either(test, then, otherwise, facts) or node
        return node

    def _merged(self, test: Code, then: Code, otherwise: Code, facts: _Facts) -> Code | None:
        """`a ? (b ? value : null) : null` is `a && b ? value : null`."""
        outer = _guard(test, then, otherwise)
        if not outer or outer[1].bare.form is not Form.CONDITIONAL:
            return None
        inner = _guard(*outer[1].bare.operands)
        if not inner or not self._is_total(inner[0]):
            return None
        both = self.test(code.binary(outer[0], "&&", inner[0]), facts)
        return self.value(choice(both, inner[1], NULL), facts)

    def _chain(self, sign: str, node: Code, facts: _Facts) -> Code:
        neutral, tests = sign == "&&", links(sign, node)
        for position in reversed(range(len(tests))):
            # A test matters only where the others leave the outcome open.
            others = [*tests[:position], *filter(self._is_total, tests[position + 1 :])]
            given = reduce(lambda known, other: _given(known, other, neutral), others, facts)
            tried = self.test(tests[position], given)
            tests[position] = tried if self._is_total(tried) else tests[position]
        if chained(_OTHER[sign], []) in tests:
            return chained(_OTHER[sign], [])
        kept = [test for test in tests if test != chained(sign, [])]
        if len(kept) == 1 and not (is_boolean(kept[0]) or kept[0] in self._sound):
            return node  # `true && null` may be false, but null alone is no condition.
        return node if kept == links(sign, node) else chained(sign, kept)

    def _comparison(self, sign: str, left: Code, right: Code, facts: _Facts) -> Code | None:
        """Compares each branch of a conditional with a word, to which nothing else converts."""
        word = right.name if right.form is Form.LITERAL else None
        if isinstance(word, bool) and facts.get(left) is (not word):  # As in `on && on != false`.
            return FALSE if sign == "==" else TRUE
        if not isinstance(word, str) or as_bool(word) is not None or as_number(word) is not None:
            return None
        if left.form is Form.LITERAL:
            return TRUE if (left == right) == (sign == "==") else FALSE
        if _is_another_word(left, right, facts):
            return FALSE if sign == "==" else TRUE
        if left.form is not Form.CONDITIONAL:
            return None
        test, *results = left.operands
        then, otherwise = (code.binary(result, sign, right) for result in results)
        return self._either(test, then, otherwise, facts)

    def _either(self, test: Code, then: Code, otherwise: Code, facts: _Facts) -> Code | None:
        """A conditional between two tests, as `&&` or `||`."""
        test = self.test(test, facts)
        then = self.test(then, _given(facts, test, True))
        otherwise = self.test(otherwise, _given(facts, test, False))
        if test in (TRUE, FALSE) or then == otherwise:
            return otherwise if test == FALSE else then
        for when, settled, rest in ((test, then, otherwise), (negated(test), otherwise, then)):
            if settled == TRUE and self._is_total(rest):
                return self.test(code.binary(when, "||", rest), facts)
            if settled == FALSE and self._is_total(rest):
                return self.test(code.binary(negated(when), "&&", rest), facts)
        return None

    def _is_total(self, test: Code) -> bool:
        """Whether it is true or false wherever it is evaluated."""
        match test.bare:
            case _ if test in self._sound:
                return True
            case Code(Form.OPERATION, "&&" | "||", items) | Code(Form.UNARY, "!", items):
                return all(map(self._is_total, items))
            case Code(Form.OPERATION, "==" | "!=", items):
                return all(item in self._sound or cannot_fail(item) for item in items)
        return is_boolean(test) and cannot_fail(test)


def _given(facts: _Facts, test: Code, outcome: bool) -> _Facts:
    known = {**facts, test: outcome}
    match test.bare:
        case Code(Form.UNARY, "!", [operand]):
            return _given(known, operand, not outcome)
        case Code(Form.OPERATION, sign, operands) if sign == ("&&" if outcome else "||"):
            for operand in operands:
                known |= _given(known, operand, outcome)
        case Code(Form.CONDITIONAL, _, [when, then, otherwise]):
            excluded = FALSE if outcome else TRUE
            if excluded in (then, otherwise):
                return _given(known, when, then != excluded)
    return known


def _is_another_word(value: Code, word: Code, facts: _Facts) -> bool:
    for test, outcome in facts.items():
        match test.bare:
            case Code(Form.OPERATION, sign, [left, Code(Form.LITERAL, str()) as other]):
                if sign == ("==" if outcome else "!=") and left == value and other != word:
                    return True
    return False


def _guard(test: Code, then: Code, otherwise: Code) -> tuple[Code, Code] | None:
    """When a conditional is not null, and what it is then."""
    if otherwise == NULL:
        return test, then
    return (negated(test), otherwise) if then == NULL else None


def _is_manageable(value: Code) -> bool:
    return not _is_laid_out(value) and sum(1 for _ in value.walk()) <= _MAX_NODES


def _is_laid_out(value: Code) -> bool:
    return value.is_multiline or bool(value.comments)
