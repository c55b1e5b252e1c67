"""Expressions together with what is known about them, and guards that appear only when needed."""

from collections.abc import Callable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from ...hcl.edit import code
from ...hcl.edit.code import FALSE, NULL, TRUE, Code, Form
from .known import Known, constant, either
from .simplify import chained, choice, links, negated, simplified, simplified_test
from .traits import cannot_fail


class Choice(Struct, frozen=True):
    """`test ? then : otherwise`, where one branch is a literal."""

    test: Code
    then: "Term"
    otherwise: "Term"
    definition: Code | None = None  # What the test stands for, if it names a local.


class Term(Struct, frozen=True):
    """The value of an argument. Terraform evaluates it, whatever guard is put around it."""

    code: Code
    known: Known
    is_literal: bool = False
    choice: Choice | None = None

    @property
    def is_null(self) -> bool:
        return self.is_literal and None in self.known.seen

    @property
    def integer(self) -> int | None:
        """Only of a literal: a rule must not cut the link to a local that someone may edit."""
        return self.known.integer if self.is_literal else None

    @property
    def string(self) -> str | None:
        """Only of a literal, for the same reason."""
        return self.known.string if self.is_literal else None

    def could_be(self, word: str) -> bool:
        """Whether it can be this word, today or after an edit to a local or a variable."""
        if self.is_literal:
            return word in self.known.seen
        return any(
            each.form is not Form.LITERAL or each.name == word for each in _results(self.code)
        )

    @property
    def guard(self) -> "Choice | None":
        """The term as `test ? value : null`, whichever way round it is written."""
        if (old := self.choice) is None or old.otherwise.is_null:
            return old
        if not old.then.is_null:
            return None
        definition = old.definition and negated(old.definition)
        return Choice(negated(old.test), old.otherwise, old.then, definition)


# True and False are settled now, and code when Terraform runs.
Test = Code | bool


def literal(value: str | int | None) -> Term:
    if value is None:
        return Term(NULL, constant(None), is_literal=True)
    text = code.string(value) if isinstance(value, str) else code.number(value)
    return Term(text, constant(value), is_literal=True)


def settled(test: Code) -> Test:
    return bool(test.bare.name) if test in (TRUE, FALSE) else test


def unmarked(derived: Code, *sources: Term) -> Code:
    """For a test, a count or a sort key, which would make all that it selects sensitive.

    Before Terraform 1.7, `nonsensitive` fails on a value that turns out not to be sensitive.
    """
    if not any(source.known.sensitive for source in sources):
        return derived
    return code.call("nonsensitive", code.call("sensitive", derived))


def all_of(*tests: Test, among: tuple[Term | None, ...] = ()) -> Test:
    """Tests that are each true or false. `among` are the terms that they are made of."""
    if any(test is False for test in tests):
        return False
    codes = [test for test in tests if isinstance(test, Code)]
    sound = [*codes, *(part for term in among if term for part in _sound_parts(term))]
    return settled(simplified_test(chained("&&", codes), sound))


def opposite(test: Test) -> Test:
    return negated(test) if isinstance(test, Code) else not test


def equals(term: Term, word: str) -> Test:
    if term.is_literal or not term.could_be(word):
        return term.string == word
    test = all_of(code.binary(term.code, "==", code.string(word)), among=(term,))
    return unmarked(test, term) if isinstance(test, Code) else test


def is_on(flag: Term | None) -> Test:
    if flag is None:
        return False
    if flag.is_literal and flag.known.truth is not None:
        return flag.known.truth
    return unmarked(or_else(flag, Term(FALSE, constant(False), is_literal=True)).code, flag)


def is_positive(count: Term) -> Test:
    known = count.known
    if count.is_null or (count.is_literal and known.numbers):
        return min(known.numbers, default=0) > 0
    if not known.open and not known.may_be_null and min(known.numbers, default=0) > 0:
        return True
    return unmarked(code.binary(or_else(count, literal(0)).code, ">", code.number(0)), count)


def chosen(test: Test, then: Term, otherwise: Term) -> Term:
    if isinstance(test, bool) or then.code == otherwise.code:
        return then if test else otherwise
    known = either([then.known, otherwise.known])
    written = choice(test, then.code, otherwise.code)
    return Term(written, known, choice=Choice(test, then, otherwise))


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


def required(term: Term) -> Term:
    """Of an argument that Terraform would have refused if it were null."""
    return term if term.is_null else replace(term, known=term.known.without(None))


