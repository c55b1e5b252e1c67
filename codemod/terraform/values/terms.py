"""Expressions together with what is known about them, and guards that appear only when needed."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from ...hcl import code
from ...hcl.code import NULL, Code, Form
from .known import Known, constant, either


class Choice(NamedTuple):
    """`test ? then : otherwise`, where one branch is a literal."""

    test: Code
    then: "Term"
    otherwise: "Term"


@dataclass(frozen=True, slots=True)
class Term:
    code: Code
    known: Known
    is_literal: bool = False
    null_unless: Code | None = None  # The test, if the term is `test ? value : null`.
    choice: Choice | None = None
    guard: "tuple[Code, Term] | None" = None  # Such a test and value that a rule has written.

    @property
    def is_null(self) -> bool:
        return self.is_literal and None in self.known.seen

    @property
    def integer(self) -> int | None:
        """Only of a literal: a rule must not cut the link to a local that someone may edit."""
        return self.known.integer if self.is_literal else None


# True and False are settled now, and code when Terraform runs.
Test = Code | bool


def literal(value: str | int | None) -> Term:
    if value is None:
        return Term(NULL, constant(None), is_literal=True)
    text = code.string(value) if isinstance(value, str) else code.number(value)
    return Term(text, constant(value), is_literal=True)


def all_of(*tests: Test) -> Test:
    if any(test is False for test in tests):
        return False
    distinct = list(dict.fromkeys(test for test in tests if isinstance(test, Code)))
    return reduce(lambda a, b: code.binary(a, "&&", b), distinct) if distinct else True


def _conjuncts(test: Code) -> set[Code]:
    is_chain = (test.bare.form, test.bare.name) == (Form.OPERATION, "&&")
    return set().union(*map(_conjuncts, test.bare.operands)) if is_chain else {test}


def is_on(flag: Term | None) -> Test:
    if flag is None:
        return False
    if flag.is_literal:
        return bool(flag.known.truth)
    if flag.known.may_be_null:
        return code.call("coalesce", flag.code, code.FALSE)
    return flag.code


def is_positive(count: Term) -> Test:
    known = count.known
    if count.is_literal:
        return bool(known.numbers) and min(known.numbers) > 0
    if not known.open and not known.may_be_null and min(known.numbers, default=0) > 0:
        return True
    return code.binary(or_else(count, literal(0)).code, ">", code.number(0))


def or_else(term: Term | None, default: Term) -> Term:
    """The term, or the default where it is absent, null or empty."""
    if term is None or term.is_null or (term.is_literal and "" in term.known.seen):
        return default
    if not term.known.may_be_null and "" not in term.known.seen:
        return term
    if branched := _in_branches(term, lambda branch: or_else(branch, default)):
        return branched
    known = either([term.known.without(None).without(""), default.known])
    return Term(code.call("coalesce", term.code, default.code), known)


def only_if(test: Test, term: Term) -> Term:
    if isinstance(test, bool):
        return term if test else literal(None)
    if term.is_null or term.null_unless == test:
        return term
    known = either([term.known, constant(None)])
    both, value, choice = test, term.code, term.choice
    if term.guard:
        both, value = code.binary(test, "&&", term.guard[0]), term.guard[1].code
    elif choice and choice.otherwise.is_null and _conjuncts(choice.test) < _conjuncts(test):
        value = choice.then.code
    return Term(code.conditional(both, value, NULL), known, null_unless=test)


def null_for(unset: str | int, term: Term) -> Term:
    """Turn a value that used to mean "unset" into null, if the term is seen to take it."""
    marker = literal(unset)
    seen = term.known.seen if isinstance(unset, str) else term.known.numbers
    if unset not in seen:
        return term
    if term.is_literal:
        return literal(None)
    if branched := _in_branches(term, lambda branch: null_for(unset, branch)):
        return branched
    # `"0" == 0` is false, so text is converted first.
    is_text = isinstance(unset, int) and term.known.kind != "number" and term.known.strings
    compared = code.call("tonumber", term.code) if is_text else term.code
    guarded = code.conditional(code.binary(compared, "==", marker.code), NULL, term.code)
    (value,) = marker.known.seen
    known = either([term.known.without(value), constant(None)])
    return Term(guarded, known, guard=(code.binary(compared, "!=", marker.code), term))


def mapped(term: Term, function: Callable[[Code], Code]) -> Term:
    """A function of the term, which leaves null as it is."""
    if term.is_null:
        return term
    if branched := _in_branches(term, lambda branch: mapped(branch, function)):
        return branched
    result = function(term.code)
    if term.guard:
        test, value = term.guard
        if value.known.may_be_null:
            test = code.binary(code.binary(value.code, "!=", NULL), "&&", test)
        result = code.conditional(test, function(value.code), NULL)
    elif term.known.may_be_null:
        result = code.conditional(code.binary(term.code, "==", NULL), NULL, result)
    return Term(result, replace(term.known, seen=term.known.seen & {None}, open=True))


def _in_branches(term: Term, change: Callable[[Term], Term]) -> Term | None:
    """Changes each branch of a conditional, where a guard around it would have to repeat it."""
    if term.choice is None:
        return None
    test, then, otherwise = term.choice
    if any(each.code in test.walk() for each in (then, otherwise) if not each.is_literal):
        return None  # The test tells more about that branch than is known of it alone.
    then, otherwise = change(then), change(otherwise)
    known = either([then.known, otherwise.known])
    known = replace(known, late=term.known.late, sensitive=term.known.sensitive)
    result = code.conditional(test, then.code, otherwise.code)
    return Term(result, known, choice=Choice(test, then, otherwise))
