"""Compares environments, and puts what was found into words."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..findings import Finding, Kind, Location
from ..result import Comparison, Sameness
from .differences import Difference
from .environments import Configuration, Environment
from .findings import NOT_COMPARED
from .forms import Form
from .reach import Reach
from .sides import Version
from .trials import Found, Trials, Verdict, cause_of


class Compared(NamedTuple):
    """One environment, on both sides."""

    name: str
    old: Version
    new: Version
    verdict: Verdict

    def keeping(self, judge: Callable[[Difference], Difference | None]) -> "Compared":
        """With each difference as `judge` gives it back, if it does."""
        judged = ((judge(each.difference), each.inputs) for each in self.verdict.found)
        found = [Found(difference, inputs) for difference, inputs in judged if difference]
        return self._replace(verdict=self.verdict._replace(found=found))

    @property
    def unread_calls(self) -> list[Location]:
        """Of remote modules that use the provider, and are not installed."""
        code = self.old.environment.start.code()
        calls = (call for module in code for call in module.remote_calls)
        return [call.location for call in calls if call.names_provider and not call.installed]

    @property
    def is_empty(self) -> bool:
        return self.verdict.is_empty and not self.unread_calls

    @property
    def summary(self) -> Comparison:
        found = [each.difference for each in self.verdict.found]
        sameness = Sameness.PARTLY_COMPARED if found or self.unread_calls else Sameness.SAME
        sameness = Sameness.DIFFERENT if any(each.is_sure for each in found) else sameness
        return Comparison(self.name, sameness)


def compare_environment(
    name: str,
    before: tuple[Configuration, Environment],
    after: tuple[Configuration, Environment],
    reach: Reach,
    target: int | None = None,
) -> Compared:
    """`target` is the provider that the new side is written for, if that is known."""
    old = version_of(*before)
    was, now = (each.syntax(environment.root) for each, environment in (before, after))
    if target is None:
        is_converted = now.in_attributes > was.in_attributes
        stays_on_1 = now.in_blocks or now.requires_1 or _texts(before[1]) == _texts(after[1])
        target = 2 if is_converted or not stays_on_1 else 1
    new = version_of(*after)
    new = new._replace(form=Form.CURRENT) if target == 2 else new
    return Compared(name, old, new, Trials(old, new, reach).run())


def version_of(configuration: Configuration, environment: Environment) -> Version:
    syntax = configuration.syntax(environment.root)
    form = Form.PREVIEW if syntax.in_attributes else Form.BLOCKS
    form = Form.CURRENT if syntax.requires_2 else form
    return Version(configuration, environment, form, syntax.requires_2)


def _texts(environment: Environment) -> list[str]:
    return [file.document.text for each in environment.root.source.code() for file in each.files]


class Wording(NamedTuple):
    """How to name a line of either side, and at which of them a finding stands."""

    old_line: Callable[[Location], str]
    new_line: Callable[[Location], str]
    locate: Callable[[Found], Location]
    in_report: Callable[[Location], Location]  # For a place on the old side.


def findings_of(
    environments: Sequence[Compared], kind: Kind, wording: Wording
) -> Iterator[tuple[Difference | None, Finding]]:
    """One for each cause, which names the first environment that shows it."""
    causes: dict[object, tuple[Found, list[str]]] = {}
    for compared in environments:
        for found in compared.verdict.found:
            key = cause_of(found.difference), found.difference.is_sure
            names = causes.setdefault(key, (found, []))[1]
            names += [] if names[-1:] == [compared.name] else [compared.name]
    for found, (name, *others) in causes.values():
        more = f" and {len(others)} more" if others else ""
        inputs = f", with {found.inputs}" if found.inputs else ""
        message = f"in {name}{more}{inputs}: {_sentence(found, wording)}"
        chosen = kind if found.difference.is_sure else NOT_COMPARED
        yield found.difference, chosen.at(wording.locate(found), message)
    for call in dict.fromkeys(call for each in environments for call in each.unread_calls):
        message = "this module is not installed, so its clusters were not seen"
        yield None, NOT_COMPARED.at(wording.in_report(call), message)


def _sentence(found: Found, wording: Wording) -> str:
    each = found.difference
    halves = (
        f"{text} ({line(place.location)})" if place else text
        for text, place, line in (
            (each.old, each.old_place, wording.old_line),
            (each.new, each.new_place, wording.new_line),
        )
        if text
    )
    return f"{each.subject} {', and '.join(halves)}"