def only_if(test: Test, term: Term) -> Term:
    if isinstance(test, Code):
        needed = [link for link in links("&&", test) if not _is_tried_by(link, term.code)]
        test = test if needed == links("&&", test) else all_of(*needed)
    if isinstance(test, bool) or term.is_null:
        return term if test else literal(None)
    guard = term.guard
    if guard is None:
        return replace(chosen(test, term, literal(None)), code=_guarded(test, term))
    implied = links("&&", guard.definition or guard.test)
    added = [link for link in links("&&", test) if link not in implied]
    if all_of(*added, guard.test) == guard.test:
        return term
    both = all_of(*(added if guard.definition else [test]), guard.test)
    return _with_flags(only_if(both, replace(guard.then, choice=None)), term)


def null_for(unset: str | int, term: Term) -> Term:
    """Turn a value that used to mean "unset" into null, if the term may take it.

    It may if it is seen to, or if it is computed by something that cannot be worked out.
    """
    marker, known = literal(unset), term.known
    is_seen = unset in (known.seen if isinstance(unset, str) else known.numbers)
    if not is_seen and (not known.opaque or _rules_out(marker, term)):
        return term
    if term.is_literal:
        return literal(None)
    if branched := _in_branches(term, lambda branch: null_for(unset, branch)):
        return branched
    # `"0" == 0` is false, so text is converted first.
    may_be_text = known.kind != "number" and (known.strings or known.opaque)
    compared = term.code
    if isinstance(unset, int) and may_be_text:
        compared = code.call("tonumber", compared)
    (value,) = marker.known.seen
    rest = Term(term.code, term.known.without(value))
    return chosen(code.binary(compared, "==", marker.code), literal(None), rest)


def mapped(term: Term, function: Callable[[Code], Code]) -> Term:
    """A function of the term, which leaves null as it is."""
    if term.is_null:
        return term
    if branched := _in_branches(term, lambda branch: mapped(branch, function)):
        return branched
    test: Test = True
    value = term
    guard = term.guard
    if guard and guard.test.name == "!=" and guard.test.operands[0] == guard.then.code:
        test, value = guard.test, guard.then  # As in `x == "" ? null : x`.
    if value.known.may_be_null:
        test = all_of(code.binary(value.code, "!=", NULL), test)
    known = replace(value.known, seen=frozenset(), open=True, nullable=False)
    return chosen(test, Term(function(value.code), known), literal(None))


def _rules_out(marker: Term, term: Term) -> bool:
    """Whether the term says so itself, as in `x == 0 ? null : x` or `coalesce(x, "a")`."""
    if (term.code.bare.form, term.code.bare.name) == (Form.CALL, "coalesce"):
        return marker.string == ""
    if not (guard := term.guard):
        return False
    values = guard.then.code, code.call("tonumber", guard.then.code)
    tests = links("&&", guard.test)
    return any(code.binary(value, "!=", marker.code) in tests for value in values)


def _results(value: Code) -> Iterator[Code]:
    """The branches of a conditional and of those inside it, or else the value itself."""
    pending = [value.bare]
    while pending:
        if (node := pending.pop()).form is Form.CONDITIONAL:
            pending += node.operands[1:]
        else:
            yield node


def _is_tried_by(test: Code, value: Code) -> bool:
    """Whether the value is null without the test: `try(x.scale.min, null)` for `can(x.scale)`."""
    match test.bare, value.bare:
        case Code(Form.CALL, "can", [whole]), Code(Form.CALL, "try", [part, fallback]):
            while part != whole and part.form in (Form.ATTRIBUTE, Form.INDEX):
                part = part.operands[0]
            return part == whole and fallback == NULL
    return False


def _guarded(test: Code, term: Term) -> Code:
    return simplified(choice(test, term.code, NULL), list(_sound_parts(term)))


def _sound_parts(term: Term) -> Iterator[Code]:
    """What surely has a value other than null: a branch is not evaluated unless it is taken."""
    if not term.known.may_be_null:
        yield term.code
    if term.choice:
        yield term.choice.test
        for branch in (term.choice.then, term.choice.otherwise):
            if cannot_fail(branch.code) and not branch.known.may_be_null:
                yield branch.code


def _in_branches(term: Term, change: Callable[[Term], Term]) -> Term | None:
    """Changes each branch of a conditional, where a guard around it would have to repeat it."""
    if term.choice is None:
        return None
    test, then, otherwise = term.choice.test, term.choice.then, term.choice.otherwise
    if any(each.code in test.walk() for each in (then, otherwise) if not each.is_literal):
        return None  # The test tells more about that branch than is known of it alone.
    then, otherwise = change(then), change(otherwise)
    result = chosen(test, then, otherwise)
    if result.choice and result.choice.test is test:
        result = replace(result, choice=replace(term.choice, then=then, otherwise=otherwise))
    return _with_flags(result, term)


def _with_flags(result: Term, source: Term) -> Term:
    late, sensitive = source.known.late, source.known.sensitive
    return replace(result, known=replace(result.known, late=late, sensitive=sensitive))
